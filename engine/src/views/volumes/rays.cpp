#include "views/volumes/rays.hpp"

#include <cmath>

#include <glm/matrix.hpp>

namespace tandem::engine {

std::optional<glm::dvec3> Rays::position_at(glm::vec2 pixel) const {
  const Projection& projection = settings.projection;
  const glm::ivec2 at(pixel.x, static_cast<float>(projection.size.y - 1) - std::floor(pixel.y));
  if (!states || at.x < 0 || at.y < 0 || at.x >= projection.size.x || at.y >= projection.size.y)
    return std::nullopt;
  RayState state{};
  states.read({&state, 1},
              static_cast<std::size_t>(at.y / pixel_stride) * projection.size.x + at.x / pixel_stride);
  constexpr std::uint32_t faintest = 0xFFFFU / 20;
  const CastMode mode = settings.mode;
  // The light of a blend may be that of fragments alone, and then it has no depth.
  const bool is_shown = mode == MODE_MAXIMUM ? state.light[0] != 0
                        : mode == MODE_SLICE ? (state.light[0] & SLICE_COUNT_MASK) != 0
                                             : state.light[1] >> 16 >= faintest && state.depth != 0.0f;
  if (!is_shown) return std::nullopt;
  const Ray ray = projection.ray(glm::floor(pixel) + 0.5f);
  const glm::vec3 position =
      ray.origin + ray.direction * (state.depth / -(glm::mat3(projection.view) * ray.direction).z);
  return glm::dvec3(glm::inverse(settings.to_scene) * glm::dvec4(position, 1));
}

}  // namespace tandem::engine
