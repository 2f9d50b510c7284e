#pragma once

#include <filesystem>

namespace tandem {

/// Returns the folder that holds the running program, or an empty path if the system does not tell.
std::filesystem::path executable_directory();

/// Returns `$XDG_CACHE_HOME/tandem`, or else `~/.cache/tandem` or `%LOCALAPPDATA%\tandem`. It may not exist
/// yet, and it may be unwritable.
std::filesystem::path cache_directory();

/// Returns `$XDG_CONFIG_HOME/tandem`, or else `~/.config/tandem` or `%APPDATA%\tandem`. It may not exist yet,
/// and it may be unwritable.
std::filesystem::path config_directory();

}  // namespace tandem
