#pragma once

#include <filesystem>
#include <vector>

#include <glm/vec3.hpp>

namespace tandem {

/// Reads a binary or text STL file. Returns three corners for each triangle, as `Mesh::positions` takes them.
/// Throws `file_format` for a file that is cut short, has all its corners at one point, or is larger than 512
/// MiB.
std::vector<glm::vec3> read_stl(const std::filesystem::path& path);

}  // namespace tandem
