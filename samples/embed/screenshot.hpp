#pragma once

#include <filesystem>
#include <string_view>

namespace embed {

/// Throws unless `path` is in a writable folder, and either does not exist or is a writable PNG.
void check_screenshot(const std::filesystem::path& path);

/// Checks the path again, and writes the file atomically, with the mode and owner of the one that it
/// replaces.
void save_screenshot(const std::filesystem::path& path, std::string_view png);

}  // namespace embed
