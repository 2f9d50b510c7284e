#include <tandem/io/detail/file.hpp>

#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/input_watch.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/windows_api.hpp>
#include <tandem/core/stop_scope.hpp>

namespace tandem::io {

// Windows runs one request at a time on a file that is not overlapped.
File::File(const std::filesystem::path& path)
    : File(
          windows::to_descriptor(windows::open(path, {.access = GENERIC_READ, .flags = FILE_FLAG_OVERLAPPED}))
              .release(),
          path, "read") {
  StopScope::throw_if_stopped();
  InputWatch::note(descriptor_.get());
}

File::File(int descriptor, const std::filesystem::path& path, std::string_view action)
    : descriptor_(descriptor) {
  if (!descriptor_) throw file_error(action, path, errno);
  LARGE_INTEGER size{};
  if (!identify_file(descriptor) || GetFileSizeEx(windows::handle_of(descriptor), &size) == 0) {
    throw make_error(ErrorCode::file_access, path.string(),
                     "'{}' is a pipe or a device. Save its contents to a file first.", path.string());
  }
  path_ = path;
  size_ = static_cast<Bytes>(size.QuadPart);
}

std::string File::fingerprint() const {
  const HANDLE file = windows::handle_of(descriptor_.get());
  BY_HANDLE_FILE_INFORMATION about{};
  FILE_BASIC_INFO times{};
  if (GetFileInformationByHandle(file, &about) == 0 ||
      GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) == 0)
    throw file_error("read", path_, windows::last_errno());
  // The change time catches an edit whose modification time was put back.
  return fmt::format("{} {} {} {}", windows::join(about.nFileIndexHigh, about.nFileIndexLow),
                     windows::join(about.nFileSizeHigh, about.nFileSizeLow), times.LastWriteTime.QuadPart,
                     times.ChangeTime.QuadPart);
}

std::error_code File::reserve(Bytes offset, Bytes bytes) const {
  const HANDLE file = windows::handle_of(descriptor_.get());
  // Growing a file takes its clusters without writing them.
  LARGE_INTEGER size{};
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(offset + bytes);
  if (GetFileSizeEx(file, &size) == 0 || size.QuadPart >= end.EndOfFile.QuadPart) return {};
  if (SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end) == 0 &&
      windows::last_errno() == ENOSPC)
    return std::make_error_code(std::errc::no_space_on_device);
  return {};
}

// Windows cannot lock a folder. So the lock is a file in it that is not shared, and that goes when it is
// closed.
Descriptor lock_folder(const std::filesystem::path& folder) {
  // While that file is going, it is refused as if the folder were read-only.
  for (int refusals = 0; refusals < 10; Sleep(10)) {
    if (windows::Handle lock = windows::open(folder / ".tandem-lock", {.access = GENERIC_READ | DELETE,
                                                                       .sharing = 0,
                                                                       .disposition = OPEN_ALWAYS,
                                                                       .flags = FILE_FLAG_DELETE_ON_CLOSE}))
      return windows::to_descriptor(std::move(lock));
    refusals = GetLastError() == ERROR_SHARING_VIOLATION ? 0 : refusals + 1;
  }
  return {};
}

}  // namespace tandem::io
