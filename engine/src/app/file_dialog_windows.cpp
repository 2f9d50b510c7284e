#include <tandem/engine/file_dialog.hpp>

#include <tandem/core/detail/windows_api.hpp>

#include <shobjidl.h>
#include <wrl/client.h>

#include <atomic>
#include <future>

#include <tandem/core/detail/make_error.hpp>

namespace tandem {
namespace {

using Microsoft::WRL::ComPtr;
using Paths = std::vector<std::filesystem::path>;
using Wants = FileDialogOptions::Wants;

void check(HRESULT result) {
  if (SUCCEEDED(result)) return;
  throw make_error(ErrorCode::file_access, "", "the dialog for files failed: {}.",
                   windows::describe_error(static_cast<DWORD>(result)));
}

/// Lets the thread use COM while it exists.
struct Apartment {
  Apartment() { check(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE)); }
  ~Apartment() { CoUninitialize(); }
  Apartment(const Apartment&) = delete;
  Apartment& operator=(const Apartment&) = delete;
};

std::filesystem::path path_of(IShellItem& item) {
  wchar_t* name = nullptr;
  check(item.GetDisplayName(SIGDN_FILESYSPATH, &name));
  const std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)> owner(name, CoTaskMemFree);
  return name;
}

void prepare(IFileDialog& dialog, const FileDialogOptions& options) {
  // The defaults ask before a file is replaced, and refuse to open one that is missing.
  FILEOPENDIALOGOPTIONS flags = 0;
  check(dialog.GetOptions(&flags));
  flags |= FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR;
  if (options.wants == Wants::files) flags |= FOS_ALLOWMULTISELECT;
  if (options.wants == Wants::folder) flags |= FOS_PICKFOLDERS;
  check(dialog.SetOptions(flags));
  check(dialog.SetTitle(windows::widen(options.title).c_str()));
  if (options.start.empty()) return;
  const std::filesystem::path start = std::filesystem::absolute(options.start).make_preferred();
  if (ComPtr<IShellItem> folder; SUCCEEDED(SHCreateItemFromParsingName(start.parent_path().c_str(), nullptr,
                                                                       IID_PPV_ARGS(folder.GetAddressOf()))))
    dialog.SetFolder(folder.Get());
  if (start.has_filename()) check(dialog.SetFileName(start.filename().c_str()));
}

Paths show(const FileDialogOptions& options) {
  const Apartment apartment;
  ComPtr<IFileDialog> dialog;
  check(CoCreateInstance(options.wants == Wants::new_file ? CLSID_FileSaveDialog : CLSID_FileOpenDialog,
                         nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(dialog.GetAddressOf())));
  prepare(*dialog.Get(), options);
  // It has no owner, because an owner's window would take no input until the dialog is closed.
  const HRESULT shown = dialog->Show(nullptr);
  if (shown == HRESULT_FROM_WIN32(ERROR_CANCELLED)) return {};
  check(shown);
  if (options.wants != Wants::files) {
    ComPtr<IShellItem> item;
    check(dialog->GetResult(item.GetAddressOf()));
    return {path_of(*item.Get())};
  }
  ComPtr<IFileOpenDialog> opening;
  ComPtr<IShellItemArray> items;
  DWORD count = 0;
  check(dialog.As(&opening));
  check(opening->GetResults(items.GetAddressOf()));
  check(items->GetCount(&count));
  Paths paths;
  for (DWORD index = 0; index < count; ++index) {
    ComPtr<IShellItem> item;
    check(items->GetItemAt(index, item.GetAddressOf()));
    paths.push_back(path_of(*item.Get()));
  }
  return paths;
}

// The answer "no" is for the question whether to replace a file, which cannot be closed.
BOOL CALLBACK cancel_window(HWND window, LPARAM /*unused*/) {
  if (IsWindowVisible(window) != 0 && IsWindowEnabled(window) != 0)
    PostMessageW(
        window, WM_COMMAND,
        GetWindow(window, GW_OWNER) != nullptr && GetDlgItem(window, IDNO) != nullptr ? IDNO : IDCANCEL, 0);
  return TRUE;
}

}  // namespace

// Showing the dialog returns only when it closes, so it has a thread of its own.
struct FileDialog::State {
  bool ends_within(std::chrono::milliseconds time) const {
    return choice.wait_for(time) == std::future_status::ready;
  }

  std::atomic<DWORD> thread = 0;
  std::shared_future<Paths> choice;
};

FileDialog::FileDialog(const FileDialogOptions& options) : state_(std::make_unique<State>()) {
  state_->choice = std::async(std::launch::async, [options, &thread = state_->thread] {
    thread = GetCurrentThreadId();
    return show(options);
  });
}

// The dialog may not have appeared yet, so it is asked again until it has gone.
FileDialog::~FileDialog() {
  while (!state_->ends_within(std::chrono::milliseconds(20))) {
    if (state_->thread != 0) EnumThreadWindows(state_->thread, cancel_window, 0);
  }
}

std::optional<Paths> FileDialog::answer() {
  if (!state_->ends_within({})) return std::nullopt;
  return state_->choice.get();
}

}  // namespace tandem
