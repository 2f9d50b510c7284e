#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <string>

namespace tandem::formats {

/// Checks the trimmed lines of an OBJ file, and rewrites those that Assimp would read slowly or round. It
/// returns the origin from which the corners then count. Call it within `parse_in_isolation`.
glm::dvec3 prepare_obj_lines(const std::filesystem::path& path, std::string& lines);

}  // namespace tandem::formats
