#include <tandem/core/detail/paths.hpp>

#include <cstdlib>

#include <tandem/core/detail/windows_api.hpp>

namespace tandem {
namespace {

// The XDG variables come first, so that one script can move Tandem's folders on every system.
std::filesystem::path user_directory(const wchar_t* xdg_variable, const wchar_t* app_data_variable) {
  for (const wchar_t* variable : {xdg_variable, app_data_variable}) {
    const wchar_t* const value = _wgetenv(variable);
    if (value != nullptr && windows::is_absolute(value)) return std::filesystem::path(value) / "tandem";
  }
  return std::filesystem::temp_directory_path() / "tandem";
}

}  // namespace

std::filesystem::path executable_directory() {
  constexpr DWORD longest_path = 32'768;
  std::wstring name(longest_path, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
  return std::filesystem::path(name).parent_path();
}

std::filesystem::path cache_directory() { return user_directory(L"XDG_CACHE_HOME", L"LOCALAPPDATA"); }

std::filesystem::path config_directory() { return user_directory(L"XDG_CONFIG_HOME", L"APPDATA"); }

}  // namespace tandem
