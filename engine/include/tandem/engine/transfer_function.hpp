#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>

namespace tandem {

/// Looks that fit themselves to the data. Each leaves out the background, which is taken to be the lowest
/// values.
enum class TransferPreset {
  automatic,  ///< `diverging` for values around zero, otherwise `tissue`.
  tissue,     ///< Translucent red through amber to solid ivory.
  bone,       ///< Only the densest matter.
  x_ray,      ///< All of it, faint and blue.
  fire,       ///< Glowing, for simulations and fluorescence.
  diverging,  ///< Blue below zero and red above.
};

/// In the order of the enumerators.
std::span<const std::string_view> transfer_preset_names();

/// The colour of one value.
struct TransferStop {
  double value = 0;
  /// Its alpha is the opacity.
  Color color;

  bool operator==(const TransferStop&) const = default;
};

/// A transfer function: the colour and opacity of each value of a volume. It is linear between its stops,
/// which are in rising order, and constant beyond them.
struct TransferFunction {
  std::vector<TransferStop> stops;

  /// A colour map over `range`. Each of `opacity` is a position in the range, from 0 to 1, and an opacity.
  /// Without any, opacity rises from the bottom of the range, or both ways from the middle of a diverging
  /// map.
  static TransferFunction from_colormap(const Colormap& map, ValueRange range,
                                        std::span<const glm::vec2> opacity = {});
  /// A preset, fitted to a sample of the values.
  static TransferFunction from_preset(TransferPreset preset, std::span<const float> values);
  /// Reads "100:#b03020:0,400:#fff0e0:0.8": a value, a colour and an opacity for each of two or more stops.
  /// Throws `usage`.
  static TransferFunction parse(std::string_view text);

  /// These two need at least one stop.
  Color at(double value) const;
  ValueRange range() const { return {stops.front().value, stops.back().value}; }

  /// Text that `parse` reads. Values have seven digits, or more where stops lie close together.
  std::string to_string() const;

  bool operator==(const TransferFunction&) const = default;
};

}  // namespace tandem
