#pragma once

// The widgets that only the overlay uses. They too show text as it is given.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>

#include <tandem/engine/widgets.hpp>

#include "overlay/theme.hpp"

namespace tandem::widgets {

/// Draws text at the right of a table's cell, in the next column.
void number_cell(std::string_view words);

/// Whether the mouse has rested on the previous item. It spares the cost of making a tooltip's text.
bool wants_tooltip();
/// Shows text beside the mouse at once.
void readout(std::string_view words);

struct Swatch {
  std::uint32_t color = 0;
  std::string_view name;
  std::string value;
  std::string_view help;
};
/// Draws a legend of coloured squares with names and values, in two columns.
void swatches(std::span<const Swatch> entries);

struct Column {
  const char* title;
  std::string_view help;
  /// In heights of the font. With 0, the column takes what the others leave.
  float width = 0.0f;
  /// Whether the first click sorts it from the greatest down.
  bool descends = false;
};
struct Sorting {
  std::size_t column = 0;
  bool descending = true;

  bool operator==(const Sorting&) const = default;
};
/// Sets up the columns of a sortable table that has just begun, draws their headings, and returns the user's
/// order. That is by the column `first_sorted` until a heading is clicked.
Sorting headings(std::span<const Column> columns, std::size_t first_sorted);

/// Begins a window in the picture's bottom right corner, below its middle. `size` is in heights of the font,
/// and is cut to fit. `ImGui::End` must follow in any case.
bool begin_side_window(const std::string& title, bool& open, glm::vec2 size);

/// A dark box, as wide as the window, to draw bars in. Its coordinates run from (0, 0) at the bottom left to
/// (1, 1).
class Chart {
 public:
  Chart(const char* id, float height_in_lines);

  void fill(glm::vec2 from, glm::vec2 to, std::uint32_t color) const;
  /// Draws an upright line over the whole height.
  void mark(float x, std::uint32_t color) const;
  /// Draws text in the top left corner.
  void caption(std::string_view words) const;
  /// Draws text in the two bottom corners.
  void label_ends(std::string_view left, std::string_view right) const;
  /// The width and height of one pixel, in the chart's coordinates.
  glm::vec2 pixel() const { return 1.0f / size_; }
  /// Which of `columns` equal columns the mouse is over.
  std::optional<std::size_t> hovered_column(std::size_t columns) const;
  bool clicked() const { return clicked_; }
  /// False while it is scrolled out of sight.
  bool is_visible() const { return is_visible_; }

 private:
  glm::vec2 corner_;
  glm::vec2 size_;
  bool hovered_;
  bool clicked_;
  bool is_visible_;
};

}  // namespace tandem::widgets
