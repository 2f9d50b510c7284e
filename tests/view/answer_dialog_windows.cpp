#include "viewer_window.hpp"

#include <tandem/core/detail/windows_api.hpp>

#include <array>
#include <thread>

namespace tandem::test {
namespace {

/// The topmost dialog of this process that takes input, or null.
HWND active_dialog() {
  for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, L"#32770", nullptr)) != nullptr;) {
    DWORD process = 0;
    GetWindowThreadProcessId(window, &process);
    if (process == GetCurrentProcessId() && IsWindowVisible(window) != 0 && IsWindowEnabled(window) != 0)
      return window;
  }
  return nullptr;
}

BOOL CALLBACK find_text_box(HWND control, LPARAM found) {
  std::array<wchar_t, 32> kind{};
  GetClassNameW(control, kind.data(), kind.size());
  if (std::wstring_view(kind.data()) != L"Edit" || IsWindowVisible(control) == 0) return TRUE;
  *reinterpret_cast<HWND*>(found) = control;
  return FALSE;
}

void type_into_next_dialog(const std::stop_token& stop, const std::wstring& text,
                           const std::filesystem::path& notes) {
  const auto pause = [&] {
    Sleep(10);
    return !stop.stop_requested();
  };
  HWND dialog = nullptr;
  while ((dialog = active_dialog()) == nullptr) {
    if (!pause()) return;
  }
  HWND box = nullptr;
  EnumChildWindows(dialog, find_text_box, reinterpret_cast<LPARAM>(&box));
  std::array<wchar_t, MAX_PATH> proposed{};
  GetWindowTextW(box, proposed.data(), proposed.size());
  write_file(notes, windows::narrow(proposed.data()));
  SetWindowTextW(box, text.c_str());
  PostMessageW(dialog, WM_COMMAND, text.empty() ? IDCANCEL : IDOK, 0);
  // It may ask whether to replace the file.
  while (IsWindow(dialog) != 0 && pause()) {
    if (const HWND question = active_dialog(); question != dialog && GetWindow(question, GW_OWNER) == dialog)
      PostMessageW(question, WM_COMMAND, IDYES, 0);
  }
}

}  // namespace

void ViewerWindow::answer_dialog(const std::vector<std::filesystem::path>& paths) {
  std::wstring text;
  for (std::filesystem::path path : paths) {
    path.make_preferred();
    text += paths.size() == 1 ? path.native() : L'"' + path.native() + L"\" ";
  }
  static std::jthread typist;
  typist = {};
  typist = std::jthread(type_into_next_dialog, text, scratch / "dialog.arguments");
}

}  // namespace tandem::test
