#include <algorithm>
#include <array>
#include <cmath>

#include <glm/geometric.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "scene/canvas.hpp"
#include "scene/view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class TriadView : public View {
 public:
  explicit TriadView(Triad view) : view_(std::move(view)) {}

  void add_items(const ViewContext& context, Items& items) override {
    const auto add = [this, &context](Canvas& canvas) {
      // The size holds the arrows and their texts in any direction, so that the triad stays put as it turns.
      const glm::vec2 text =
          glm::max(glm::max(canvas.measure(view_.x), canvas.measure(view_.y)), canvas.measure(view_.z));
      canvas.late().in_corners.push_back({view_.corner,
                                          2.0f * ((view_.length + 2.0f) * canvas.scale() + text),
                                          [this, &context](Canvas& on, const ScreenRect& rect) {
                                            draw(context.projection, on, rect.middle());
                                          }});
    };
    items.annotations.push_back({.draw = add, .needs_room = true});
  }

 private:
  void draw(const Projection& projection, Canvas& canvas, glm::vec2 middle) const {
    constexpr std::array<std::uint32_t, 3> on_dark{0xF0605A, 0x5CC86A, 0x5C9CF5};
    constexpr std::array<std::uint32_t, 3> on_pale{0xC8281E, 0x1E8A35, 0x1F5FCC};
    const std::array texts{&view_.x, &view_.y, &view_.z};
    const float unit = canvas.scale();
    std::array far_to_near{0, 1, 2};
    std::ranges::stable_sort(far_to_near, {}, [&](int axis) { return projection.view[axis].z; });
    for (const int axis : far_to_near) {
      const Color color = Color::hex((canvas.is_dark() ? on_dark : on_pale).at(axis));
      const glm::vec2 arrow =
          glm::vec2(projection.view[axis].x, -projection.view[axis].y) * view_.length * unit;
      const float length = glm::length(arrow);
      const float head = std::min(9.0f * unit, 0.5f * length);
      // An arrow that points along the line of sight is a dot, with its text where no other arrow is.
      const bool is_end_on = length < 0.1f * view_.length * unit;
      glm::vec2 along = is_end_on ? glm::vec2(0.0f) : arrow / length;
      if (is_end_on) {
        for (int other = 0; other < 3; ++other)
          along -= glm::vec2(projection.view[other].x, -projection.view[other].y);
        along = glm::normalize(along);
        canvas.disc(middle, 3.0f * unit, color);
      } else {
        const glm::vec2 neck = middle + arrow - head * along;
        const glm::vec2 aside = 3.5f * unit * glm::vec2(-along.y, along.x);
        canvas.stroke(middle, neck + unit * along, 2.0f * unit, color);
        canvas.triangle(neck + aside, neck - aside, middle + arrow, color);
      }
      const float gap = (is_end_on ? 4.0f : 2.0f) * unit;
      canvas.text(*texts.at(axis), middle + arrow + gap * along,
                  0.5f - 0.5f * glm::clamp(1.4f * along, -1.0f, 1.0f), color);
    }
  }

  Triad view_;
};

}  // namespace

std::shared_ptr<View> make_view(const Triad& view) {
  if (!(view.length > 0.0f) || !std::isfinite(view.length))
    throw make_error(ErrorCode::invalid_argument, "Triad", "Triad::length is {}. It must be positive.",
                     view.length);
  return std::make_shared<TriadView>(view);
}

}  // namespace tandem::engine
