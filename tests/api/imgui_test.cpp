#include <fmt/core.h>

#include <support/programs.hpp>
#include <support/scratch.hpp>

namespace tandem::test {

TEST(InstalledTandem, LinksTheImguiThatItWasBuiltWith) {
  if (TANDEM_INSTALLS == 0) GTEST_SKIP() << "this build has no rules to install it";
  const Scratch scratch;
  // Another Dear ImGui, which has neither headers nor code.
  scratch.write("other/imgui-config.cmake", "add_library(imgui::imgui INTERFACE IMPORTED)\n");
  scratch.write("project/main.cpp", "#include <imgui.h>\nint main() { return !IMGUI_CHECKVERSION(); }\n");
  scratch.write("project/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(user CXX)
    find_package(tandem REQUIRED)
    add_executable(user main.cpp)
    target_link_libraries(user PRIVATE tandem::engine)
  )");
  const std::vector<std::vector<std::string>> steps = {
      {"--install", TANDEM_BINARY_DIR, "--prefix", "installed"},
      {"-S", "project", "-B", "build", fmt::format("-DCMAKE_CXX_COMPILER={}", TANDEM_CXX),
       fmt::format("-DCMAKE_CXX_FLAGS={}", TANDEM_CXX_FLAGS),
       fmt::format("-DCMAKE_PREFIX_PATH={0}/other;{0}/installed", scratch.path().string())},
      {"--build", "build"}};
  for (const std::vector<std::string>& step : steps) {
    const Outcome outcome =
        run_to_end({.program = TANDEM_CMAKE, .arguments = step, .directory = scratch.path()});
    ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  }
  EXPECT_EQ(run_to_end({.program = scratch / "build/user"}).status, 0);
}

}  // namespace tandem::test
