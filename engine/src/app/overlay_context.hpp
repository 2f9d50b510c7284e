#pragma once

#include <optional>

#include "app/remote_display.hpp"
#include "app/widget_input.hpp"
#include "gpu/imgui_painter.hpp"

namespace tandem::engine {

/// The Dear ImGui context of the overlay and of the program's own widgets. It is current while it lives.
class OverlayContext {
 public:
  /// It gets its input from `window` or `remote`, which may both be null.
  OverlayContext(Bridge& bridge, Toolkit& toolkit, Window* window, const RemoteDisplay* remote);

  /// In a window, the widgets get a smaller scale than the picture's if they would crowd it.
  void begin_frame(glm::ivec2 size, float picture_scale);
  void end_frame();
  /// The scale of the widgets.
  float scale() const { return scale_; }
  const ImguiPainter& imgui() const { return imgui_; }
  /// A context whose font has the picture's scale, for measuring annotations.
  const ImguiPainter& text() const { return layout_ ? *layout_ : imgui_; }
  /// Draws into the bound framebuffer, after `end_frame`. `corner` is the viewport's lower left.
  void draw(glm::ivec2 corner = {0, 0}) { imgui_.draw(corner); }

 private:
  Bridge& bridge_;
  Toolkit& toolkit_;
  ImguiPainter imgui_;
  ImguiPainter::Current current_;
  std::optional<WidgetInput> input_;
  const RemoteDisplay* remote_;
  /// It exists only while the two scales differ.
  std::optional<ImguiPainter> layout_;
  float scale_ = 1.0f;
};

}  // namespace tandem::engine
