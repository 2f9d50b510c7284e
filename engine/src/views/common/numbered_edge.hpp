#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scene/canvas.hpp"
#include "util/ticks.hpp"

namespace tandem::engine {

/// An edge of the box of Axes, with the ticks, numbers and title that lie beside it.
struct NumberedEdge {
  /// How far those reach out from the edge.
  float reach(const Canvas& canvas) const;
  /// Draws them, and adds the rectangles of the texts to `taken`. A number that would overlap one that is
  /// already there is left out. So is one that the canvas would cut off, if `keeps_to_canvas`.
  void draw(Canvas& canvas, std::vector<ScreenRect>& taken, bool keeps_to_canvas) const;

  /// The pixel that lies a share of the way along the edge.
  std::function<glm::vec2(float)> pixel_at;
  /// The unit vector that leads away from the box.
  glm::vec2 outward{0.0f};
  std::vector<Tick> ticks;
  std::string title;
};

}  // namespace tandem::engine
