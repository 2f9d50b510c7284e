#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <span>
#include <string_view>
#include <tandem/engine/options.hpp>

#include "app/parameters.hpp"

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

/// Where the overlay saves a program's settings unless `--config` names a file.
std::filesystem::path saved_settings_path(const std::string& program);

/// Sets what the TOML file gives. Throws `usage`, naming the line, for what it does not understand.
/// Parameters in a file that `was_asked_for` must exist; those in one that was merely found may be left over.
void read_settings(const std::filesystem::path& file, bool was_asked_for, AppOptions& options);

/// Writes `options.settings`, making its folder if need be. It replaces only a file that reads as settings,
/// and keeps its comments.
void write_settings(const AppOptions& options, const std::map<std::string, Camera>& cameras,
                    const Parameters& parameters);

}  // namespace tandem::engine
