#pragma once

#include <span>
#include <vector>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <tandem/engine/layout.hpp>

namespace tandem::engine {

/// The axis that leads away from an edge: 0 for x, and 1 for y.
inline int axis_across(Edge edge) { return edge == Edge::left || edge == Edge::right ? 0 : 1; }

/// Whether an edge has the greater coordinate of the two across from each other.
inline bool is_far_edge(Edge edge) { return edge == Edge::right || edge == Edge::bottom; }

/// The left or the right edge, whichever a corner lies on.
inline Edge side_of(Corner corner) {
  return corner == Corner::top_left || corner == Corner::bottom_left ? Edge::left : Edge::right;
}

/// A rectangle in pixels, with y pointing down.
struct ScreenRect {
  glm::vec2 size() const { return max - min; }
  glm::vec2 middle() const { return (min + max) / 2.0f; }
  bool is_empty() const {
    const bool has_area = min.x < max.x && min.y < max.y;
    return !has_area;
  }
  float area() const { return is_empty() ? 0.0f : size().x * size().y; }

  ScreenRect grown(glm::vec2 margin) const { return {min - margin, max + margin}; }
  ScreenRect moved(glm::vec2 offset) const { return {min + offset, max + offset}; }
  ScreenRect within(const ScreenRect& other) const {
    return {glm::max(min, other.min), glm::min(max, other.max)};
  }
  /// The rectangle around both.
  ScreenRect with(const ScreenRect& other) const {
    return {glm::min(min, other.min), glm::max(max, other.max)};
  }
  ScreenRect part(const Area& fractions) const;
  bool overlaps(const ScreenRect& other) const { return !within(other).is_empty(); }
  bool contains(const ScreenRect& other) const { return within(other) == other; }

  /// Takes a strip of at most `depth` off an edge, and returns it.
  ScreenRect cut(Edge edge, float depth);

  bool operator==(const ScreenRect&) const = default;

  glm::vec2 min{0.0f};
  glm::vec2 max{0.0f};
};

/// The rectangles within `whole` that overlap no obstacle and cannot grow, the largest first. They may
/// overlap each other.
std::vector<ScreenRect> free_parts(const ScreenRect& whole, std::span<const ScreenRect> obstacles);

/// Whether an area has a size, and lies within the whole that it is a part of.
bool is_within_whole(const Area& area);

}  // namespace tandem::engine
