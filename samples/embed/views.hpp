#pragma once

#include <tandem/engine/painter.hpp>

#include "window.hpp"

namespace embed {

/// An inset in which Tandem's own views show the particles, with a camera that the mouse turns. Only this
/// needs `tandem::engine`.
class Inset {
 public:
  explicit Inset(tandem::Bridge& bridge);

  /// Draws over the lower right of `framebuffer`, which is the window's. `scroll` is in notches of the wheel.
  void draw(const Window& window, tandem::gl::Name framebuffer, const tandem::Array& vertices, float scroll);

 private:
  tandem::Painter painter_;
};

}  // namespace embed
