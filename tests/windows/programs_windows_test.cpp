#include <support/data_files.hpp>
#include <support/studio.hpp>
#include <support/test_driver.hpp>

#include <tandem/core/detail/replacement.hpp>

#include "child.hpp"

#include <tandem/core/detail/windows_api.hpp>

namespace tandem::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ChildOptions drawing_in(const Scratch& folder, const std::string& what) {
  ChildOptions options = child_with({what, "--headless", "--size", "64x48", "--frames", "100000000",
                                     "--screenshot", "a.png", "--report", "a.json"});
  options.directory = folder.path();
  return options;
}

/// Maps a program of this folder, and does not run it.
HMODULE image_of(const std::string& name) {
  return LoadLibraryExW((executable_directory() / name).c_str(), nullptr, DONT_RESOLVE_DLL_REFERENCES);
}

WORD subsystem_of(HMODULE image) {
  const auto* const start = reinterpret_cast<const char*>(image);
  return reinterpret_cast<const IMAGE_NT_HEADERS*>(start +
                                                   reinterpret_cast<const IMAGE_DOS_HEADER*>(start)->e_lfanew)
      ->OptionalHeader.Subsystem;
}

}  // namespace

TEST(WindowsPrograms, CtrlCAndClosingTheConsoleFinishTheOutputs) {
  for (const auto& [event, status] :
       {std::pair{CTRL_C_EVENT, 130}, {CTRL_BREAK_EVENT, 130}, {CTRL_CLOSE_EVENT, 129}}) {
    const Scratch scratch;
    EXPECT_EQ(run_to_end(drawing_in(scratch, "draw-and-get-" + std::to_string(event))).status, status);
    ASSERT_THAT(names_in(scratch.path()), ElementsAre("a.json", "a.png"));
    EXPECT_EQ(read_png(scratch / "a.png").width, 64);
    EXPECT_GE(read_json(scratch / "a.json")["frames"], 1);
  }
}

TEST(WindowsPrograms, ACallOfExitKeepsItsStatusAndReplacesNoPicture) {
  const Scratch scratch;
  scratch.write("a.png", png_signature);
  EXPECT_EQ(run_to_end(drawing_in(scratch, "draw-and-exit")).status, 7);
  EXPECT_EQ(read_file(scratch / "a.png"), png_signature);
  EXPECT_THAT(read_file(scratch / "a.json"), HasSubstr("called exit"));
}

TEST(WindowsPrograms, AKillLeavesTheOldFilesAloneAndTheNextRunWorks) {
  const Scratch scratch;
  scratch.write("a.png", png_signature);
  ChildOptions options = drawing_in(scratch, "draw-and-wait");
  options.arguments.insert(options.arguments.end(), {"--trace", "t.json", "--record", "r.png"});
  ChildProcess child(options);
  ASSERT_EQ(first_line(child), "drawing");
  child.kill();
  std::vector<std::string> finished = names_in(scratch.path());
  // With no earlier sequence to protect, each frame gets its own name as soon as it is whole.
  std::erase_if(finished, [](const std::string& name) {
    return name.starts_with(".tandem-tmp-") || name == "r-00000.png";
  });
  EXPECT_THAT(finished, ElementsAre("a.png"));
  EXPECT_EQ(read_file(scratch / "a.png"), png_signature);

  options.arguments.front() = "draw-and-get-" + std::to_string(CTRL_C_EVENT);
  EXPECT_EQ(run_to_end(options).status, 130);
  EXPECT_EQ(read_png(scratch / "a.png").width, 64);
  EXPECT_EQ(read_png(scratch / "r-00000.png").width, 64);
}

TEST(WindowsPrograms, TheViewerHasNoConsoleAndStillPrintsAndTakesAnyName) {
  EXPECT_EQ(subsystem_of(image_of("tandem-view.exe")), IMAGE_SUBSYSTEM_WINDOWS_GUI);
  const Scratch scratch;
  const std::filesystem::path folder =
      scratch / std::string(140, 'a') / "Жук 日本 😀" / std::string(140, 'b');
  const std::filesystem::path file =
      scratch.write(folder / "поле 1.las", las_file({{.centimetres = {1, 2, 3}}, {}}));
  const Outcome outcome =
      run_to_end({.program = sample_path("view"), .arguments = {file.string(), "--describe"}});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(nlohmann::json::parse(outcome.output)["count"], 2);
}

TEST(WindowsPrograms, TheViewerAndTheProbeAskForTheSameCard) {
  for (const char* program : {"tandem-view.exe", "tandem-probe.exe"}) {
    for (const char* name : {"NvOptimusEnablement", "AmdPowerXpressRequestHighPerformance"}) {
      const auto* const value = reinterpret_cast<const DWORD*>(GetProcAddress(image_of(program), name));
      ASSERT_NE(value, nullptr) << program << ' ' << name;
      EXPECT_EQ(*value, 1U);
    }
  }
}

TEST(WindowsPrograms, TheManifestAsksForUtf8AndForEachMonitorsScale) {
  EXPECT_EQ(GetACP(), UINT{CP_UTF8});
  const HRSRC found = FindResourceW(nullptr, MAKEINTRESOURCEW(1), MAKEINTRESOURCEW(24));
  ASSERT_NE(found, nullptr);
  const std::string manifest(static_cast<const char*>(LockResource(LoadResource(nullptr, found))),
                             SizeofResource(nullptr, found));
  EXPECT_THAT(manifest, HasSubstr(">PerMonitorV2<"));
}

}  // namespace tandem::test
