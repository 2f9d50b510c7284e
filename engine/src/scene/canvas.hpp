#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include <tandem/engine/color.hpp>
#include <tandem/engine/frame.hpp>

#include "scene/color_bar.hpp"
#include "util/screen_rect.hpp"

struct ImDrawList;

namespace tandem::engine {

class Canvas;

/// A rectangle in pixels from the picture's top left corner.
struct PixelRect {
  glm::ivec2 corner{0};
  glm::ivec2 size{1};

  std::size_t area() const { return static_cast<std::size_t>(size.x) * size.y; }
  ScreenRect on_screen() const { return {corner, corner + size}; }
};

/// What all the canvases of a picture have in common.
struct CanvasStyle {
  Color background;
  float scale = 1.0f;
};

/// What Axes have taken up of their viewport.
struct AxesExtent {
  /// The rectangle around the box, and the one that also holds the numbers and titles.
  ScreenRect box;
  ScreenRect with_text;
  /// Whether the box is itself a rectangle, which bars and titles can line up with.
  bool is_flat = false;
};

/// A line of corner text, and its rectangle in fractions of the viewport.
struct DrawnLine {
  std::string text;
  ScreenRect place;
};

/// What a viewport's annotations leave to be drawn once the whole picture has been laid out.
struct LateAnnotations {
  /// Draws within one of `rooms`, the rectangles that bars and plots leave free. There are none while a
  /// camera is being aimed.
  using DrawAxes = std::function<std::optional<AxesExtent>(Canvas&, std::span<const ScreenRect> rooms)>;
  struct InCorner {
    Corner corner = Corner::bottom_left;
    glm::vec2 size{0.0f};
    std::function<void(Canvas&, const ScreenRect&)> draw;
  };

  std::vector<LegendEntry> corner_text;
  std::vector<ColorBar> bars;
  std::vector<DrawAxes> axes;
  std::vector<InCorner> in_corners;
};

/// Draws one viewport's annotations, in pixels from its top left corner. Text is drawn as it is given, in
/// the first font of the current Dear ImGui context.
class Canvas {
 public:
  /// Without a `list`, it draws nothing and only measures.
  Canvas(ImDrawList* list, PixelRect rect, const CanvasStyle& style);
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  /// Adds a bar, unless it has no label. Bars that differ only in their extent become one.
  void color_bar(const ColorBar& bar);
  LateAnnotations& late() { return late_; }
  /// Adds a line to those in the top left corner.
  void corner_text(const LegendEntry& entry) { late_.corner_text.push_back(entry); }
  /// Draws such lines near `corner`, and returns the rectangle that they take up. It adds each to `drawn`.
  ScreenRect text_lines(std::span<const LegendEntry> entries, glm::vec2 corner,
                        std::vector<DrawnLine>* drawn = nullptr);

  /// `anchor` is the point of the text, from (0, 0) at its top left to (1, 1), that goes at `position`. It
  /// also aligns the lines of the text with each other.
  void text(std::string_view text, glm::vec2 position, glm::vec2 anchor, Color color);
  /// Text that reads from the bottom to the top.
  void upright_text(std::string_view text, glm::vec2 middle, Color color);
  /// A thin line. One that runs along the pixels covers whole ones.
  void line(glm::vec2 from, glm::vec2 to, Color color);
  void outline(const ScreenRect& rect, Color color);
  /// A smooth line that is `width` pixels wide.
  void stroke(glm::vec2 from, glm::vec2 to, float width, Color color);
  void fill(const ScreenRect& rect, Color color);
  void triangle(glm::vec2 a, glm::vec2 b, glm::vec2 c, Color color);
  void disc(glm::vec2 middle, float radius, Color color);
  /// A patch of translucent background that keeps what is drawn on it legible.
  void panel(glm::vec2 min, glm::vec2 max);
  /// A patch for text in `color`. It has the opposite shade if that colour would be hard to read on the
  /// background.
  void panel_for(Color color, glm::vec2 min, glm::vec2 max);
  /// Calls `draw`, and cuts off what it draws outside `rect`.
  void clipped(const ScreenRect& rect, const std::function<void()>& draw);

  glm::vec2 measure(std::string_view text) const;
  /// Breaks a text at spaces, into lines that are at most `width` wide if its words allow.
  std::string wrapped(std::string text, float width) const;
  /// Whether a title beside an upright axis takes less room when it is upright too.
  bool is_better_upright(std::string_view title) const { return measure(title).x > 1.5f * line_height(); }
  float line_height() const;
  glm::vec2 size() const { return size_; }
  float scale() const { return style_.scale; }
  /// A colour that stands out from the background.
  Color ink(float opacity = 1.0f) const;
  bool is_dark() const;

 private:
  void add_text(std::string_view text, glm::vec2 corner, float alignment, Color color);

  ImDrawList* list_;
  glm::vec2 corner_;
  glm::vec2 size_;
  CanvasStyle style_;
  LateAnnotations late_;
};

/// The colour for text: pale on a dark background, and dark on a pale one.
Color ink_on(Color background);

}  // namespace tandem::engine
