#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tandem/engine/array.hpp>
#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/parameter.hpp>
#include <tandem/engine/scale.hpp>

namespace tandem {

/// Colours through a colour map. A vector is mapped by the length of all its components. NaN is magenta,
/// unless the map has a colour for it.
struct ColorBy {
  /// A number or a vector for each element of the view.
  Array values;
  /// The colours, from the bottom of the range to its top.
  Colormap map = Colormap::viridis;
  /// The values at the ends of the map. Left out, it follows the finite values of each frame.
  std::optional<ValueRange> range;
  /// The title of the colour bar. Without one there is no bar. It marks how far values lie beyond `range`.
  std::string label;
  /// From 0 to 1. It multiplies the alpha of every colour.
  float opacity = 1.0f;
  /// How values are spaced along the map.
  Scale scale = Scale::linear;
  /// If there are any, values are whole numbers that are never blended, and all others count as NaN.
  std::vector<Category> categories = {};
  /// A frame's views that have the same name here share one range and one bar.
  std::string group = {};
};

/// How a view is coloured: by one Color, by a ColorBy, or by an array with a colour for each element. Those
/// are sRGB: three or four floats, four bytes, or a `std::uint32_t` with red in its lowest byte. An alpha
/// below 1 makes a view translucent, unless it draws `dots`.
class Paint {
 public:
  /// A light blue.
  Paint() = default;
  /// One colour for all elements.
  Paint(Color color) : content_(color) {}
  /// The present value of a colour parameter, for all elements.
  Paint(const Parameter<Color>& color) : content_(color.value()) {}
  /// Values through a colour map.
  Paint(ColorBy mapped) : content_(std::make_shared<const ColorBy>(std::move(mapped))) {}
  /// A colour for each element, from a buffer.
  template <std::convertible_to<Array> Colors>
  Paint(const Colors& colors) : content_(Array(colors)) {}

 private:
  friend struct engine::Internals;
  // A ColorBy takes over a kilobyte, and a frame may have thousands of views that need none.
  std::variant<Color, Array, std::shared_ptr<const ColorBy>> content_ = Color::hex(0x6FB4F2);
};

}  // namespace tandem
