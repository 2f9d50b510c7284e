#pragma once

// Helpers for the tests of figures.

#include <optional>

#include <support/studio.hpp>

#include "util/screen_rect.hpp"

namespace tandem::test {

/// The rectangle around the pixels of which `holds` is true. It is empty if there are none.
template <class Predicate>
engine::ScreenRect extent_where(const Picture& picture, const Predicate& holds) {
  std::optional<engine::ScreenRect> extent;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (!holds(picture.at(x, y))) continue;
      const engine::ScreenRect pixel{{x, y}, {x + 1, y + 1}};
      extent = extent.value_or(pixel).with(pixel);
    }
  }
  return extent.value_or(engine::ScreenRect{});
}

inline engine::ScreenRect extent_of(const Picture& picture, Color color) {
  return extent_where(
      picture, [wanted = std::bit_cast<Pixel>(color.packed())](Pixel pixel) { return pixel == wanted; });
}

inline std::ptrdiff_t count_exactly(const Picture& picture, Color color) {
  return std::ranges::count(picture.pixels, std::bit_cast<Pixel>(color.packed()));
}

/// How many pixels of the outermost two rows and columns are not black, as they are where something is cut
/// off.
inline int count_lit_at_border(const Picture& picture) {
  const glm::ivec2 size(picture.width, picture.height);
  return count_lit(picture, {0, 0}, {size.x, 2}) + count_lit(picture, {0, size.y - 2}, {size.x, 2}) +
         count_lit(picture, {0, 0}, {2, size.y}) + count_lit(picture, {size.x - 2, 0}, {2, size.y});
}

/// A Field of 40 by 40 cells in one colour. With a `label`, its bar runs from that colour to blue.
inline Field plain_field(App& app, Color color, const std::string& label = {}, ValueRange range = {0, 1}) {
  const SharedBuffer<double> values = app.shared_buffer<double>("plain", 1600);
  values.fill(range.min);
  return {.values = values, .size = {40, 40}, .map = Colormap{color, blue}, .range = range, .label = label};
}

}  // namespace tandem::test
