#include <algorithm>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>

#include "scene/canvas.hpp"
#include "scene/view.hpp"
#include "util/axis_ticks.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

/// The greatest of 1, 2 or 5 times a power of ten that is at most `limit`.
double round_length_within(double limit) {
  const double power = std::pow(10.0, std::floor(std::log10(limit)));
  return power * (limit >= 5.0 * power ? 5.0 : limit >= 2.0 * power ? 2.0 : 1.0);
}

class ScaleBarView : public View {
 public:
  explicit ScaleBarView(ScaleBar view) : view_(std::move(view)) {}

  void add_items(const ViewContext& context, Items& items) override {
    items.annotations.push_back(
        {.draw = [this, &context](Canvas& canvas) { add_to(canvas, context.scene); }, .needs_room = true});
  }

 private:
  void add_to(Canvas& canvas, const SceneSpace& scene) const {
    const double per_pixel = scene.pixel_size_at_target() * view_.per_world_unit;
    const float roomy = std::min(0.25f * std::min(canvas.size().x, canvas.size().y), 160.0f * canvas.scale());
    const double length = view_.length.value_or(round_length_within(roomy * per_pixel));
    if (!(length / per_pixel < canvas.size().x)) return;
    const float pixels = std::round(static_cast<float>(length / per_pixel));
    const std::string text =
        typeset_number(fmt::format("{:g}", length)) + (view_.unit.empty() ? "" : " " + view_.unit);
    const Color color = view_.color.value_or(canvas.ink());
    const float padding = 5.0f * canvas.scale();
    const float thickness = std::round(4.0f * canvas.scale());
    const glm::vec2 size =
        glm::max(canvas.measure(text), {pixels, 0.0f}) + glm::vec2(0.0f, thickness) + 2.0f * padding;
    const auto draw = [=, side = side_of(view_.corner)](Canvas& on, ScreenRect place) {
      const ScreenRect rect = place.cut(side, size.x);
      on.panel_for(color, rect.min, rect.max);
      on.text(text, {rect.middle().x, rect.min.y + 0.5f * padding}, {0.5f, 0.0f}, color);
      const glm::vec2 start =
          glm::round(glm::vec2(rect.middle().x - pixels / 2.0f, rect.max.y - padding - thickness));
      on.fill({start, start + glm::vec2(pixels, thickness)}, color);
    };
    // It claims the most that an automatic length needs, so that its place does not depend on the zoom.
    const float width = view_.length ? size.x : std::max(size.x, roomy + 2.0f * padding);
    canvas.late().in_corners.push_back({view_.corner, {width, size.y}, draw});
  }

  ScaleBar view_;
};

}  // namespace

std::shared_ptr<View> make_view(const ScaleBar& view) {
  for (const auto& [field, value] :
       {std::pair("per_world_unit", view.per_world_unit), std::pair("length", view.length.value_or(1.0))}) {
    if (!(value > 0.0) || !std::isfinite(value))
      throw make_error(ErrorCode::invalid_argument, "ScaleBar", "ScaleBar::{} is {}. It must be positive.",
                       field, value);
  }
  return std::make_shared<ScaleBarView>(view);
}

}  // namespace tandem::engine
