#include <tandem/core/detail/paths.hpp>

#include <cstdlib>

namespace tandem {
namespace {

// The XDG specification says to ignore a relative path.
std::filesystem::path xdg_directory(const char* variable, const char* under_home) {
  if (const char* value = std::getenv(variable); value != nullptr && value[0] == '/') {
    return std::filesystem::path(value) / "tandem";
  }
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home != nullptr && home[0] == '/' ? home : "/nonexistent") / under_home /
         "tandem";
}

}  // namespace

std::filesystem::path executable_directory() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

std::filesystem::path cache_directory() { return xdg_directory("XDG_CACHE_HOME", ".cache"); }

std::filesystem::path config_directory() { return xdg_directory("XDG_CONFIG_HOME", ".config"); }

}  // namespace tandem
