#pragma once

#include <glm/common.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include <tandem/engine/camera.hpp>

namespace tandem::engine {

/// The matrix whose results, divided by w, are pixels from the bottom left corner, and depth.
glm::dmat4 window_matrix(const Projection& projection);

/// The pixels from `min` up to, but not including, `max`.
struct ScreenBox {
  glm::ivec2 min{0};
  glm::ivec2 max{0};

  bool empty() const { return max.x <= min.x || max.y <= min.y; }
};

/// The box around both.
inline ScreenBox united(ScreenBox a, ScreenBox b) { return {glm::min(a.min, b.min), glm::max(a.max, b.max)}; }

/// The pixels of a viewport of `size` that a box may cover, with `margin` pixels added around them.
ScreenBox screen_box(const glm::dmat4& to_window, glm::dvec3 min, glm::dvec3 max, glm::ivec2 size,
                     double margin);

}  // namespace tandem::engine
