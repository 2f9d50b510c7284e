#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tandem/engine/color.hpp>

namespace tandem::engine {

/// What is the same for all of a frame's views.
struct FrameSetup {
  /// The picture's size in pixels.
  glm::ivec2 size{1};
  /// How many pixels make one point of text or line width.
  float scale = 1.0f;
  double time = 0.0;
  Color background;
  /// ViewContext describes these two.
  bool exact = false;
  bool may_be_saved = false;
  /// Whether readouts and measurements may be those of an earlier frame, rather than wait for the device.
  bool may_be_late = false;
  /// How many pixels at the picture's left an overlay will hide. Annotations keep clear of them.
  float covered_width = 0.0f;

  /// The background as premultiplied linear light. A window cannot be transparent, so only a picture that may
  /// be saved is.
  glm::vec4 background_light() const {
    return glm::vec4(glm::vec3(background.linear()), 1.0f) *
           (exact || may_be_saved ? background.alpha : 1.0f);
  }
};

}  // namespace tandem::engine
