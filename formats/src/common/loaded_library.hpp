#pragma once

#include <string_view>

namespace tandem::formats {

/// A shared library that is loaded when a file first needs it, and then stays. Linking HDF5, NetCDF and
/// Assimp instead would load some forty libraries at the start of every program.
class LoadedLibrary {
 public:
  /// Throws `file_missing`, and names the package, if it cannot be loaded.
  LoadedLibrary(const char* path, std::string_view package);

  /// Returns the function or the variable called `name`.
  template <class T>
  T& symbol(const char* name) const {
    return *reinterpret_cast<T*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  const char* path_;
  void* handle_ = nullptr;
};

}  // namespace tandem::formats

#define TANDEM_QUOTED(name) #name
/// A function or variable of `library`, with the type that its header declares. `name` may itself be a macro.
#define TANDEM_SYMBOL(library, name) (library).symbol<decltype(name)>(TANDEM_QUOTED(name))
