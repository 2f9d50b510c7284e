#pragma once

#include <filesystem>
#include <vector>

#include <glm/vec3.hpp>

namespace tandem {

/// The corners of the triangles of a binary or text STL file, three to each, as `Mesh::positions` takes them.
/// Throws `file_format` for a file that is cut, has no triangle of any size, or is larger than 512 MiB.
std::vector<glm::vec3> read_stl(const std::filesystem::path& path);

}  // namespace tandem
