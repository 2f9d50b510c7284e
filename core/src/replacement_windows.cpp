#include <tandem/core/detail/replacement.hpp>

#include <tandem/core/detail/windows_api.hpp>

#include <aclapi.h>

#include <cerrno>
#include <cstdio>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/system_file.hpp>

namespace tandem {
namespace {

constexpr std::wstring_view device_prefix = LR"(\\.\)";

/// Takes a name out of the long form, which is not for users to read, and which std::filesystem splits
/// wrongly.
std::filesystem::path plain_path(const std::wstring& name) {
  if (name.starts_with(LR"(\\?\UNC\)")) return L'\\' + name.substr(7);
  return name.starts_with(LR"(\\?\)") && name.size() > 5 && name[5] == L':' ? name.substr(4) : name;
}

/// The name of an existing file or folder, with every link followed and in the letter case that it has on the
/// disk.
std::optional<std::filesystem::path> resolved(const std::filesystem::path& path) {
  const windows::Handle file = windows::open(path, {.flags = FILE_FLAG_BACKUP_SEMANTICS});
  if (!file) return std::nullopt;
  std::wstring name(GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) + 1, L'\0');
  const DWORD length = GetFinalPathNameByHandleW(file.get(), name.data(), static_cast<DWORD>(name.size()), 0);
  if (length == 0 || length >= name.size()) return std::nullopt;
  return plain_path(name.substr(0, length));
}

bool rename_file(const std::filesystem::path& from, const std::filesystem::path& to, DWORD flags) {
  return MoveFileExW(windows::system_path(from).c_str(), windows::system_path(to).c_str(), flags) != 0;
}

/// Returns 0, or the error number. A file that is open cannot be replaced, but if its readers allow it, as
/// Tandem's do, it can be renamed out of the way. A kill between the two steps leaves it whole, under that
/// other name.
int replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (rename_file(from, to, MOVEFILE_REPLACE_EXISTING)) return 0;
  if (const int cause = windows::last_errno(); cause != EACCES) return cause;
  const std::filesystem::path old = to.parent_path() / windows::random_name(".tandem-old-");
  if (!rename_file(to, old, 0)) return EACCES;
  if (rename_file(from, to, 0)) {
    DeleteFileW(windows::system_path(old).c_str());
    return 0;
  }
  const int cause = windows::last_errno();
  rename_file(old, to, 0);
  return cause;
}

}  // namespace

std::filesystem::path final_target(const std::filesystem::path& path) {
  const std::filesystem::path full = plain_path(windows::system_path(path));
  if (full.native().starts_with(device_prefix)) return full;
  if (const std::optional<std::filesystem::path> existing = resolved(full)) return *existing;
  return resolved(full.parent_path()).value_or(full.parent_path()) / full.filename();
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  if (a.empty() || b.empty()) return false;
  if (const std::optional<FileIdentity> file = identify_file(a)) return file == identify_file(b);
  return CompareStringOrdinal(final_target(a).c_str(), -1, final_target(b).c_str(), -1, TRUE) == CSTR_EQUAL;
}

bool is_written_in_place(const std::filesystem::path& path) {
  // Names such as NUL and CON take this form too, as pipes do.
  if (windows::system_path(path).starts_with(device_prefix)) return true;
  const std::optional<FileIdentity> file = identify_file(path);
  return file && (file == identify_file(_fileno(stdout)) || file == identify_file(_fileno(stderr)));
}

void require_replaceable(const std::filesystem::path& path) {
  constexpr std::size_t longest_name = 255;
  if (path.filename().native().size() > longest_name) throw file_error("write", path, ENAMETOOLONG);
  // After a colon, Windows would write a hidden stream of another file.
  if (path.filename().native().find_first_of(L"<>:\"|?*") != std::wstring::npos)
    throw file_error("write", path, EINVAL, "On Windows, a name cannot hold any of < > : \" | ? *.");
  const DWORD attributes = GetFileAttributesW(windows::system_path(final_target(path)).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    const int cause = windows::last_errno();
    if (cause == ENOENT) return;
    throw file_error("write", path, cause);
  }
  if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) throw file_error("write", path, EISDIR);
  // A rename may need only the folder's permission, so the file's own is tried too.
  if ((attributes & FILE_ATTRIBUTE_READONLY) == 0 &&
      (windows::open(path, {.access = FILE_WRITE_DATA}) || GetLastError() != ERROR_ACCESS_DENIED)) {
    return;
  }
  throw make_error(ErrorCode::file_access, path.string(),
                   "cannot replace '{}': it is read-only. Choose another name, or make it writable.",
                   path.string());
}

void copy_access(const std::filesystem::path& from, const std::filesystem::path& to) {
  PSID owner = nullptr;
  PACL list = nullptr;
  PSECURITY_DESCRIPTOR security = nullptr;
  // A file system without access lists refuses this, and then there are none to keep.
  if (GetNamedSecurityInfoW(windows::system_path(from).c_str(), SE_FILE_OBJECT,
                            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr, &list,
                            nullptr, &security) != ERROR_SUCCESS) {
    return;
  }
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  GetSecurityDescriptorControl(security, &control, &revision);
  const SECURITY_INFORMATION inheritance = (control & SE_DACL_PROTECTED) != 0
                                               ? PROTECTED_DACL_SECURITY_INFORMATION
                                               : UNPROTECTED_DACL_SECURITY_INFORMATION;
  std::wstring name = windows::system_path(to);
  // Only an administrator may give a file away, so the owner is set apart from the list.
  SetNamedSecurityInfoW(name.data(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, owner, nullptr, nullptr,
                        nullptr);
  SetNamedSecurityInfoW(name.data(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, nullptr,
                        nullptr, list, nullptr);
  LocalFree(security);
}

void move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  require_replaceable(to);
  copy_access(to, from);
  const std::filesystem::path target = final_target(to);
  // Virus scanners and indexers hold a new file for a moment, and let nobody rename it meanwhile.
  for (int attempt = 1; const int cause = replace_file(from, target); ++attempt) {
    if (cause != EACCES) throw file_error("write", to, cause);
    if (attempt == 20)
      throw file_error("write", to, cause, "Close the program that has it open, or choose another name.");
    Sleep(50);
  }
}

}  // namespace tandem
