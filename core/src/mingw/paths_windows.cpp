// Mends two faults of std::filesystem under MinGW. The linker puts these in place of its own functions.

#include <dirent.h>

#include <cerrno>
#include <cstdlib>
#include <locale>

#include <tandem/core/detail/windows_api.hpp>

/// Before GCC 12.3, a path takes narrow text for Latin-1, although it gives UTF-8 back. This is the `do_in`
/// of the `std::codecvt` that it uses.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring wide = tandem::windows::widen({from, from_end});
  const bool fits = std::ssize(wide) <= to_end - to;
  from_next = fits ? from_end : from;
  to_next = fits ? to + wide.copy(to, wide.size()) : to;
  return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}

/// MinGW's own lists no folder whose name is past 260 characters. `_wreaddir` searches for the pattern in
/// `dd_name`.
extern "C" _WDIR* __wrap__wopendir(const wchar_t* name) {
  const std::wstring folder = tandem::windows::system_path(name);
  const DWORD attributes = GetFileAttributesW(folder.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
    errno = attributes == INVALID_FILE_ATTRIBUTES ? tandem::windows::last_errno() : ENOTDIR;
    return nullptr;
  }
  const std::wstring pattern = folder + (folder.ends_with(L'\\') ? L"*" : L"\\*");
  auto* const listing = static_cast<_WDIR*>(std::calloc(1, sizeof(_WDIR) + pattern.size() * sizeof(wchar_t)));
  if (listing == nullptr) return nullptr;
  listing->dd_handle = -1;
  pattern.copy(listing->dd_name, pattern.size());
  return listing;
}
