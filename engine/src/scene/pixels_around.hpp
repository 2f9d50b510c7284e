#pragma once

#include <optional>

#include <glm/common.hpp>

#include <tandem/engine/scene_space.hpp>

#include "util/screen_rect.hpp"

namespace tandem::engine {

/// The rectangle around a box of the world, unless a corner of it is beyond the near or the far plane.
inline std::optional<ScreenRect> pixels_around(const SceneSpace& scene, const Bounds& box) {
  std::optional<ScreenRect> around;
  for (int i = 0; i < 8; ++i) {
    const std::optional<glm::vec3> pixel = scene.projection.project(
        scene.from_world(glm::mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4))));
    if (!pixel) return std::nullopt;
    const ScreenRect point{*pixel, *pixel};
    around = around.value_or(point).with(point);
  }
  return around;
}

}  // namespace tandem::engine
