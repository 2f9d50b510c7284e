#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <tandem/engine/plot.hpp>

#include "scene/canvas.hpp"

namespace tandem::engine {

/// One point of a curve, which may stand for several samples at one x.
struct PlotPoint {
  PlotPoint(double at, double value);
  /// Takes in a further sample at the same x.
  void add(double value);

  double x;
  /// The latest sample. The line runs through it.
  double y;
  /// The least and greatest of the finite samples. If there are none, `low` is above `high`.
  double low;
  double high;
  /// Whether all samples are finite. If not, no line leads to this point.
  bool is_finite = true;
};

struct PlotCurve {
  std::string_view name;
  std::span<const PlotPoint> points;
  /// How it is drawn unless the plot gives it a style.
  Stroke stroke = Stroke::solid;
};

/// All that is needed to draw one plot. It refers to data that is stored elsewhere.
struct PlotContent {
  const Plot* description = nullptr;
  /// In the order of the legend.
  std::vector<PlotCurve> curves;
  /// Whether x is the time in seconds.
  bool is_over_time = false;
  /// Whether the program has not described it. It then saves room, and shows its latest value.
  bool is_compact = false;
  /// The number of the first curve's colour, unless the description gives one.
  std::size_t first_color = 0;
};

/// Draws a plot with its numbers, titles and legend, and nothing outside `rect`.
void draw_plot(Canvas& canvas, const PlotContent& plot, const ScreenRect& rect);

}  // namespace tandem::engine
