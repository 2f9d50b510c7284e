#pragma once

#include <array>
#include <string>

#include <glm/mat3x3.hpp>

#include <tandem/engine/volume.hpp>

namespace tandem::viewer {

/// Where a volume's voxels lie in the world. The middle of each voxel is at its index.
class VoxelSpace {
 public:
  explicit VoxelSpace(const VoxelSource& data);

  glm::dvec3 to_world(glm::dvec3 voxel) const { return origin_ + steps_ * voxel; }
  glm::dvec3 from_world(glm::dvec3 position) const { return inverse_ * (position - origin_); }
  /// The voxel that holds a position. Outside the volume, an index is -1 or the size.
  glm::ivec3 voxel_at(glm::dvec3 position) const;
  /// The position at these shares of the volume's own axes, as a clip box has them.
  glm::dvec3 at_shares(glm::dvec3 shares) const { return to_world(shares * glm::dvec3(size) - 0.5); }
  std::array<glm::dvec3, 8> corners() const;
  Bounds bounds() const;
  /// The unit normal of the slices that one of the volume's axes counts. With a tilted gantry, it is not that
  /// axis.
  glm::dvec3 normal(int axis) const;
  /// For x, y and z of the world, the axis of the volume whose slices face it most nearly. All three differ.
  glm::ivec3 facing_axes() const;

  /// Names a direction of the world by the one or two axes that it is nearest, as in "R", "AS" or "−x".
  std::string direction_text(glm::dvec3 direction) const;
  /// A voxel's position in the file's own space, as in "L 12.5, A 3.0, S 40.0 mm" or "x 1.25, y 0.50,
  /// z 3.00".
  std::string position_text(glm::dvec3 voxel) const;
  /// Only one coordinate of that, along an axis of the world.
  std::string coordinate_text(glm::dvec3 voxel, int axis) const;

  glm::ivec3 size{1};
  bool is_anatomical = false;
  /// Whether its slices are pictures with the first row on top, and no patient says otherwise.
  bool rows_run_down = false;
  /// It may be empty.
  std::string unit;
  /// How many of `unit` make one unit of the world.
  double per_world_unit = 1.0;

 private:
  std::string bare_coordinate(glm::dvec3 voxel, int axis) const;

  glm::dmat3 steps_{1.0};
  glm::dmat3 inverse_{1.0};
  glm::dvec3 origin_{0.5};
  glm::dvec3 file_origin_{0.5};
  /// As many as tell neighbouring voxels apart.
  int decimals_ = 1;
};

}  // namespace tandem::viewer
