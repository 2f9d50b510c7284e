#pragma once

#include "lattice.hpp"
#include "shapes.hpp"

namespace fluid {

/// A shape that has been scaled, rotated and voxelised for the lattice.
struct Obstacle {
  /// Scales `shape` until it just fits in `room` cells, and raises its nose by `pitch` degrees.
  Obstacle(const Triangles& shape, glm::vec3 room, float pitch);

  /// The triangles, in cells from the mask's corner.
  Triangles triangles;
  /// The cells that the surface passes through or encloses. Even a thin sheet therefore blocks the wind, and
  /// a mesh with holes keeps its walls.
  Mask mask;
  /// The area that it presents to the wind, in cells.
  std::size_t frontal_area = 0;
};

}  // namespace fluid
