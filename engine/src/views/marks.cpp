// Marker and Segment: strokes on top of the picture.

#include <algorithm>
#include <array>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>

#include "scene/canvas.hpp"
#include "scene/view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class MarkerView : public View {
 public:
  explicit MarkerView(const Marker& view) : view_(view) {}

  std::string description() const override { return "Marker"; }

  void add_items(const ViewContext& context, Items& items) override {
    items.annotations.push_back({[this, &context](Canvas& canvas) { draw(context.scene, canvas); }});
  }

 private:
  void draw(const SceneSpace& scene, Canvas& canvas) const {
    const std::optional<glm::vec3> point = scene.projection.project(scene.from_world(view_.position));
    if (!point) return;
    const auto cross = [&](float rim, Color color) {
      const glm::vec2 middle(*point);
      const glm::vec2 bar = (glm::vec2(view_.size, 1.0f) + rim) * canvas.scale();
      for (const glm::vec2 half : {bar, glm::vec2(bar.y, bar.x)})
        canvas.fill({middle - half, middle + half}, color);
    };
    // The rim keeps it visible on data of its own colour.
    const Color color = view_.color.value_or(canvas.ink());
    cross(1.0f, ink_on(color));
    cross(0.0f, color);
  }

  Marker view_;
};

/// The pixels at the ends of the part of a segment that the camera sees, if it sees any.
std::optional<std::array<glm::vec2, 2>> visible_ends(const Segment& segment, const SceneSpace& scene) {
  const auto to_clip = [&](glm::dvec3 world) {
    return glm::dmat4(scene.projection.view_projection) *
           glm::dvec4((world - scene.origin) / scene.unit, 1.0);
  };
  const glm::dvec4 from = to_clip(segment.from);
  const glm::dvec4 to = to_clip(segment.to);
  double first = 0.0;
  double last = 1.0;
  for (int plane = 0; plane < 6; ++plane) {
    const auto height = [&](const glm::dvec4& at) { return at.w + (plane < 3 ? at[plane] : -at[plane - 3]); };
    const double start = height(from);
    const double end = height(to);
    if (!std::isfinite(start + end) || (start < 0.0 && end < 0.0)) return std::nullopt;
    if (start < 0.0) first = std::max(first, start / (start - end));
    if (end < 0.0) last = std::min(last, start / (start - end));
  }
  if (first >= last) return std::nullopt;
  const auto pixel_at = [&](double share) {
    const glm::dvec4 clip = from + share * (to - from);
    return glm::vec2((glm::dvec2(clip.x, -clip.y) / (2.0 * clip.w) + 0.5) *
                     glm::dvec2(scene.projection.size));
  };
  return std::array{pixel_at(first), pixel_at(last)};
}

class SegmentView : public View {
 public:
  explicit SegmentView(const Segment& view) : view_(view) {}

  // This sorts before "Label", so that a line does not cross out its own text.
  std::string description() const override { return "Guide"; }

  void add_items(const ViewContext& context, Items& items) override {
    items.annotations.push_back({[this, &context](Canvas& canvas) {
      if (const auto ends = visible_ends(view_, context.scene))
        canvas.stroke((*ends)[0], (*ends)[1], view_.width * canvas.scale(),
                      view_.color.value_or(canvas.ink()));
    }});
  }

 private:
  Segment view_;
};

void require_positive_pixels(const char* view, const char* field, float value) {
  if (value > 0.0f && std::isfinite(value)) return;
  throw make_error(ErrorCode::invalid_argument, view, "{}::{} is {}. It must be positive.", view, field,
                   value);
}

}  // namespace

std::shared_ptr<View> make_view(const Marker& view) {
  require_positive_pixels("Marker", "size", view.size);
  return std::make_shared<MarkerView>(view);
}

std::shared_ptr<View> make_view(const Segment& view) {
  require_positive_pixels("Segment", "width", view.width);
  return std::make_shared<SegmentView>(view);
}

}  // namespace tandem::engine
