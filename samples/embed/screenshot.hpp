#pragma once

#include <filesystem>
#include <string_view>

namespace embed {

/// Throws unless `path` is in a writable folder, and is free or a PNG that may be written to.
void check_screenshot(const std::filesystem::path& path);

/// Checks again, and makes the file appear whole, with the mode and owner of the one that it replaces.
void save_screenshot(const std::filesystem::path& path, std::string_view png);

}  // namespace embed
