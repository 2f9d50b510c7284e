// tandem-self-test passes on a sound driver, and fails on one that goes wrong after the probe has passed.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <map>

#include <support/programs.hpp>
#include <support/scratch.hpp>
#include <support/test_driver.hpp>
#include <support/virtual_display.hpp>

namespace tandem::test {

using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

class SelfTest : public testing::Test {
 protected:
  using Details = std::map<std::string, std::string>;

  // Its verdicts are its own, since they are of a driver that only this test has.
  Outcome start(std::vector<std::string> arguments) {
    std::filesystem::create_directories(scratch / "tmp");
    Outcome outcome = run_to_end(
        {.program = sample_path("self-test"),
         .arguments = std::move(arguments),
         .environment = {{"XDG_CACHE_HOME", scratch.path().string()},
                         {"POCL_CACHE_DIR", (cache_directory().parent_path() / "pocl" / "kcache").string()},
                         {"MESA_SHADER_CACHE_DIR", cache_directory().parent_path().string()},
                         {temporary_folder_variable, (scratch / "tmp").string()}}});
    EXPECT_TRUE(std::filesystem::is_empty(scratch / "tmp"));
    return outcome;
  }

  /// Fills `passed` and `failed`, and returns the exit status.
  int check(const std::string& transport, const std::string& patience = "200") {
    const Outcome outcome = start({"--headless", "--json", "--transport", transport, "--patience", patience});
    const nlohmann::json report = nlohmann::json::parse(outcome.output);
    for (const nlohmann::json& each : report.at("checks"))
      (each.at("passed") ? passed : failed)[each.at("name")] = each.at("detail");
    EXPECT_EQ(report.at("passed"), failed.empty());
    return outcome.status;
  }

  TestDriver driver{{.sharing = {.emulated = true}}};
  Scratch scratch;
  Details passed;
  Details failed;
};

TEST_F(SelfTest, PassesThroughEachTransportOfASoundDriver) {
  EXPECT_EQ(check("auto"), 0);
  EXPECT_EQ(failed, Details{});
  for (const std::string transport : {"gl-sharing: ", "host-copy: "}) {
    for (const char* name : {"buffer to GL", "3D textures from GL", "resize", "eviction", "Volume, surface"})
      EXPECT_TRUE(passed.contains(transport + name)) << transport << name;
  }
}

TEST_F(SelfTest, PassesInAWindowWithADriverLikeIntelsAndNamesTheSystem) {
  if (!VirtualDisplay::is_available()) GTEST_SKIP() << "Xvfb is not installed";
  const VirtualDisplay display("1280x720");
  driver.behaviour() = {.integrated = true,
                        .hidden_extensions = "cl_khr_3d_image_writes",
                        .driver_version = "24.35.30872",
                        .sharing = {.emulated = true,
                                    .without_global_gl = Mishap::crash,
                                    .buffer_size_step = 4 * kib,
                                    .refuses_3d_textures = true}};
  const Outcome outcome = start({"--transport", "gl-sharing", "--patience", "200"});
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  for (const char* text : {"driver 24.35.30872", "are copied: rgba8", "checks passed"})
    EXPECT_THAT(outcome.output, HasSubstr(text));
  EXPECT_THAT(outcome.output, HasSubstr(std::string("under ") + window_system_name));
}

TEST_F(SelfTest, FailsWhenDataStopsReachingGl) {
  // The probe checks four hand-overs of an object.
  driver.behaviour().sharing.copies_to_gl = 4;
  EXPECT_EQ(check("gl-sharing"), 1);
  EXPECT_TRUE(passed.contains("gl-sharing: start"));
  EXPECT_THAT(failed, Contains(Pair("gl-sharing: buffer to GL", HasSubstr("in round 5"))));
  EXPECT_THAT(failed, Contains(Pair("gl-sharing: 2D textures to GL", HasSubstr("elements are wrong"))));
  for (const std::string view :
       {"Mesh", "Points as dots", "Field of a texture", "Volume, blended", "GlCalls"})
    EXPECT_THAT(failed, Contains(Pair("gl-sharing: " + view, testing::StartsWith("the pixel"))));
}

TEST_F(SelfTest, FailsWhenDataStopsReachingOpenCl) {
  driver.behaviour().sharing.copies_to_cl = 4;
  EXPECT_EQ(check("gl-sharing"), 1);
  EXPECT_TRUE(passed.contains("gl-sharing: buffer to GL"));
  for (const std::string name : {"buffer from GL", "2D textures from GL", "3D textures from GL", "resize"})
    EXPECT_THAT(failed, Contains(Pair("gl-sharing: " + name, HasSubstr("elements are wrong"))));
}

TEST_F(SelfTest, FailsWhenItsTransportFallsBackOnCopies) {
  driver.inject({.call = "clEnqueueAcquire", .nth = 4});
  EXPECT_EQ(check("gl-sharing"), 1);
  for (const std::string name : {"buffer to GL", "all views in one picture"})
    EXPECT_THAT(failed, Contains(Pair("gl-sharing: " + name, HasSubstr("fell back to host-copy"))));
}

TEST_F(SelfTest, SurvivesACrashAndGoesOnToTheNextTransport) {
  driver.inject({.call = "clCreateFromGLTexture", .mishap = Mishap::crash});
  EXPECT_EQ(check("auto"), 1);
  EXPECT_TRUE(passed.contains("gl-sharing: buffer from GL"));
  EXPECT_THAT(failed, Contains(Pair("gl-sharing: 2D textures to GL",
                                    HasSubstr(ExitStatus{.signal = SIGSEGV}.describe()))));
  EXPECT_THAT(failed, Contains(Pair("gl-sharing: eviction", "not reached")));
  EXPECT_THAT(failed, testing::Each(testing::Key(testing::StartsWith("gl-sharing: "))));
  EXPECT_TRUE(passed.contains("host-copy: Label"));
}

TEST_F(SelfTest, SurvivesAHangAndLeavesNoProcess) {
  driver.inject({.call = "clEnqueueAcquire", .mishap = Mishap::hang});
  EXPECT_EQ(check("gl-sharing", "6"), 1);
  EXPECT_THAT(failed, Contains(Pair("gl-sharing: start", HasSubstr("hung"))));
  EXPECT_EQ(passed, Details{});
  const ProcessRecord& child = driver.child("tandem-self-test");
  EXPECT_EQ(child.starts, 1U);
  EXPECT_NE(kill(child.id, 0), 0);
}

TEST_F(SelfTest, FailsWithoutAUsableDeviceOrTheTransportAskedFor) {
  driver.behaviour().sharing.refuses_egl = true;
  driver.behaviour().sharing.refuses_glx = true;
  EXPECT_EQ(check("gl-sharing"), 1);
  EXPECT_THAT(failed, testing::ElementsAre(Pair("gl-sharing: probe", HasSubstr("CL_INVALID_OPERATION"))));
  driver.behaviour().opencl_version = "OpenCL 1.1 Mesa";
  EXPECT_EQ(check("auto"), 1);
  EXPECT_THAT(failed, Contains(Pair("host-copy: probe", HasSubstr("it has OpenCL 1.1"))));
  EXPECT_EQ(start({"--transport", "post"}).status, 2);
}

}  // namespace tandem::test
