#include "util/screen_box.hpp"

#include <array>
#include <glm/common.hpp>
#include <limits>

namespace tandem::engine {

glm::dmat4 window_matrix(const Projection& projection) {
  const glm::dvec3 half(glm::dvec2(projection.size) / 2.0, 0.5);
  const glm::dmat4 from_clip({half.x, 0, 0, 0}, {0, half.y, 0, 0}, {0, 0, half.z, 0}, {half, 1});
  return from_clip * glm::dmat4(projection.projection) * glm::dmat4(projection.view);
}

ScreenBox screen_box(const glm::dmat4& to_window, glm::dvec3 min, glm::dvec3 max, glm::ivec2 size,
                     double margin) {
  std::array<glm::dvec4, 8> corners{};
  for (int i = 0; i < 8; ++i) {
    corners[i] = to_window * glm::dvec4(glm::mix(min, max, glm::bvec3(i & 1, i & 2, i & 4)), 1);
  }
  glm::dvec2 low(std::numeric_limits<double>::max());
  glm::dvec2 high = -low;
  const auto include = [&](const glm::dvec4& point) {
    low = glm::min(low, glm::dvec2(point) / point.w);
    high = glm::max(high, glm::dvec2(point) / point.w);
  };
  // Include the corners that are beyond the front plane, and the points where edges cross that plane.
  for (int i = 0; i < 8; ++i) {
    if (!(corners[i].z >= 0)) continue;
    include(corners[i]);
    for (const int other : {i ^ 1, i ^ 2, i ^ 4}) {
      if (corners[other].z < 0)
        include(glm::mix(corners[i], corners[other], corners[i].z / (corners[i].z - corners[other].z)));
    }
  }
  const auto clamped = [&](glm::dvec2 pixel) {
    return glm::ivec2(glm::clamp(pixel, glm::dvec2(0), glm::dvec2(size)));
  };
  return {clamped(low - margin), clamped(high + margin + 1.0)};
}

}  // namespace tandem::engine
