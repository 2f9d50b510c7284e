#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tandem/engine/annotations.hpp>
#include <tandem/engine/array.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/paint.hpp>

// The views that `Frame::draw` takes. Positions have two or three components; a fourth is ignored. An index
// that lies outside its arrays is an error, which is reported as a Count on the device is.

namespace tandem {

/// How Points are drawn.
enum class PointStyle {
  automatic,  ///< `spheres` from a shared buffer or in a translucent colour, and otherwise `dots`.
  spheres,    ///< Shaded, with true depth.
  glow,       ///< Spots of light that add up, and are tone mapped. A colour's alpha scales its light.
  dots,       ///< Drawn by a kernel, chunk by chunk: the fastest, and the one for data beyond the budget.
};

/// A sphere, spot or dot at each position.
struct Points {
  /// Two or three coordinates for each element. A fourth is ignored.
  Array positions;
  /// How many points to draw. By default, all.
  Count count;
  /// In world units. At zero, points are a few pixels wide at any distance.
  float radius = 0.0f;
  /// A radius for each point, times `radius` if that is given.
  Array radii;
  /// One colour, or one for each point.
  Paint color;
  /// How each point is drawn.
  PointStyle style = PointStyle::automatic;
  /// The light in the middle of a glowing point; 1 is half of white.
  float brightness = 1.0f;
};

/// Segments or strips, of one width on the screen.
struct Lines {
  /// Two or three coordinates for each element. A fourth is ignored.
  Array positions;
  /// 32-bit indices into `positions`. Without them the positions are taken in order.
  Array indices;
  /// How many indices to use, or how many positions if there are no indices. By default, all.
  Count count;
  /// Each run of this many vertices is one connected line.
  std::size_t strip_length = 2;
  /// The width in pixels, times the scale of a dense screen.
  float width = 1.5f;
  /// One colour, or one for each position.
  Paint color;
  /// For lines of unequal length, in place of `strip_length`: 32-bit integers that never fall, which say at
  /// which vertex each line starts. It ends before the next one starts, and the last at `count`.
  Array offsets = {};
};

/// Triangles, lit on both sides.
struct Mesh {
  /// Two or three coordinates for each element. A fourth is ignored.
  Array positions;
  /// One for each position. Without them the triangles look flat.
  Array normals;
  /// 32-bit indices into `positions`, three to a triangle. Without them the positions are taken in order.
  Array indices;
  /// How many corners to draw, three to a triangle. By default, all.
  Count count;
  /// One colour, or one for each position.
  Paint color;
};

/// A solid arrow from each position.
struct Arrows {
  /// Where each arrow starts.
  Array positions;
  /// Each arrow's direction and length.
  Array vectors;
  /// How many arrows to draw. By default, all.
  Count count;
  /// An arrow's length is its vector's times this.
  float scale = 1.0f;
  /// The shaft's width as a share of the arrow's length.
  float thickness = 0.09f;
  /// One colour, or one for each arrow.
  Paint color;
};

/// What a pixel shows of the several cells under it.
enum class Minify {
  average,  ///< Weights each cell by how much of the pixel it covers.
  maximum,  ///< Keeps a thin line or a lone peak at its full value. Only for `Field::values`.
};

/// A 2D array or image, x fastest, on a plane. By default cell (x, y) covers the unit square at (x, y, 0), so
/// the pointer's position counts cells.
struct Field {
  /// A number or a vector for each cell, shown through the colour map.
  Array values;
  /// A colour for each cell, of a kind that Paint takes. Give either these or `values`.
  Array colors;
  /// The number of cells along x and y. An image needs none.
  glm::ivec2 size{0};
  /// The colours of `values`.
  Colormap map = Colormap::viridis;
  /// The values at the ends of the map. Left out, it follows the finite values of each frame.
  std::optional<ValueRange> range;
  /// The title of the colour bar. Without one there is no bar.
  std::string label;
  /// Whether values blend from one cell's middle to the next, or each cell is a flat square.
  bool interpolate = true;
  /// The first cell's outer corner.
  glm::dvec3 origin{0.0};
  /// A cell's edge along a row.
  glm::dvec3 x_step{1.0, 0.0, 0.0};
  /// A cell's edge from one row to the next.
  glm::dvec3 y_step{0.0, 1.0, 0.0};
  /// What a pixel shows of several cells. Those that are NaN are left out, and tint the pixel magenta by
  /// their share of it, visibly even if there is only one.
  Minify minify = Minify::average;
  /// From 0 to 1. It multiplies the alpha of every cell.
  float opacity = 1.0f;
  /// How values are spaced along the map.
  Scale scale = Scale::linear;
  /// If there are any, values are whole numbers that are never blended, and all others count as NaN.
  std::vector<Category> categories = {};
  /// A frame's views that have the same name here share one range and one bar.
  std::string group = {};
};

/// How light that may be of any brightness is fitted to the screen.
enum class ToneMap {
  filmic,    ///< An S-shaped curve, with deep shadows and a soft approach to white.
  reinhard,  ///< Each channel x becomes x / (1 + x).
  clip,      ///< Light is shown as it is, and is white from 1 on.
};

/// A picture of linear light that kernels have made, such as a Film's. It fills the viewport behind all other
/// views, whatever the camera, and needs no multisampling.
struct Exposure {
  /// A buffer or an image, with the top row first. Each pixel is a sum of red, green and blue, and then the
  /// weight to divide them by. One of no weight shows the background.
  Array light;
  /// The number of pixels along x and y. An image needs none.
  glm::ivec2 size{0};
  /// Each stop doubles the light.
  float stops = 0.0f;
  /// The curve that follows.
  ToneMap tone_map = ToneMap::filmic;
};

/// Darkens creases and hollows among a viewport's surfaces, spheres and dots, so that their shape can be
/// read. It leaves lines and all that is translucent as they are. A viewport has at most one.
struct AmbientOcclusion {
  /// Zero has no effect, and 2 squares the share of light that remains at 1.
  float strength = 1.0f;
  /// How far away a thing can still shade another, as a share of the viewport's height.
  float reach = 0.12f;
};

}  // namespace tandem
