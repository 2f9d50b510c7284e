#include "views/scene_space.hpp"

#include <cmath>

#include <glm/geometric.hpp>

namespace tandem::engine {

SceneSpace::SceneSpace(const Camera& camera, glm::ivec2 size_in_pixels) {
  // Up to this many times its distance from the camera, floats place a target within a fiftieth of a pixel.
  constexpr double near_origin = 128.0;
  // Shaders take up to the fourth power of a length.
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
}

Placement SceneSpace::placement() const {
  return {Rescale(origin.x, unit), Rescale(origin.y, unit), Rescale(origin.z, unit)};
}

}  // namespace tandem::engine
