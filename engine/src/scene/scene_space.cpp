#include <tandem/engine/scene_space.hpp>

#include <cmath>

#include <glm/geometric.hpp>

#include "gpu/rescale.hpp"

namespace tandem {

SceneSpace::SceneSpace(const Camera& camera, glm::ivec2 size_in_pixels) {
  // While the target is within this many camera distances of zero, floats place it to a fiftieth of a pixel.
  constexpr double near_origin = 128.0;
  // Shaders raise lengths to as much as the fourth power, which must still be a float.
  constexpr int ordinary_exponent = 16;

  const double distance = camera.distance > 0.0f ? camera.distance : 1.0f;
  if (glm::length(camera.target) > near_origin * distance) origin = camera.target;
  if (const int exponent = std::ilogb(distance); std::abs(exponent) > ordinary_exponent)
    unit = std::ldexp(1.0, exponent);

  Camera moved = camera;
  moved.target = (camera.target - origin) / unit;
  moved.distance = length_from_world(distance);
  moved.depth = length_from_world(camera.depth);
  projection = Projection(moved, size_in_pixels);
  target_depth = moved.distance;
}

glm::dmat4 SceneSpace::matrix_from_world(glm::dmat4 to_world) const {
  to_world[3] -= glm::dvec4(origin, 0);
  for (int column = 0; column < 4; ++column) to_world[column] /= glm::dvec4(glm::dvec3(unit), 1);
  return to_world;
}

engine::Placement SceneSpace::placement() const {
  using engine::make_rescale;
  if (is_world()) return engine::no_placement;
  return {{make_rescale(origin.x, unit), make_rescale(origin.y, unit), make_rescale(origin.z, unit)}};
}

double SceneSpace::pixel_size_at_target() const {
  const double half_height = (projection.perspective ? target_depth : 1.0) / projection.projection[1][1];
  return 2.0 * half_height * unit / projection.size.y;
}

}  // namespace tandem
