#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include <tandem/io/points.hpp>

namespace tandem::formats {

/// The triangles of a file. Put each array in a buffer, and give that to the field of `Mesh` with its name.
struct TriangleMesh {
  /// The corners, from `origin`, with the transforms of the file's nodes applied.
  std::vector<glm::vec3> positions;
  /// Add it to a position for the file's coordinates. It is zero unless floats would round those, as they
  /// would a map's.
  glm::dvec3 origin{0};
  /// A unit normal for each position, or none if the file does not give them all.
  std::vector<glm::vec3> normals;
  /// An sRGB colour for each position, with red in the lowest byte, or none if the file has no colours.
  std::vector<std::uint32_t> colors;
  /// Indices into `positions`, three to a triangle. There is at least one triangle.
  std::vector<std::uint32_t> indices;
  /// The smallest box that holds the triangles, in the file's coordinates.
  PointBounds bounds;
  /// Sentences that the user should see, such as that the file's textures are left out.
  std::vector<std::string> notes;

  /// How many triangles there are.
  std::size_t triangle_count() const { return indices.size() / 3; }
};

/// Reads the whole of an OBJ, STL, PLY or glTF file into memory, and divides its polygons into triangles.
/// Throws `file_format` for a file that is cut, damaged, of another kind, or has no triangle.
TriangleMesh open_mesh(const std::filesystem::path& path);

}  // namespace tandem::formats
