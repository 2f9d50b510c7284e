#include "app/overlay_context.hpp"

#include <imgui.h>

#include "overlay/overlay.hpp"
#include "overlay/theme.hpp"

namespace tandem::engine {

OverlayContext::OverlayContext(Bridge& bridge, Toolkit& toolkit, Window* window, const RemoteDisplay* remote)
    : bridge_(bridge),
      toolkit_(toolkit),
      imgui_(bridge, toolkit, "overlay"),
      current_(imgui_),
      remote_(remote) {
  if (window != nullptr) input_.emplace(*window);
}

void OverlayContext::begin_frame(glm::ivec2 size, float picture_scale) {
  scale_ = input_ || remote_ != nullptr ? Overlay::fitted_scale(picture_scale, size) : picture_scale;
  if (imgui_.set_scale(scale_)) apply_theme(scale_);
  if (input_) input_->begin_frame();
  if (remote_ != nullptr) remote_->tell_widgets();
  imgui_.begin_frame(size);

  if (scale_ == picture_scale) return layout_.reset();
  if (!layout_) layout_.emplace(bridge_, toolkit_, "layout");
  const ImguiPainter::Current current(*layout_);
  layout_->set_scale(picture_scale);
  layout_->begin_frame(size);
}

void OverlayContext::end_frame() {
  ImGui::Render();
  if (!layout_) return;
  const ImguiPainter::Current current(*layout_);
  ImGui::EndFrame();
}

}  // namespace tandem::engine
