#pragma once

#include <filesystem>
#include <string>

#include <tandem/io/picture.hpp>

namespace tandem::engine {

/// Writes the picture, less the `left` columns that lie under the overlay, to the working directory. It takes
/// the first name of the form "PROGRAM-001.png" that is free, and returns the file's absolute path.
std::filesystem::path write_numbered_screenshot(std::string program, const Picture& picture, int left);

}  // namespace tandem::engine
