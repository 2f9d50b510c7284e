#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tandem/engine/geometry.hpp>

// Where the parts of a figure go, and how they are numbered.

namespace tandem {

/// An edge of a viewport.
enum class Edge { left, right, top, bottom };

/// A corner of a viewport.
enum class Corner { top_left, top_right, bottom_left, bottom_right };

/// Chooses the ticks of an axis or a colour bar. By default they are round numbers, as many as suit its
/// length.
struct Ticks {
  /// Ticks of your own. Those outside the range are left out.
  std::vector<double> values;
  /// A text for each of `values`, to show instead of its number. An empty one gives a minor tick.
  std::vector<std::string> texts;
  /// Without `values`, the most round numbers to show. Zero shows none.
  std::optional<int> count;
};

/// Places the colour bars that have one label. Pass it to Viewport::color_bar.
struct BarLayout {
  /// The `label` that the views give their bars.
  std::string label;
  /// The edge along which the bar lies. It is upright at the left and the right.
  Edge edge = Edge::right;
  /// A place for the bar with its numbers and label, instead of `edge`, in fractions of the viewport. The bar
  /// lies along the longer side.
  std::optional<Area> area;
  /// The length as a fraction of the edge. By default, a bar beside flat Axes is as long as they are.
  std::optional<float> length;
  /// The width of the colours, in pixels at a scale of 1.
  float thickness = 14.0f;
  /// The numbers along the bar.
  Ticks ticks;
  /// Leaves the bar out.
  bool hidden = false;
};

}  // namespace tandem
