#pragma once

#include <filesystem>

namespace tandem {

/// The folder that holds the running program; empty if the system does not tell.
std::filesystem::path executable_directory();

/// `$XDG_CACHE_HOME/tandem`, or `~/.cache/tandem`. It may not exist yet, or be unwritable.
std::filesystem::path cache_directory();

/// `$XDG_CONFIG_HOME/tandem`, or `~/.config/tandem`. It may not exist yet, or be unwritable.
std::filesystem::path config_directory();

}  // namespace tandem
