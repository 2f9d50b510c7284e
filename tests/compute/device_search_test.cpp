// Which devices are used, and what a user is told when there is none.

#include <cstdlib>

#include <support/programs.hpp>
#include <support/scratch.hpp>
#include <support/test_driver.hpp>
#include <tandem/compute/detail/device_search.hpp>

#include "fixture.hpp"

namespace tandem::test {
namespace {

std::string refusal_to_list() {
  try {
    list_devices();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::no_driver);
    return error.what();
  }
  return "there are devices";
}

DeviceInfo gpu_of(const char* platform, const char* version, bool is_integrated = false) {
  return {
      .kind = DeviceKind::gpu, .platform = platform, .version = version, .shares_host_memory = is_integrated};
}

std::vector<std::string> platforms_used(const std::vector<DeviceInfo>& offered, bool is_rusticl_unasked) {
  std::vector<std::string> platforms;
  for (const DeviceInfo& device : detail::sort_out(offered, is_rusticl_unasked).usable) {
    EXPECT_EQ(device.index, platforms.size());
    platforms.push_back(device.platform);
  }
  return platforms;
}

}  // namespace

TEST(DeviceSearch, EnablesRusticlUnlessTheUserHasChosen) {
  const TestDriver driver({.discrete = true, .is_rusticl = true});
  const char* const variable = std::getenv("RUSTICL_ENABLE");
  const std::optional<std::string> before = variable != nullptr ? std::optional(variable) : std::nullopt;
  unsetenv("RUSTICL_ENABLE");
  EXPECT_EQ(choose_device(list_devices()).platform, "rusticl");

  setenv("RUSTICL_ENABLE", "", 1);
  EXPECT_THAT(refusal_to_list(), testing::AllOf(testing::HasSubstr("RUSTICL_ENABLE"),
                                                testing::Not(testing::HasSubstr("mesa-opencl-icd")),
                                                testing::Not(testing::HasSubstr("POCL_CACHE_DIR"))));
  before ? setenv("RUSTICL_ENABLE", before->c_str(), 1) : unsetenv("RUSTICL_ENABLE");
}

TEST(DeviceSearch, SaysWhyADeviceBelowOpenCl12IsNotUsed) {
  TestDriver driver({.discrete = true, .opencl_version = "OpenCL 1.1 Mesa 25.0.7"});
  EXPECT_THAT(refusal_to_list(), testing::AllOf(testing::HasSubstr("it has OpenCL 1.1, and Tandem needs 1.2"),
                                                testing::HasSubstr(advised_driver)));
  driver.behaviour().opencl_version = "OpenCL 1.2 Mesa 25.0.7";
  EXPECT_EQ(refusal_to_list(), "there are devices");
}

TEST(DeviceSearch, TakesRusticlUnaskedOnlyWhereNoOtherDriverOffersAsMuch) {
  using testing::ElementsAre;
  const DeviceInfo clover = gpu_of("Clover", "OpenCL 1.1 Mesa");
  const DeviceInfo rusticl = gpu_of("rusticl", "OpenCL 3.0");
  const DeviceInfo rocm = gpu_of("AMD", "OpenCL 2.0");
  const DeviceInfo intel = gpu_of("Intel", "OpenCL 3.0 NEO", true);
  const DeviceInfo pocl{.platform = "PoCL", .version = "OpenCL 3.0", .shares_host_memory = true};
  EXPECT_THAT(platforms_used({clover, pocl}, true), ElementsAre("PoCL"));
  EXPECT_THAT(platforms_used({clover, rusticl, pocl}, true), ElementsAre("rusticl", "PoCL"));
  EXPECT_THAT(platforms_used({rusticl, rocm}, true), ElementsAre("AMD"));
  EXPECT_THAT(platforms_used({rusticl, rocm}, false), ElementsAre("rusticl", "AMD"));
  EXPECT_THAT(platforms_used({gpu_of("rusticl", "OpenCL 3.0", true), intel}, true), ElementsAre("Intel"));
  EXPECT_THAT(platforms_used({rusticl, intel}, true), ElementsAre("rusticl", "Intel"));
}

TEST(DeviceSearch, TheRunScriptAddsPoclUnlessADriverIsSureOfADevice) {
  const auto has_driver = [](const std::vector<std::string>& vendors, const std::string& node = "dev/null") {
    const Scratch root;
    for (const std::string& vendor : vendors) root.write("etc/OpenCL/vendors/" + vendor + ".icd", "");
    root.write(node, "");
    return run_to_end(
               {.program = "bash",
                .arguments = {"-c", R"(source "$0" && has_opencl_driver "$1")", TANDEM_PACKAGES_SCRIPT,
                              root.path().string()},
                .environment = {{"OCL_ICD_VENDORS", std::nullopt}, {"OCL_ICD_FILENAMES", std::nullopt}}})
               .status == 0;
  };
  EXPECT_FALSE(has_driver({}));
  EXPECT_FALSE(has_driver({"mesa", "rusticl"}));
  EXPECT_FALSE(has_driver({"amdocl64", "intel", "nvidia"}));
  EXPECT_TRUE(has_driver({"mesa", "pocl", "rusticl"}));
  EXPECT_TRUE(has_driver({"amdocl64"}, "dev/kfd"));
  EXPECT_TRUE(has_driver({"nvidia"}, "dev/nvidiactl"));
}

}  // namespace tandem::test
