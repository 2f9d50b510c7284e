#pragma once

#include <span>
#include <string>
#include <string_view>

#include <tandem/engine/options.hpp>

namespace tandem::engine {

/// An option that is both a flag and a key of the settings file's [machine].
struct MachineSetting {
  std::string_view key;
  const char* flag;
  const char* value_name;
  const char* help;
  /// Throws `usage` for text that does not suit it.
  void (*set)(AppOptions& options, const std::string& text);
  /// Empty if there is nothing to save.
  std::string (*get)(const AppOptions& options);
};

std::span<const MachineSetting> machine_settings();

}  // namespace tandem::engine
