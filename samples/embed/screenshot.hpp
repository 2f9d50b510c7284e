#pragma once

#include <filesystem>
#include <string_view>

namespace embed {

/// Throws unless `path` is in a folder that exists, and is free or a PNG that may be written to.
void check_screenshot(const std::filesystem::path& path);

/// Makes the file appear whole, with the permissions of the one that it replaces.
void save_screenshot(const std::filesystem::path& path, std::string_view png);

}  // namespace embed
