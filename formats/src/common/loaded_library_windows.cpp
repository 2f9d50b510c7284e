#include "common/loaded_library.hpp"

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/windows_api.hpp>

namespace tandem::formats {

// The library is looked for beside the program and in the system's folder, and never in the working
// directory.
LoadedLibrary::LoadedLibrary(const char* path, std::string_view /*package*/)
    : path_(path),
      handle_(LoadLibraryExW(windows::widen(path).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (handle_ == nullptr) {
    const std::string cause = windows::describe_error(GetLastError());
    throw make_error(ErrorCode::file_missing, path,
                     "this file needs a library that does not load ({}). Put {} beside the program.", cause,
                     path);
  }
}

void* LoadedLibrary::address_of(const char* name) const {
  if (const FARPROC address = GetProcAddress(static_cast<HMODULE>(handle_), name))
    return reinterpret_cast<void*>(address);
  throw make_error(ErrorCode::unsupported, path_,
                   "'{}' has no {}. Build Tandem again with this version of it.", path_, name);
}

}  // namespace tandem::formats
