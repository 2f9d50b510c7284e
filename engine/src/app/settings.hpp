#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <span>
#include <string_view>
#include <tandem/engine/app.hpp>

#include "app/parameters.hpp"

namespace tandem::engine {

/// An option that is both a flag and a key of the settings file's [machine].
struct MachineSetting {
  std::string_view key;
  const char* flag;
  const char* value_name;
  const char* help;
  /// Throws `usage` if the text is not a valid value.
  void (*set)(AppOptions& options, const std::string& text);
  /// Returns the value to save, or "" if there is none.
  std::string (*get)(const AppOptions& options);
};

std::span<const MachineSetting> machine_settings();

/// Where the overlay saves a program's settings unless `--config` names a file.
std::filesystem::path saved_settings_path(const std::string& program);

/// Applies a TOML file to `options`. Throws `usage`, with the line, for anything that it does not understand.
/// If the file `was_asked_for`, its parameters must exist. A file that was found automatically may hold
/// parameters that the program no longer has.
void read_settings(const std::filesystem::path& file, bool was_asked_for, AppOptions& options);

/// Writes the file `options.settings`, and creates its folder if necessary. It replaces only a file that
/// holds valid settings, and keeps that file's comments.
void write_settings(const AppOptions& options, const SavedSettings& saved, const Parameters& parameters);

}  // namespace tandem::engine
