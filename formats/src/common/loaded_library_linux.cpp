#include "common/loaded_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::formats {

LoadedLibrary::LoadedLibrary(const char* path, std::string_view package) : path_(path) {
  // The Python wheel brings its own copy, in a folder beside this code.
  const std::string bundled = "$ORIGIN/tandem-readers/" + std::filesystem::path(path).filename().string();
  handle_ = dlopen(bundled.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr) handle_ = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr) {
    throw make_error(ErrorCode::file_missing, path,
                     "this file needs a library that does not load ({}). Install {}.", dlerror(), package);
  }
}

void* LoadedLibrary::address_of(const char* name) const {
  // A program that links the library itself may have its own copies of the library's variables, and the
  // library then uses those.
  Dl_info unused{};
  link_map* holder = nullptr;
  void* const global = dlsym(RTLD_DEFAULT, name);
  if (global != nullptr &&
      dladdr1(global, &unused, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP) != 0 &&
      holder->l_prev == nullptr) {
    return global;
  }
  if (void* const address = dlsym(handle_, name)) return address;
  throw make_error(ErrorCode::unsupported, path_,
                   "'{}' has no {}. Build Tandem again with this version of it.", path_, name);
}

}  // namespace tandem::formats
