#include <fmt/format.h>

#include <set>

#include <support/programs.hpp>
#include <support/studio.hpp>
#include <tandem/core/text.hpp>

namespace tandem::test {

struct CodeBlock {
  std::string language;
  std::string text;
  /// The file that its first line names in a comment, if it does.
  std::string file;
};

std::vector<CodeBlock> code_blocks(const std::string& page) {
  const std::string markdown = read_text_file(std::filesystem::path(TANDEM_SOURCE_DIR) / "docs" / page);
  std::vector<CodeBlock> blocks;
  for (std::size_t fence = markdown.find("\n```"); fence != std::string::npos;) {
    const std::size_t start = markdown.find('\n', fence + 1) + 1;
    const std::size_t end = markdown.find("\n```", start);
    CodeBlock block{markdown.substr(fence + 4, start - fence - 5), markdown.substr(start, end + 1 - start)};
    const std::vector<std::string_view> words =
        split_words(std::string_view(block.text).substr(0, block.text.find('\n')));
    if (words.size() == 2 && (words[0] == "//" || words[0] == "#")) block.file = words[1];
    blocks.push_back(block);
    fence = markdown.find("\n```", end + 1);
  }
  return blocks;
}

/// Installs this build, moves it elsewhere, and builds projects against it as a user would.
class Package : public testing::Test {
 protected:
  void SetUp() override {
    if (TANDEM_INSTALLS == 0) GTEST_SKIP() << "this build has no rules to install it";
    cmake({"--install", TANDEM_BINARY_DIR, "--prefix", scratch / "first place"});
    std::filesystem::rename(scratch / "first place", scratch / "installed");
  }

  static void cmake(const std::vector<std::string>& arguments) {
    const Outcome outcome = run_to_end({.program = TANDEM_CMAKE, .arguments = arguments});
    ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  }

  /// Packages in "other" are found before the installed ones.
  void build() {
    if (!std::filesystem::exists(scratch / "build")) {
      cmake({"-S", scratch / "project", "-B", scratch / "build",
             fmt::format("-DCMAKE_PREFIX_PATH={0}/other;{0}/installed", scratch.path().string()),
             fmt::format("-DCMAKE_CXX_COMPILER={}", TANDEM_CXX),
             fmt::format("-DCMAKE_CXX_FLAGS={}", TANDEM_CXX_FLAGS)});
    }
    cmake({"--build", scratch / "build"});
  }

  /// Returns how many different colours the program's picture has.
  std::size_t run_built(const std::string& name, std::vector<std::string> flags) const {
    flags.insert(flags.end(),
                 {"--headless", "--size", "160x120", "--screenshot", "shot.png", "--report", "report.json"});
    const Outcome outcome =
        run_to_end({.program = scratch / "build" / name, .arguments = flags, .directory = scratch.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    std::set<std::uint32_t> colors;
    for (const Pixel pixel : read_png(scratch / "shot.png").pixels)
      colors.insert(std::bit_cast<std::uint32_t>(pixel));
    return colors.size();
  }

  Scratch scratch;
};

TEST_F(Package, HelloBuildsOutsideTheCheckoutAndFindsTheInstalledProbe) {
  for (const std::string name : {"hello.cpp", "hello.cl"}) {
    scratch.write("project/" + name,
                  read_file(std::filesystem::path(TANDEM_SOURCE_DIR) / "samples/hello" / name));
  }
  scratch.write("project/CMakeLists.txt", code_blocks("packaging.md").front().text);
  ASSERT_NO_FATAL_FAILURE(build());

  // A stand-in at the probe's installed place shows that this is the one which is started.
  const std::filesystem::path probe = scratch / "installed/bin/tandem-probe";
  std::filesystem::rename(probe, scratch / "installed/bin/true-probe");
  write_file(probe, "#!/bin/sh\necho ran > \"$0.ran\"\nexec \"${0%/*}/true-probe\" \"$@\"\n");
  std::filesystem::permissions(probe, std::filesystem::perms::owner_all);
  std::filesystem::remove_all(scratch / "project");
  EXPECT_GT(run_built("hello", {"--set", "count=2048", "--reprobe"}), 100U);
  EXPECT_TRUE(std::filesystem::exists(scratch / "installed/bin/tandem-probe.ran"));
}

TEST_F(Package, HoldsASelfTestThatPasses) {
  const Outcome outcome = run_to_end({.program = scratch / "installed/bin/tandem-self-test",
                                      .arguments = {"--headless", "--patience", "200"}});
  EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  EXPECT_THAT(outcome.output, testing::HasSubstr("checks passed"));
}

TEST_F(Package, LinksTheImguiThatItWasBuiltWith) {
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
  ASSERT_NO_FATAL_FAILURE(build());
  EXPECT_EQ(run_to_end({.program = scratch / "build/user"}).status, 0);
}

TEST_F(Package, EachStepOfTheTutorialRunsAndEveryOtherSnippetCompiles) {
  // A snippet that is no whole file is the body of a function, and may use these.
  std::string snippets = R"(
    #include <CL/cl.h>
    #include <glad/gl.h>
    #include <imgui.h>
    #include <numeric>
    #include <tandem/tandem.hpp>
    struct Particle { glm::vec4 position; float heat; };
    extern tandem::App& app;
    extern tandem::Frame& frame;
    extern tandem::Program program;
    extern tandem::SharedBuffer<glm::vec4> positions, normals;
    extern tandem::SharedBuffer<float> level;
    extern tandem::Buffer<float> speed;
    extern tandem::Buffer<glm::vec4> velocities;
    extern tandem::Buffer<Particle> particles;
    extern tandem::Range grid;
    extern int width, height;
    extern std::size_t count;
    extern tandem::Buffer<float> temperature;
    extern tandem::Bridge bridge;
    extern tandem::SharedBuffer<glm::vec4> vertices;
    extern GLuint vertex_array, my_buffer, my_texture;
    extern int new_width, new_height;
    extern bool running;
    extern cl_context context;
    extern cl_device_id device;
    extern cl_command_queue queue;
    void swap_buffers();
  )";
  int programs = 0;
  int number = 0;
  for (const char* page :
       {"tutorial.md", "engine.md", "porting.md", "memory.md", "viewers.md", "embedding.md"}) {
    for (const CodeBlock& block : code_blocks(page)) {
      if (!block.file.empty()) scratch.write("project/" + block.file, block.text);
      if (block.language != "cpp") continue;
      if (block.file.empty()) {
        snippets += fmt::format("void snippet_{}() {{\n{}}}\n", ++number, block.text);
        continue;
      }
      ASSERT_NO_FATAL_FAILURE(build());
      EXPECT_GT(run_built("ripples", {"--frames", "20"}), 20U) << block.text;
      ++programs;
    }
  }
  EXPECT_EQ(programs, 2);
  EXPECT_GT(number, 10);

  scratch.write("project/snippets.cpp", snippets);
  scratch.write("project/CMakeLists.txt", read_file(scratch / "project/CMakeLists.txt") +
                                              "add_library(snippets OBJECT snippets.cpp)\n"
                                              "target_link_libraries(snippets PRIVATE tandem::engine)\n");
  build();
}

}  // namespace tandem::test
