#pragma once

// The overlay's widgets. They show text literally, so "%" and "##" have no special meaning in it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>

#include "overlay/theme.hpp"

namespace tandem::engine::widgets {

void text(std::string_view words, std::uint32_t color = palette::text);
void paragraph(std::string_view words, std::uint32_t color = palette::text);
/// Shows a tooltip while the mouse is over the previous item.
void tooltip(std::string_view words);
/// Starts a row with this label, and makes the next item fill the rest of it.
void row(std::string_view label);
bool button(std::string_view label, float width = 0.0f);
/// Draws a drop-down list in the rest of the row. Returns whether `index` changed.
bool choice(std::span<const std::string> choices, int& index);

struct Swatch {
  std::uint32_t color = 0;
  std::string_view name;
  std::string value;
};
/// Draws a legend of coloured squares with names and values, in two columns.
void swatches(std::span<const Swatch> entries);

/// A dark box, as wide as the window, to draw bars in. Its coordinates run from (0, 0) at the bottom left to
/// (1, 1).
class Chart {
 public:
  Chart(const char* id, float height_in_lines);

  void fill(glm::vec2 from, glm::vec2 to, std::uint32_t color) const;
  /// Draws text in the top left corner.
  void caption(std::string_view words) const;
  /// The width and height of one pixel, in the chart's coordinates.
  glm::vec2 pixel() const { return 1.0f / size_; }
  /// Which of `columns` equal columns the mouse is over.
  std::optional<std::size_t> hovered_column(std::size_t columns) const;
  bool clicked() const { return clicked_; }

 private:
  glm::vec2 corner_;
  glm::vec2 size_;
  bool hovered_;
  bool clicked_;
};

}  // namespace tandem::engine::widgets
