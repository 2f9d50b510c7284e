#include <fmt/format.h>

#include <set>

#include <support/programs.hpp>
#include <support/studio.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::test {

struct CodeBlock {
  std::string language;
  std::string text;
  /// The file that its first line names in a comment, if it does.
  std::string file;
};

std::vector<CodeBlock> code_blocks(const std::filesystem::path& page) {
  const std::string markdown = read_text_file(std::filesystem::path(TANDEM_SOURCE_DIR) / page);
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
    cmake({"--install", TANDEM_BINARY_DIR, "--prefix", (scratch / "first place").string()});
    std::filesystem::rename(scratch / "first place", scratch / "installed");
  }

  static void cmake(const std::vector<std::string>& arguments) {
    const Outcome outcome = run_to_end({.program = TANDEM_CMAKE, .arguments = arguments});
    ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  }

  /// Packages in "other" are found before the installed ones.
  void build() {
    if (!std::filesystem::exists(scratch / "build")) {
      cmake({"-S", (scratch / "project").string(), "-B", (scratch / "build").string(),
             fmt::format("-DCMAKE_PREFIX_PATH={0}/other;{0}/installed", scratch.path().string()),
             fmt::format("-DCMAKE_CXX_COMPILER={}", TANDEM_CXX),
             fmt::format("-DCMAKE_CXX_FLAGS={}", TANDEM_CXX_FLAGS)});
    }
    cmake({"--build", (scratch / "build").string(), "--parallel", "2"});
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
  scratch.write("project/CMakeLists.txt", code_blocks("docs/packaging.md").front().text);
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

TEST_F(Package, HoldsTheViewersAndTheirDesktopEntry) {
  for (const std::string name : {"view", "volume", "points"}) {
    const std::filesystem::path data =
        name == "points" ? scratch.write("a.xyz", "1 2 3\n") : scratch.write("v_1x1x1_uint8.raw", "1");
    const Outcome outcome = run_to_end({.program = scratch / "installed/bin" / ("tandem-" + name),
                                        .arguments = {data.string(), "--describe"}});
    EXPECT_THAT(outcome.output, testing::HasSubstr("\"max\"")) << outcome.errors;
  }
  EXPECT_THAT(read_file(scratch / "installed/share/applications/tandem-view.desktop"),
              testing::HasSubstr("\nExec=tandem-view --stay-open %F\n"));
  EXPECT_TRUE(
      std::filesystem::exists(scratch / "installed/share/icons/hicolor/scalable/apps/tandem-view.svg"));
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

TEST_F(Package, OnlyAProgramThatLinksFormatsNeedsTheirLibraries) {
  scratch.write("project/main.cpp", R"(
    #include <tandem/formats/open.hpp>
    int main(int, char** arguments) { return int(tandem::summarize(*tandem::formats::open_points(arguments[1])).count); }
  )");
  scratch.write("project/plain.cpp", R"(
    #include <tandem/io/points.hpp>
    int main(int, char** arguments) { return int(tandem::summarize(*tandem::open_points(arguments[1])).count); }
  )");
  scratch.write("project/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(user CXX)
    find_package(tandem REQUIRED)
    add_executable(user main.cpp)
    target_link_libraries(user PRIVATE tandem::formats)
    add_executable(plain plain.cpp)
    target_link_libraries(plain PRIVATE tandem::engine -Wl,-Map=plain.map)
  )");
  ASSERT_NO_FATAL_FAILURE(build());
  const std::string points = scratch.write("a.xyz", "1 2 3\n4 5 6\n").string();
  EXPECT_EQ(run_to_end({.program = scratch / "build/user", .arguments = {points}}).status, 2);
  const std::string linked = read_file(scratch / "build/plain.map");
  EXPECT_NE(linked.find("libtandem_io"), std::string::npos);
  for (const char* const library : {"libdcmdata", "libblosc", "liblzf"})
    EXPECT_EQ(linked.find(library), std::string::npos) << library;
}

TEST_F(Package, EachInstalledHeaderIncludesOnlyInstalledOnes) {
  const std::filesystem::path include = scratch / "installed/include";
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& folder :
       {include, std::filesystem::path(TANDEM_SOURCE_DIR) / "samples"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".hpp" || entry.path().extension() == ".cpp") files.push_back(entry);
    }
  }
  EXPECT_GT(files.size(), 50U);
  for (const std::filesystem::path& file : files) {
    EXPECT_NE(file.parent_path().filename(), "detail");
    const std::string text = read_file(file);
    for (const std::string_view word : split_words(text)) {
      if (!word.starts_with("<tandem/") || !word.ends_with(".hpp>")) continue;
      EXPECT_TRUE(exists(include / word.substr(1, word.size() - 2))) << file << " includes " << word;
    }
  }
}

/// The parameter is a folder, below the project's, with a README.md and docs/.
class DocumentedCode : public Package, public testing::WithParamInterface<const char*> {
 protected:
  /// The fixtures of an earlier release lack the pages that had no code then.
  static bool has_page(const std::string& page) {
    return GetParam() == std::string(".") ||
           exists(std::filesystem::path(TANDEM_SOURCE_DIR) / GetParam() / page);
  }

  static std::vector<CodeBlock> blocks_of(const std::string& page) {
    return code_blocks(std::filesystem::path(GetParam()) / page);
  }
};

TEST_P(DocumentedCode, EachStepOfTheTutorialRuns) {
  int programs = 0;
  for (const CodeBlock& block : blocks_of("docs/tutorial.md")) {
    if (block.file.empty()) continue;
    scratch.write("project/" + block.file, block.text);
    if (block.language != "cpp") continue;
    ASSERT_NO_FATAL_FAILURE(build());
    EXPECT_GT(run_built("ripples", {"--frames", "20"}), 20U) << block.text;
    ++programs;
  }
  EXPECT_EQ(programs, 2);
}

TEST_P(DocumentedCode, TheProgramForSeveralGpusBuildsAndRunsAlone) {
  if (!has_page("docs/cluster.md")) GTEST_SKIP() << "this release has no such program";
  for (const CodeBlock& block : blocks_of("docs/cluster.md")) {
    if (!block.file.empty()) scratch.write("project/" + block.file, block.text);
  }
  ASSERT_NO_FATAL_FAILURE(build());
  EXPECT_GT(run_built("helix", {}), 100U);
}

TEST_P(DocumentedCode, EverySnippetRuns) {
  const std::filesystem::path root = TANDEM_SOURCE_DIR;
  std::filesystem::copy(root / "tests/engine/snippets", scratch / "project");
  std::filesystem::copy(root / GetParam() / "samples/hello/hello.cl", scratch / "project");
  std::vector<std::string> snippets;
  std::string cases;
  for (const std::string page :
       {"README.md", "docs/tutorial.md", "docs/engine.md", "docs/porting.md", "docs/memory.md",
        "docs/viewers.md", "docs/embedding.md", "docs/files.md", "docs/figures.md", "docs/colours.md",
        "docs/own-views.md", "docs/grids.md", "docs/checkpoints.md", "docs/scans.md", "docs/live.md"}) {
    if (!has_page(page)) continue;
    for (const CodeBlock& block : blocks_of(page)) {
      if (block.language == "glsl")
        scratch.write("project/" + (block.file.empty() ? "tinted.glsl" : block.file), block.text);
      if (block.language != "cpp" || !block.file.empty()) continue;
      const auto has = [&](const char* text) { return block.text.find(text) != std::string::npos; };
      if (has("int main(")) {
        scratch.write("project/hello.cpp", block.text);
        continue;
      }
      const char* const form = has("tandem::App app(")                 ? "ALONE"
                               : has("1 << 30")                        ? "TOO_LARGE_TO_RUN"
                               : has("frame.") && !has("app.frames()") ? "IN_A_FRAME"
                                                                       : "IN_AN_APP";
      cases += fmt::format("{}({}) {{\n{}}}\n", form, snippets.size(), block.text);
      snippets.push_back(block.text);
    }
  }
  EXPECT_GE(snippets.size(), 24U);
  scratch.write("project/snippets.inc", cases);
  ASSERT_NO_FATAL_FAILURE(build());
  EXPECT_GT(run_built("hello", {"--set", "count=2048"}), 100U);
  for (std::size_t i = 0; i < snippets.size(); ++i) {
    // One snippet draws a new cl_mem, whose contents are undefined. This makes glibc hand out zeros.
    const Outcome outcome = run_to_end({.program = scratch / "build/snippets",
                                        .arguments = {std::to_string(i)},
                                        .environment = {{"MALLOC_PERTURB_", "255"}},
                                        .directory = scratch / "project"});
    EXPECT_EQ(outcome.status, 0) << snippets[i] << outcome.errors;
  }
}

INSTANTIATE_TEST_SUITE_P(Today, DocumentedCode, testing::Values("."));
INSTANTIATE_TEST_SUITE_P(Version1_0, DocumentedCode, testing::Values("tests/api/fixtures/1.0"));
INSTANTIATE_TEST_SUITE_P(Version1_1, DocumentedCode, testing::Values("tests/api/fixtures/1.1"));

}  // namespace tandem::test
