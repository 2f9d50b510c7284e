#include "app/viewports.hpp"

#include <algorithm>
#include <utility>

#include <glm/common.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "app/camera_control.hpp"

namespace tandem::engine {

std::optional<std::string> Viewports::name_at(glm::vec2 pixel) const {
  std::optional<std::string> topmost;
  for (const ViewportState* viewport : order_) {
    const glm::vec2 inside = (pixel - glm::vec2(viewport->rect.corner)) / glm::vec2(viewport->rect.size);
    if (glm::floor(inside) == glm::vec2(0.0f)) topmost = viewport->name;
  }
  return topmost;
}

ViewportState& Viewports::begin_frame(PixelRect region, const InputState& input, bool overlay_has_mouse) {
  // The layout is that of the frame before, which is the one that the user pointed at.
  if (!was_dragging_) {
    drag_claimed_ = false;
    pointer_owner_.reset();
    if (input.inside && !overlay_has_mouse)
      pointer_owner_ = name_at(input.dragging() ? input.press_position : input.position);
  }
  was_dragging_ = input.dragging();
  wheel_claimed_ = false;
  input_ = &input;
  order_.clear();
  return open({}, region);
}

ViewportState& Viewports::open(const ViewportOptions& options, PixelRect region) {
  const Area& area = options.area;
  if (!is_within_whole(area)) {
    throw make_error(
        ErrorCode::invalid_argument, options.name,
        "the viewport '{}' does not lie within the window. Its area is in fractions from 0 to 1.",
        options.name);
  }
  ViewportState& viewport = by_name_[options.name];
  if (std::ranges::find(order_, &viewport) != order_.end()) {
    throw make_error(ErrorCode::invalid_argument, options.name,
                     "this frame already has a viewport called '{}'. Give each a name of its own.",
                     options.name);
  }
  const glm::ivec2 low =
      glm::min(glm::ivec2(glm::round(glm::vec2(area.x, area.y) * glm::vec2(region.size))), region.size - 1);
  const glm::ivec2 high(
      glm::round(glm::vec2(area.x + area.width, area.y + area.height) * glm::vec2(region.size)));
  viewport.name = options.name;
  viewport.camera = options.camera.value_or(options.name);
  viewport.rect = {region.corner + low, glm::max(glm::min(high, region.size) - low, 1)};
  order_.push_back(&viewport);
  return viewport;
}

void Viewports::drop_unused() {
  std::erase_if(by_name_,
                [&](auto& entry) { return std::ranges::find(order_, &entry.second) == order_.end(); });
  for (ViewportState* viewport : order_) viewport->drop_unused_memory();
}

void Viewports::end_frame() {
  for (ViewportState* viewport : order_) viewport->end_frame();
}

Pointer Viewports::pointer(const ViewportState& viewport, const Camera& camera) const {
  if (pointer_owner_ != viewport.name) return {};
  const Projection projection(camera, viewport.rect.size);
  const glm::vec2 pixel = input_->position - glm::vec2(viewport.rect.corner);
  return {.active = true,
          .pixel = pixel,
          .motion = input_->motion,
          .scroll = input_->scroll,
          .left = input_->buttons[0],
          .right = input_->buttons[1],
          .middle = input_->buttons[2],
          .ray = projection.ray(pixel),
          .position = point_at_target_depth(camera, viewport.rect.size, pixel),
          .clicked = input_->clicked,
          .double_clicked = input_->double_clicked,
          .press_pixel = input_->press_position - glm::vec2(viewport.rect.corner)};
}

bool Viewports::claim_drag(const ViewportState& viewport) {
  return pointer_owner_ == viewport.name && input_->dragging() && !std::exchange(drag_claimed_, true);
}

}  // namespace tandem::engine
