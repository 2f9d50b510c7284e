#include "views/common/numbered_edge.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace tandem::engine {
namespace {

// These are in pixels at a scale of 1.
constexpr float edge_tick_length = 4.0f;
constexpr float edge_number_gap = 7.0f;
constexpr float edge_title_gap = 5.0f;

/// A title as it is shown beside an edge.
struct EdgeTitle {
  EdgeTitle(const Canvas& canvas, const NumberedEdge& edge)
      : text(canvas.wrapped(edge.title, std::max(glm::distance(edge.pixel_at(0.0f), edge.pixel_at(1.0f)),
                                                 200.0f * canvas.scale()))),
        is_upright(std::abs(edge.outward.x) > 0.9f && canvas.is_better_upright(text)),
        size(text.empty() ? glm::vec2(0.0f) : canvas.measure(text)) {
    if (is_upright) size = {size.y, size.x};
  }

  std::string text;
  bool is_upright;
  glm::vec2 size;
};

}  // namespace

float NumberedEdge::reach(const Canvas& canvas) const {
  float numbers = 0.0f;
  for (const Tick& tick : ticks) {
    if (!tick.text.empty())
      numbers = std::max(numbers, glm::dot(canvas.measure(tick.text), glm::abs(outward)));
  }
  return (edge_number_gap + edge_title_gap) * canvas.scale() + numbers +
         glm::dot(EdgeTitle(canvas, *this).size, glm::abs(outward));
}

void NumberedEdge::draw(Canvas& canvas, std::vector<ScreenRect>& taken, bool keeps_to_canvas) const {
  const float unit = canvas.scale();
  // The rectangle of a text whose side nearest to the edge is at `point`.
  const auto beyond = [&](glm::vec2 point, glm::vec2 size) {
    const glm::vec2 middle = point + outward * glm::dot(size, glm::abs(outward)) / 2.0f;
    return ScreenRect{middle - size / 2.0f, middle + size / 2.0f};
  };
  for (const Tick& tick : ticks) {
    const glm::vec2 at = pixel_at(std::clamp(tick.share, 0.0f, 1.0f));
    canvas.line(at, at + (tick.text.empty() ? 0.5f : 1.0f) * edge_tick_length * unit * outward, canvas.ink());
    const ScreenRect rect = beyond(at + edge_number_gap * unit * outward, canvas.measure(tick.text));
    const auto touches = [&](const ScreenRect& other) {
      return other.overlaps(rect.grown({unit, -2.0f * unit}));
    };
    const bool is_cut_off = keeps_to_canvas && !ScreenRect{{}, canvas.size()}.contains(rect);
    if (tick.text.empty() || is_cut_off || std::ranges::any_of(taken, touches)) continue;
    canvas.text(tick.text, rect.middle(), {0.5f, 0.5f}, canvas.ink());
    taken.push_back(rect);
  }
  const EdgeTitle shown(canvas, *this);
  const float distance = reach(canvas) - glm::dot(shown.size, glm::abs(outward));
  const ScreenRect rect = beyond((pixel_at(0.0f) + pixel_at(1.0f)) / 2.0f + distance * outward, shown.size);
  if (shown.is_upright) {
    canvas.upright_text(shown.text, rect.middle(), canvas.ink());
  } else {
    canvas.text(shown.text, rect.middle(), {0.5f, 0.5f}, canvas.ink());
  }
  taken.push_back(rect);
}

}  // namespace tandem::engine
