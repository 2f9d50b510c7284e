#pragma once

// Shares out the picture among titles, colour bars, plots and the data. All rectangles here are in pixels of
// the whole picture.

#include <span>
#include <string>
#include <vector>

#include "scene/canvas.hpp"
#include "scene/plot_drawing.hpp"
#include "scene/viewport_state.hpp"

namespace tandem::engine {

/// A colour bar with the arguments of `draw_bar`.
struct PlacedBar {
  ColorBar bar;
  BarLayout layout;
  ScreenRect strip;
  float middle = 0.0f;
  float length = 0.0f;
};

/// One viewport's part of the figure.
struct FigurePanel {
  const ViewportState* viewport = nullptr;
  LateAnnotations late;

  // `lay_out_figure` fills in the rest.

  /// The title, in lines that fit its strip.
  std::string title;
  ScreenRect title_strip;
  /// From the outermost to the innermost.
  std::vector<PlacedBar> bars;
  /// What the title and the strips at the edges leave.
  ScreenRect inner;
  /// The parts of `inner` that nothing covers, the largest first. There is at least one.
  std::vector<ScreenRect> rooms;
};

/// Places the panels' titles and bars, and returns a rectangle for each plot. The first panel must be the
/// frame's own. `canvas` serves to measure text, and the overlay hides `covered_width` pixels at the left.
std::vector<ScreenRect> lay_out_figure(const Canvas& canvas, std::span<FigurePanel> panels,
                                       std::span<const PlotContent> plots, float covered_width);

/// Sorts the items by size, and stacks them in the corners of `area`, clear of the `text` at its top left. An
/// item that has no room gets an empty rectangle, since a scale bar that is cut off would be wrong.
std::vector<ScreenRect> place_in_corners(std::vector<LateAnnotations::InCorner>& items,
                                         const ScreenRect& area, const ScreenRect& text, float scale);

/// Moves a panel's bars and title next to flat axes and lines them up with those, unless they would then
/// overlap one of the `obstacles`.
void line_up_with_axes(const Canvas& canvas, FigurePanel& panel, const AxesExtent& axes,
                       std::span<const ScreenRect> obstacles);

}  // namespace tandem::engine
