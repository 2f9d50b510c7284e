#pragma once

#include <span>

#include "scene/plot_drawing.hpp"
#include "util/axis_ticks.hpp"

namespace tandem::engine {

/// The rectangle of a pair of axes, and the values along them.
struct PlotFrame {
  /// The pixel of a point. It is not finite for a value that has no place on its scale.
  glm::dvec2 pixel_of(double at, double value) const;

  ScreenRect rect;
  NumberLine x;
  NumberLine y;
};

/// Draws what lies within the frame of a curve, whose `style` must have a colour. The work for the GPU
/// follows the pixels that the curve crosses, and not the number of its points.
void draw_curve(Canvas& canvas, const PlotFrame& frame, std::span<const PlotPoint> points,
                const SeriesStyle& style);

/// The x of the two sides of one point's bar.
ValueRange bar_edges(std::span<const PlotPoint> points, std::size_t index);

}  // namespace tandem::engine
