#include "util/screen_rect.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace tandem::engine {

ScreenRect ScreenRect::part(const Area& fractions) const {
  const glm::vec2 start(fractions.x, fractions.y);
  return {glm::round(min + start * size()),
          glm::round(min + (start + glm::vec2(fractions.width, fractions.height)) * size())};
}

ScreenRect ScreenRect::cut(Edge edge, float depth) {
  const int axis = axis_across(edge);
  depth = std::min(depth, size()[axis]);
  ScreenRect strip = *this;
  if (is_far_edge(edge)) {
    strip.min[axis] = max[axis] -= depth;
  } else {
    strip.max[axis] = min[axis] += depth;
  }
  return strip;
}

std::vector<ScreenRect> free_parts(const ScreenRect& whole, std::span<const ScreenRect> obstacles) {
  std::vector<ScreenRect> parts{whole};
  for (const ScreenRect& obstacle : obstacles) {
    std::vector<ScreenRect> pieces;
    for (const ScreenRect& part : std::exchange(parts, {})) {
      if (part.overlaps(obstacle)) {
        pieces.insert(pieces.end(), {{part.min, {part.max.x, obstacle.min.y}},
                                     {part.min, {obstacle.min.x, part.max.y}},
                                     {{part.min.x, obstacle.max.y}, part.max},
                                     {{obstacle.max.x, part.min.y}, part.max}});
      } else {
        pieces.push_back(part);
      }
    }
    std::ranges::stable_sort(pieces, std::greater(), &ScreenRect::area);
    for (const ScreenRect& piece : pieces) {
      const auto holds_it = [&](const ScreenRect& larger) { return larger.contains(piece); };
      if (!piece.is_empty() && std::ranges::none_of(parts, holds_it)) parts.push_back(piece);
    }
  }
  return parts;
}

bool is_within_whole(const Area& area) {
  return area.x >= 0.0f && area.y >= 0.0f && area.width > 0.0f && area.height > 0.0f &&
         area.x + area.width <= 1.001f && area.y + area.height <= 1.001f;
}

}  // namespace tandem::engine
