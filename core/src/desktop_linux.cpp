#include <tandem/core/detail/desktop.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace tandem {

bool has_desktop() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && *value != '\0';
  });
}

void announce_failure(const std::string& program, const std::string& message) {
  std::fputs((program + ": " + message + '\n').c_str(), stderr);
}

void exit_at_once(int status) { std::_Exit(status); }

}  // namespace tandem
