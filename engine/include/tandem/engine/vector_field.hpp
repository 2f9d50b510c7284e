#pragma once

#include <cstddef>
#include <optional>

#include <tandem/engine/paint.hpp>
#include <tandem/engine/volume.hpp>

// Views of a Grid whose values are vectors of two or three components, in world axes; a fourth is ignored.
// Each vector belongs to the middle of its voxel. A grid of one slice lies flat at the z of its origin, as a
// Field does. The values are in a buffer of any kind, and are read as floats.

namespace tandem {

/// Which way Streamlines run from their seeds.
enum class FlowDirection {
  both,      ///< With the vectors and against them.
  forward,   ///< With the vectors.
  backward,  ///< Against the vectors.
};

/// Lines that follow a field of vectors, integrated on the device by the fourth-order Runge-Kutta method. A
/// line ends at the grid's edge, at NaN, and where the flow stands still.
struct Streamlines {
  /// The vectors. The chunks of a chunked buffer must hold two slices or more, or two rows of a flat grid.
  Grid data;
  /// The positions that the lines start from. Those outside the grid start none.
  Array seeds;
  /// Without `seeds`, this many are spread evenly through the grid.
  std::size_t seed_count = 128;
  /// The farthest that a line runs from its seed, each way. By default, the length of the grid's diagonal.
  std::optional<double> length;
  /// Which way the lines run.
  FlowDirection direction = FlowDirection::both;
  /// The width in pixels, times the scale of a dense screen.
  float width = 1.5f;
  /// One Color, or a ColorBy without `values`, which maps the speed.
  Paint color = ColorBy{};
};

/// Solid arrows from evenly spaced voxels of a field of vectors.
struct GridArrows {
  /// The vectors.
  Grid data;
  /// The voxels from one arrow to the next, along each axis. At zero, it is chosen to give about 24 arrows
  /// along the longest side, or 12 if the grid is not flat.
  int stride = 0;
  /// An arrow's length is its vector's times this. By default the longest nearly reaches its neighbour.
  std::optional<float> scale;
  /// The shaft's width as a share of the arrow's length.
  float thickness = 0.09f;
  /// One Color, or a ColorBy without `values`, which maps the speed.
  Paint color = ColorBy{};
};

}  // namespace tandem
