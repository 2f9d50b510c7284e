#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include <tandem/engine/color.hpp>
#include <tandem/engine/frame.hpp>

#include "scene/color_bar.hpp"

struct ImDrawList;

namespace tandem::engine {

/// A rectangle in pixels from the picture's top left corner.
struct PixelRect {
  glm::ivec2 corner{0};
  glm::ivec2 size{1};

  std::size_t area() const { return static_cast<std::size_t>(size.x) * size.y; }
};

/// Draws one viewport's annotations, in pixels from its top left corner. Text is drawn as it is given, in
/// the font of the current Dear ImGui context.
class Canvas {
 public:
  /// `covered_width` is how much of the picture's left side the overlay hides.
  Canvas(ImDrawList& list, PixelRect rect, Color background, float scale, float covered_width);
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  /// Adds a bar, unless it has no label. Bars that differ only in their extent become one.
  void color_bar(const ColorBar& bar);
  /// Draws the bars that were added, side by side at the right edge.
  void draw_color_bars();
  /// The rectangles that the bars cover, in pixels of the whole picture.
  const std::vector<PixelRect>& bar_panels() const { return bar_panels_; }
  /// Adds a line to those in the top left corner.
  void corner_text(const LegendEntry& entry);

  /// `anchor` is the point of the text, from (0, 0) at its top left to (1, 1), that goes at `position`.
  void text(std::string_view text, glm::vec2 position, glm::vec2 anchor, Color color);
  void line(glm::vec2 from, glm::vec2 to, Color color);
  void polyline(const std::vector<glm::vec2>& points, Color color);
  /// A patch of translucent background that keeps what is drawn on it legible.
  void panel(glm::vec2 min, glm::vec2 max);
  /// A patch for text in `color`. It has the opposite shade if that colour would be hard to read on the
  /// background.
  void panel_for(Color color, glm::vec2 min, glm::vec2 max);

  glm::vec2 measure(std::string_view text) const;
  glm::vec2 size() const { return size_; }
  /// The left edge of what the overlay leaves in sight.
  float left() const { return left_; }
  float scale() const { return scale_; }
  /// A colour that stands out from the background.
  Color ink(float opacity = 1.0f) const;

 private:
  /// Returns where the next bar's right edge goes.
  float draw_color_bar(const ColorBar& bar, float right);

  ImDrawList& list_;
  glm::vec2 corner_;
  glm::vec2 size_;
  Color background_;
  float scale_;
  float left_;
  float text_top_;
  std::vector<ColorBar> bars_;
  std::vector<PixelRect> bar_panels_;
};

/// The colour for text: pale on a dark background, and dark on a pale one.
Color ink_on(Color background);

}  // namespace tandem::engine
