#pragma once

#include "gpu/imgui_painter.hpp"

namespace tandem::engine {

class Window;

/// The Dear ImGui context of the overlay and of the program's own widgets. It is current while it lives.
class OverlayContext {
 public:
  /// Without a window it gets no input.
  OverlayContext(Bridge& bridge, Toolkit& toolkit, Window* window);
  ~OverlayContext();

  void begin_frame(glm::ivec2 size, float scale);
  static void end_frame();
  const ImguiPainter& imgui() const { return imgui_; }
  /// Draws into the bound framebuffer, after `end_frame`. `corner` is the viewport's lower left.
  void draw(glm::ivec2 corner = {0, 0}) { imgui_.draw(corner); }

 private:
  Window* window_;
  ImguiPainter imgui_;
  ImguiPainter::Current current_;
};

}  // namespace tandem::engine
