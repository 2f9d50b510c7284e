#pragma once

#include "lattice.hpp"
#include "shapes.hpp"

namespace fluid {

/// A shape as it stands in the lattice.
struct Obstacle {
  /// Scales `shape` until it just fits in `room` cells, and raises its nose by `pitch` degrees.
  Obstacle(const Triangles& shape, glm::vec3 room, float pitch);

  /// In cells from the mask's corner.
  Triangles triangles;
  /// The cells that the surface passes through or encloses. So a sheet still blocks the wind, and a mesh with
  /// holes still has its walls.
  Mask mask;
  /// The cells that it covers as the wind sees it.
  std::size_t frontal_area = 0;
};

}  // namespace fluid
