#pragma once

#include <algorithm>
#include <cmath>

#include <tandem/engine/transfer_function.hpp>
#include <tandem/io/detail/histogram.hpp>

namespace tandem::engine {

inline Color with_opacity(Color color, float opacity) {
  color.alpha = opacity;
  return color;
}

inline TransferStop stop_at(double value, std::uint32_t rgb, float opacity) {
  return {value, with_opacity(Color::hex(rgb), opacity)};
}

/// How many significant digits show values of up to `size` to within `step`.
inline int digits_for(double size, double step) {
  return step > 0 && size > step ? static_cast<int>(std::min(std::ceil(std::log10(size / step)), 17.0)) : 1;
}

/// Sorts stops by value. Those with equal values form a step, so they keep their order.
inline void put_in_order(std::vector<TransferStop>& stops) {
  std::ranges::stable_sort(stops, {}, &TransferStop::value);
}

/// As `TransferFunction::from_colormap`, with `steps` even steps of colour.
TransferFunction spread_colormap(const Colormap& map, ValueRange range, std::span<const glm::vec2> opacity,
                                 int steps);

/// A preset, fitted to the values that `histogram` counts.
TransferFunction fit_preset(TransferPreset preset, const Histogram& histogram);

}  // namespace tandem::engine
