#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/engine/colormap.hpp>
#include <tandem/engine/geometry.hpp>

namespace tandem {

/// Transfer functions that are fitted to the data. Each hides the background, which is taken to be the lowest
/// values.
enum class TransferPreset {
  automatic,  ///< `diverging` for values around zero, otherwise `tissue`.
  tissue,     ///< Translucent red through amber to solid ivory.
  bone,       ///< Only the densest matter.
  x_ray,      ///< Everything, in faint blue.
  fire,       ///< Glowing, for simulations and fluorescence.
  diverging,  ///< Blue below zero and red above.
};

/// Returns the names of the presets, in the order of the enumerators.
std::span<const std::string_view> transfer_preset_names();

/// The colour and opacity that a transfer function gives to one value.
struct TransferStop {
  /// The value, in the units of the data.
  double value = 0;
  /// The colour, whose alpha is the opacity.
  Color color;

  /// Compares the value and the colour.
  bool operator==(const TransferStop&) const = default;
};

/// Gives the colour and opacity of each value of a volume. It is linear between its stops, and constant
/// beyond them.
struct TransferFunction {
  /// The stops, in rising order of value.
  std::vector<TransferStop> stops;

  /// Spreads a colour map over `range`. Each element of `opacity` is a position in the range, from 0 to 1,
  /// and the opacity there. If there are none, opacity rises from the bottom of the range, or in both
  /// directions from the middle of a diverging map.
  static TransferFunction from_colormap(const Colormap& map, ValueRange range,
                                        std::span<const glm::vec2> opacity = {});
  /// Fits a preset to a sample of the values.
  static TransferFunction from_preset(TransferPreset preset, std::span<const float> values);
  /// Reads text such as `100:#b03020:0,400:#fff0e0:0.8`, which has a value, a colour and an opacity for each
  /// of two or more stops. Throws `usage` for anything else.
  static TransferFunction parse(std::string_view text);

  /// Returns the colour and opacity of `value`. There must be at least one stop.
  Color at(double value) const;
  /// Returns the values of the first and the last stop. There must be at least one.
  ValueRange range() const { return {stops.front().value, stops.back().value}; }

  /// Returns text that `parse` reads. Values have seven digits, or more if stops lie close together.
  std::string to_string() const;

  /// Compares all stops.
  bool operator==(const TransferFunction&) const = default;
};

}  // namespace tandem
