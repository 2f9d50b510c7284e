#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include <tandem/engine/array.hpp>
#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/parameter.hpp>

// The views that `Frame::draw` takes. Positions have two or three components; a fourth is ignored. An index
// that lies outside its arrays is an error, which is reported as a Count on the device is.

namespace tandem {

/// Colours through a colour map. A vector is mapped by the length of all its components, and NaN is magenta.
struct ColorBy {
  Array values;
  Colormap map = Colormap::viridis;
  /// The values at the ends of the map. Left out, it follows the finite values of each frame.
  std::optional<ValueRange> range;
  /// The title of the colour bar. Without one there is no bar. It marks how far values lie beyond `range`.
  std::string label;
};

/// How a view is coloured: by one Color, by a ColorBy, or by an array with a colour for each element. Those
/// are sRGB: three or four floats, four bytes, or a `std::uint32_t` with red in its lowest byte.
class Paint {
 public:
  Paint() = default;
  Paint(Color color) : content_(color) {}
  Paint(const Parameter<Color>& color) : content_(color.value()) {}
  Paint(ColorBy mapped) : content_(std::move(mapped)) {}
  template <std::convertible_to<Array> Colors>
  Paint(const Colors& colors) : content_(Array(colors)) {}

 private:
  friend struct engine::Internals;
  std::variant<Color, Array, ColorBy> content_ = Color::hex(0x6FB4F2);
};

enum class PointStyle {
  automatic,  ///< `spheres` from a shared buffer, and `dots` from any other.
  spheres,    ///< Shaded, with true depth.
  glow,       ///< Spots of light that add up, and are tone mapped. A colour's alpha scales its light.
  dots,       ///< Drawn by a kernel, chunk by chunk: the fastest, and the one for data beyond the budget.
};

/// A sphere, spot or dot at each position.
struct Points {
  Array positions;
  Count count;
  /// In world units. At zero, points are a few pixels wide at any distance.
  float radius = 0.0f;
  /// A radius for each point, times `radius` if that is given.
  Array radii;
  Paint color;
  PointStyle style = PointStyle::automatic;
  /// The light in the middle of a glowing point; 1 is half of white.
  float brightness = 1.0f;
};

/// Segments or strips, of one width on the screen.
struct Lines {
  Array positions;
  /// 32-bit indices into `positions`. Without them the positions are taken in order.
  Array indices;
  /// Of indices if there are any, otherwise of positions.
  Count count;
  /// Each run of this many vertices is one connected line.
  std::size_t strip_length = 2;
  /// In pixels of an ordinary screen.
  float width = 1.5f;
  /// For each position. Its alpha makes lines translucent. At 0.75 or less, they lie under any volume or
  /// glow.
  Paint color;
};

/// Triangles, lit on both sides.
struct Mesh {
  Array positions;
  /// Without them the triangles look flat.
  Array normals;
  /// 32-bit indices into `positions`, three to a triangle. Without them the positions are taken in order.
  Array indices;
  /// Of triangles' corners.
  Count count;
  /// For each position.
  Paint color;
};

/// A solid arrow from each position.
struct Arrows {
  Array positions;
  Array vectors;
  Count count;
  /// An arrow's length is its vector's times this.
  float scale = 1.0f;
  /// The shaft's width as a share of the arrow's length.
  float thickness = 0.09f;
  Paint color;
};

/// What a pixel shows of the several cells under it.
enum class Minify {
  average,
  maximum,  ///< Keeps a thin line or a lone peak at its full value. Only for `Field::values`.
};

/// A 2D array or image, x fastest, on a plane. By default cell (x, y) covers the unit square at (x, y, 0), so
/// the pointer's position counts cells.
struct Field {
  /// Shown through the colour map, as in ColorBy.
  Array values;
  /// Shown as they are, as in Paint. Give these or `values`. A translucent cell shows only the background and
  /// the surfaces drawn before it; a clear one hides nothing.
  Array colors;
  /// In cells. An image knows its own.
  glm::ivec2 size{0};
  Colormap map = Colormap::viridis;
  std::optional<ValueRange> range;
  std::string label;
  /// Whether values blend from one cell's middle to the next, or each cell is a flat square.
  bool interpolate = true;
  /// The first cell's outer corner, and a cell's two edges.
  glm::dvec3 origin{0.0};
  glm::dvec3 x_step{1.0, 0.0, 0.0};
  glm::dvec3 y_step{0.0, 1.0, 0.0};
  /// Cells that are NaN count for neither choice. They tint the pixel magenta by their share of it, and
  /// visibly even if there is only one.
  Minify minify = Minify::average;
};

/// A box with ticks and numbers along three edges, or along two in a flat viewport.
struct Axes {
  /// By default, those of the viewport's other views.
  std::optional<Bounds> bounds;
  std::string x = "x";
  std::string y = "y";
  std::string z = "z";
};

/// Text centred just above a point. Nothing hides it.
struct Label {
  std::string text;
  glm::dvec3 position{0.0};
  /// By default, one that stands out from the background.
  std::optional<Color> color;
};

}  // namespace tandem
