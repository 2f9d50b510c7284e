#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <tandem/engine/options.hpp>

#include "app/parameters.hpp"

namespace tandem::engine {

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
