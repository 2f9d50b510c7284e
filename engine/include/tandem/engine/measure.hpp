#pragma once

// What a Frame can measure on the device, and plot. A value is a number, or the length of a vector.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <tandem/engine/array.hpp>
#include <tandem/engine/geometry.hpp>

namespace tandem {

/// A 2D array or image, x fastest. Cell (x, y) covers the unit square at (x, y), as it does in a Field.
struct CellArray {
  /// A buffer of any kind, or a 2D image.
  Array values;
  /// The number of cells along x and y. An image needs none, and without it a buffer is one row.
  glm::ivec2 size{0};
};

/// A curve with a point for each element of an array.
struct Curve {
  /// The heights.
  Array y;
  /// The place of each along the x axis. Without it they are evenly spaced, and of more than 4,096 within the
  /// axis's range, each run of neighbours is shown as a bar from its least to its greatest.
  Array x;
  /// The place of the first element.
  double x_start = 0.0;
  /// The distance from each element to the next. It must be positive.
  double x_step = 1.0;
};

/// A histogram: how many cells have a value in each bin. It is shown as bars, unless the Plot gives it a
/// style.
struct ValueCounts {
  /// What is counted.
  CellArray cells;
  /// Only the cells whose middles lie within its x and y count. By default all do.
  std::optional<Bounds> region;
  /// From 1 to 4,096. Without a `range`, integers get fewer if that gives each bin equally many of them.
  int bins = 128;
  /// The outer edges of the bins. Values beyond them are left out. By default they are the extremes of the
  /// values.
  std::optional<ValueRange> range;
};

/// The values along a straight line, blended from the four nearest cells, against the distance in cells.
/// Samples are at most a cell apart, up to 65,536 of them. There is a gap where the line is off the cells.
struct Profile {
  /// What is sampled.
  CellArray cells;
  /// @{
  /// One end, in cells. The middle of the first cell is (0.5, 0.5).
  glm::dvec2 from{0.0};
  glm::dvec2 to{0.0};
  /// @}
};

/// The points of a curve, in the order of the plot. Those of a histogram are the middles of the bins and
/// their counts. A run of a long Curve gives its least, greatest and last values, all at its last x.
struct Samples {
  /// @{
  /// One coordinate of each point.
  std::vector<double> x;
  std::vector<double> y;
  /// @}
};

/// A summary of some cells. All but the counts are NaN if no cell is finite.
struct Statistics {
  std::uint64_t count = 0;    ///< The cells that are finite. The other fields describe these.
  std::uint64_t missing = 0;  ///< The cells that are NaN or infinite.
  double min = 0.0;           ///< The least value, exactly.
  double max = 0.0;           ///< The greatest value, exactly.
  double mean = 0.0;          ///< Their mean, to about a millionth of their deviation.
  double deviation = 0.0;     ///< Their standard deviation, with `count` as the divisor.
};

}  // namespace tandem
