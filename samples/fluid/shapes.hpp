#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <vector>

namespace fluid {

/// Triangles, three corners each. The wind blows along x, and y is up.
using Triangles = std::vector<glm::vec3>;

Triangles delta_wing();
Triangles ball();
Triangles ring();

/// Reads an STL file, binary or text, and turns it so that its z is up. Throws `file_format`, naming the
/// cause.
Triangles read_obstacle(const std::filesystem::path& path);

}  // namespace fluid
