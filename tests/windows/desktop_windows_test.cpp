#include <support/test_driver.hpp>
#include <tandem/engine/file_dialog.hpp>

#include "windows.hpp"

#include <tandem/core/detail/windows_api.hpp>

#include <shlobj.h>

namespace tandem::test {
namespace {

using Paths = std::vector<std::filesystem::path>;
using Wants = FileDialogOptions::Wants;

/// Waits until the dialog is shown. Its title is this process's own, so that tests may run side by side.
HWND await_dialog(const std::string& title) {
  HWND window = nullptr;
  EXPECT_TRUE(eventually([&] {
    window = FindWindowW(nullptr, windows::widen(title).c_str());
    return IsWindowVisible(window) != 0;
  }));
  return window;
}

Paths press_in_dialog(int button, Wants wants, const std::filesystem::path& start) {
  const std::string title = "Выбор " + std::to_string(GetCurrentProcessId());
  FileDialog dialog({.title = title, .wants = wants, .start = start});
  const HWND window = await_dialog(title);
  EXPECT_EQ(dialog.answer(), std::nullopt);
  PostMessageW(window, WM_COMMAND, button, 0);
  EXPECT_TRUE(eventually([&] { return dialog.answer().has_value(); }));
  return dialog.answer().value_or(Paths{"no answer"});
}

}  // namespace

// The test driver fails a test whose context was not given the current HGLRC and its HDC.
TEST_F(Windows, SharingGoesThroughWglWithAWindowAndWithout) {
  for (const bool headless : {false, true}) {
    TestDriver driver({.sharing = {.emulated = true}});
    options.headless = headless;
    options.frames = 2;
    options.bridge.probe = {.cache_directory = scratch.path(), .reprobe = true};
    const Picture picture = shoot([&](App& app) {
      EXPECT_EQ(app.bridge().gl_info().window_system, gl::WindowSystem::wgl);
      EXPECT_EQ(app.bridge().status().active, TransportKind::gl_sharing) << app.bridge().status().reason;
      const auto cells = shared<std::uint32_t>(app, {green.packed()});
      for (Frame& frame : app.frames()) frame.draw(Field{.colors = cells, .size = {1, 1}});
    });
    EXPECT_THAT(picture.at(picture.width - 250, picture.height / 2), Shows(green));
    EXPECT_GT(driver.counters().acquires, 0U);
    EXPECT_GT(driver.child("tandem-probe").counters.acquires, 0U);
  }
}

TEST_F(Windows, FilesFromExplorerArriveWithTheirNames) {
  App app(options);
  Paths dropped;
  each_frame = [&](Frame& frame) { std::ranges::copy(frame.dropped_files(), std::back_inserter(dropped)); };
  start(app);
  const Paths files{scratch / "Жук 😀.las", scratch / "a b.nii"};
  const std::wstring list = files[0].native() + L'\0' + files[1].native() + L'\0';
  auto* const drop =
      static_cast<DROPFILES*>(GlobalAlloc(GPTR, sizeof(DROPFILES) + (list.size() + 1) * sizeof(wchar_t)));
  *drop = {.pFiles = sizeof(DROPFILES), .fWide = TRUE};
  list.copy(reinterpret_cast<wchar_t*>(drop + 1), list.size());
  SendMessageW(FindWindowW(nullptr, L"tested"), WM_DROPFILES, reinterpret_cast<WPARAM>(drop), 0);
  turn(app, 2);
  EXPECT_EQ(dropped, files);
}

TEST_F(Windows, TheDialogGivesTheFileThatWasChosenOrNone) {
  const std::filesystem::path file = scratch.write("скан 1.nii", "voxels");
  EXPECT_EQ(press_in_dialog(IDOK, Wants::files, file), Paths{file});
  EXPECT_EQ(press_in_dialog(IDOK, Wants::new_file, scratch / "вид 1.png"), Paths{scratch / "вид 1.png"});
  EXPECT_EQ(press_in_dialog(IDOK, Wants::folder, scratch / ""), Paths{scratch.path()});
  EXPECT_EQ(press_in_dialog(IDCANCEL, Wants::files, file), Paths{});
}

TEST_F(Windows, DestroyingTheDialogClosesIt) {
  const std::string title = "Open " + std::to_string(GetCurrentProcessId());
  std::optional<FileDialog> dialog(FileDialogOptions{.title = title});
  const HWND window = await_dialog(title);
  dialog.emplace(FileDialogOptions{.title = title});
  dialog.reset();
  EXPECT_EQ(IsWindow(window), 0);
}

}  // namespace tandem::test
