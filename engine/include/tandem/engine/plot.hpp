#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tandem/engine/color.hpp>
#include <tandem/engine/layout.hpp>
#include <tandem/engine/scale.hpp>

namespace tandem {

/// One of the two axes of a Plot.
struct PlotAxis {
  /// Such as "energy / J". An x axis that shows Frame::time is called "time / s" if this is empty.
  std::string title;
  /// A log scale leaves a gap at each value that is not positive.
  Scale scale;
  /// The values at the two ends, which may be reversed. By default they follow the data.
  std::optional<ValueRange> range;
  /// The numbers along the axis.
  Ticks ticks;
};

/// How the points of a series are shown: joined by one of three kinds of line, or as a disc or a bar each. A
/// bar stands on zero, and reaches halfway to the points beside it.
enum class Stroke { solid, dashed, dotted, markers, bars };

/// The look of one series of a Plot.
struct SeriesStyle {
  /// The name that Frame::plot gives the series.
  std::string name;
  /// By default, the series take distinct colours that suit the background.
  std::optional<Color> color;
  /// The kind of line.
  Stroke stroke = Stroke::solid;
  /// The width of the line, in pixels at a scale of 1. Markers are three times as wide.
  float width = 1.5f;
};

/// Describes a pair of axes, for Frame::describe_plot. The description holds until another replaces it.
struct Plot {
  /// Identifies the plot.
  std::string name;
  /// The text above it, which is `name` by default.
  std::optional<std::string> title;
  /// The horizontal axis.
  PlotAxis x;
  /// The vertical axis.
  PlotAxis y;
  /// The looks of some or all of the series. These come first in the legend.
  std::vector<SeriesStyle> series;
  /// The edge of the frame along which it lies. Plots at one edge share its length. With neither this nor
  /// `area`, it is a small panel at the bottom right.
  std::optional<Edge> edge;
  /// How far it reaches in from `edge`, as a fraction of the frame.
  float size = 0.35f;
  /// A place for the plot with its numbers and titles, instead of `edge`.
  std::optional<Area> area;
  /// Whether lines cross the plot at the ticks.
  bool grid = true;
  /// How many of its latest samples each series keeps. A whole curve is never shortened.
  std::size_t history = 1200;
};

}  // namespace tandem
