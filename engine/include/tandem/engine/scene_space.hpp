#pragma once

#include <tandem/engine/camera.hpp>

namespace tandem {

namespace engine {
struct Placement;
}

/// The space in which all of a viewport's views draw. A view subtracts `origin` from its world coordinates
/// and divides them by `unit`, in doubles, before it rounds them to floats. Both follow from the camera
/// alone, so no data is read to find them. Where floats are precise enough, this space is the world itself.
struct SceneSpace {
  SceneSpace() = default;
  /// Finds the space for a camera.
  SceneSpace(const Camera& camera, glm::ivec2 size_in_pixels);

  /// Whether this space is the world itself.
  bool is_world() const { return origin == glm::dvec3(0.0) && unit == 1.0; }
  /// Takes a position in the world into this space.
  glm::vec3 from_world(glm::dvec3 position) const { return (position - origin) / unit; }
  /// Takes a position in this space into the world.
  glm::dvec3 to_world(glm::vec3 position) const { return origin + glm::dvec3(position) * unit; }
  /// Takes a length in the world into this space.
  float length_from_world(double length) const { return static_cast<float>(length / unit); }
  /// The matrix into this space for data that `to_world` takes into the world.
  glm::dmat4 matrix_from_world(glm::dmat4 to_world) const;
  /// `from_world` for the engine's own kernels and shaders.
  engine::Placement placement() const;
  /// The length in the world of a pixel, at the depth of the camera's target.
  double pixel_size_at_target() const;

  /// In world coordinates.
  glm::dvec3 origin{0.0};
  /// A power of two.
  double unit = 1.0;
  /// The camera's view of this space. It gives a point the pixel and depth that it has in the world.
  Projection projection;
  /// The camera's distance in this space.
  float target_depth = 1.0f;
};

}  // namespace tandem
