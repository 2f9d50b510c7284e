#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/input_state.hpp"
#include "scene/viewport_state.hpp"

namespace tandem::engine {

/// The viewports of the frame in progress, and which of them the mouse belongs to.
class Viewports {
 public:
  /// Starts with the one that fills `region`. `input` must live until `end_frame`.
  ViewportState& begin_frame(PixelRect region, const InputState& input, bool overlay_has_mouse);
  /// The viewport's area is in fractions of `region`.
  ViewportState& open(const ViewportOptions& options, PixelRect region);
  /// Frees what was kept for viewports and views that this frame lacks.
  void drop_unused();
  /// Lets go of the frame's views, and so of their buffers.
  void end_frame();

  /// Later ones cover earlier ones.
  std::span<ViewportState* const> in_order() const { return order_; }

  Pointer pointer(const ViewportState& viewport, const Camera& camera) const;
  bool claim_drag(const ViewportState& viewport);
  bool is_drag_claimed() const { return drag_claimed_; }
  void claim_wheel(const ViewportState& viewport) {
    wheel_claimed_ = wheel_claimed_ || pointer_owner_ == viewport.name;
  }
  bool is_wheel_claimed() const { return wheel_claimed_; }

 private:
  std::optional<std::string> name_at(glm::vec2 pixel) const;

  std::map<std::string, ViewportState> by_name_;
  std::vector<ViewportState*> order_;
  const InputState* input_ = nullptr;
  std::optional<std::string> pointer_owner_;
  bool was_dragging_ = false;
  bool drag_claimed_ = false;
  bool wheel_claimed_ = false;
};

}  // namespace tandem::engine
