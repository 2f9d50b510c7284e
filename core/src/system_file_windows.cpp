#include <tandem/core/detail/system_file.hpp>

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/windows_api.hpp>

namespace tandem {
namespace {

FileStream to_stream(windows::Handle handle, const char* mode) {
  Descriptor file = windows::to_descriptor(std::move(handle));
  FileStream stream(file ? _fdopen(file.get(), mode) : nullptr, std::fclose);
  if (stream) file.release();
  return stream;
}

/// Calls ReadFile or WriteFile. Each call has its own event, so that those of several threads run at once.
template <class Call, class Byte>
std::int64_t transfer(Call call, const Descriptor& file, Bytes offset, std::span<Byte> bytes) {
  const HANDLE handle = windows::handle_of(file.get());
  const windows::Handle done(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED request{.hEvent = done.get()};
  request.Offset = static_cast<DWORD>(offset);
  request.OffsetHigh = static_cast<DWORD>(offset >> 32);
  // Network drives refuse much larger requests.
  const auto size = static_cast<DWORD>(std::min<Bytes>(bytes.size(), 16 * mib));
  DWORD count = 0;
  if ((call(handle, bytes.data(), size, nullptr, &request) != 0 || GetLastError() == ERROR_IO_PENDING) &&
      GetOverlappedResult(handle, &request, &count, TRUE) != 0) {
    return count;
  }
  if (GetLastError() == ERROR_HANDLE_EOF) return 0;
  windows::last_errno();
  return -1;
}

std::optional<FileIdentity> identity_of(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION about{};
  if (GetFileType(file) != FILE_TYPE_DISK || GetFileInformationByHandle(file, &about) == 0 ||
      (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return std::nullopt;
  }
  return FileIdentity{
      .device = about.dwVolumeSerialNumber,
      .number = windows::join(about.nFileIndexHigh, about.nFileIndexLow),
      .written = windows::join(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime)};
}

}  // namespace

void Descriptor::reset() noexcept {
  if (number_ >= 0) _close(release());
}

FileStream open_to_read(const std::filesystem::path& path) {
  return to_stream(windows::open(path, {.access = GENERIC_READ}), "rb");
}

FileStream open_to_append(const std::filesystem::path& path) {
  // Without the right to write elsewhere, every write goes to the end.
  constexpr DWORD only_appending = FILE_GENERIC_WRITE & ~DWORD{FILE_WRITE_DATA};
  return to_stream(windows::open(path, {.access = only_appending, .disposition = OPEN_ALWAYS}), "wb");
}

std::int64_t read_at(const Descriptor& file, Bytes offset, std::span<std::byte> into) {
  return transfer(ReadFile, file, offset, into);
}

std::int64_t write_at(const Descriptor& file, Bytes offset, std::span<const std::byte> from) {
  return transfer(WriteFile, file, offset, from);
}

bool sync_file(const std::filesystem::path& path) {
  const windows::Handle file = windows::open(path, {.access = GENERIC_WRITE});
  if (file && FlushFileBuffers(file.get()) != 0) return true;
  windows::last_errno();
  return false;
}

bool rename_to_unused(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (MoveFileExW(windows::system_path(from).c_str(), windows::system_path(to).c_str(), 0) != 0) return true;
  windows::last_errno();
  return false;
}

void occupy_closed_streams() {
  constexpr int last_standard_stream = 2;
  for (;;) {
    Descriptor spare(_open("NUL", _O_RDONLY | _O_NOINHERIT));
    if (!spare || spare.get() > last_standard_stream) return;
    spare.release();
  }
}

bool means_full_disk(int error_number) { return error_number == ENOSPC || error_number == EFBIG; }

std::optional<FileIdentity> identify_file(const std::filesystem::path& path) {
  // Opening a named pipe would use up its connection.
  if (windows::system_path(path).starts_with(LR"(\\.\)")) return std::nullopt;
  const windows::Handle file = windows::open(path, {.access = FILE_READ_ATTRIBUTES});
  return file ? identity_of(file.get()) : std::nullopt;
}

std::optional<FileIdentity> identify_file(int descriptor) {
  return identity_of(windows::handle_of(descriptor));
}

}  // namespace tandem
