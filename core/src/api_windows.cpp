#include <tandem/core/detail/windows_api.hpp>

#include <fcntl.h>
#include <io.h>
#include <sddl.h>

#include <array>
#include <cerrno>
#include <random>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::windows {

std::wstring widen(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), 3 * size, nullptr, nullptr));
  return bytes;
}

std::wstring system_path(const std::filesystem::path& path) {
  // The long form is taken literally, so dots and slashes are resolved first.
  std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  const DWORD length = GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr);
  if (length == 0 || length >= full.size()) return path.native();
  full.resize(length);
  // A folder's limit is lower than a file's, by the length of a short name.
  if (full.size() < MAX_PATH - 12 || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)"))
    return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

int last_errno() {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return errno = ENOENT;
    case ERROR_DIRECTORY: return errno = ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return errno = ENOSPC;
    case ERROR_FILE_TOO_LARGE: return errno = EFBIG;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return errno = EEXIST;
    case ERROR_FILENAME_EXCED_RANGE: return errno = ENAMETOOLONG;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return errno = EACCES;
    case ERROR_WRITE_PROTECT: return errno = EROFS;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER: return errno = EINVAL;
    case ERROR_BAD_EXE_FORMAT: return errno = ENOEXEC;
    case ERROR_TOO_MANY_OPEN_FILES: return errno = EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return errno = ENOMEM;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return errno = EPIPE;
    default: return errno = EIO;
  }
}

std::string describe_error(DWORD error) {
  std::array<wchar_t, 512> words{};
  const DWORD length = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
      error, 0, words.data(), static_cast<DWORD>(words.size()), nullptr);
  const std::string text = narrow({words.data(), length});
  return text.empty() ? fmt::format("error {}", error) : text.substr(0, text.find_last_not_of(". \r\n") + 1);
}

Handle open(const std::filesystem::path& path, const OpenOptions& options) {
  const std::wstring name = system_path(path);
  const HANDLE file = CreateFileW(name.c_str(), options.access, options.sharing, options.security,
                                  options.disposition, options.flags, nullptr);
  if (file != INVALID_HANDLE_VALUE) return Handle(file);
  const DWORD cause = GetLastError();
  // Windows refuses a folder in the same words as a file that is forbidden.
  const DWORD kind = GetFileAttributesW(name.c_str());
  SetLastError(cause);
  if (last_errno() == EACCES && kind != INVALID_FILE_ATTRIBUTES && (kind & FILE_ATTRIBUTE_DIRECTORY) != 0)
    errno = EISDIR;
  return nullptr;
}

Descriptor to_descriptor(Handle handle) {
  if (!handle) return {};
  Descriptor descriptor(
      _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_BINARY | _O_NOINHERIT));
  if (descriptor) std::ignore = handle.release();
  return descriptor;
}

HANDLE handle_of(int descriptor) {
  return descriptor < 0 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

bool control(HANDLE file, DWORD code, void* input, DWORD input_size) {
  const Handle done(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED request{.hEvent = done.get()};
  DWORD count = 0;
  return DeviceIoControl(file, code, input, input_size, nullptr, 0, &count, &request) != 0 ||
         (GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(file, &request, &count, TRUE) != 0);
}

OwnerOnly::OwnerOnly() {
  const auto require = [](BOOL has_worked) {
    if (has_worked != 0) return;
    throw make_error(ErrorCode::file_access, "",
                     "cannot make a private file, because Windows does not name the user: {}.",
                     describe_error(GetLastError()));
  };
  HANDLE token = nullptr;
  require(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
  const Handle token_owner(token);
  struct {
    TOKEN_USER head;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } user{};
  DWORD size = 0;
  require(GetTokenInformation(token, TokenUser, &user, sizeof user, &size));
  wchar_t* name = nullptr;
  require(ConvertSidToStringSidW(user.head.User.Sid, &name));
  // The list inherits nothing, gives this user every right, and passes that on to a folder's contents.
  const std::wstring rules = L"D:P(A;OICI;FA;;;" + std::wstring(name) + L')';
  LocalFree(name);
  attributes_.nLength = sizeof attributes_;
  require(ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                               &attributes_.lpSecurityDescriptor, nullptr));
  descriptor_.reset(attributes_.lpSecurityDescriptor);
}

std::string random_name(std::string_view prefix) {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}", prefix, random(), random());
}

}  // namespace tandem::windows
