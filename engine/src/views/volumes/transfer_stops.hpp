#pragma once

#include <algorithm>

#include <tandem/engine/transfer_function.hpp>

namespace tandem::engine {

inline Color with_opacity(Color color, float opacity) {
  color.alpha = opacity;
  return color;
}

inline TransferStop stop_at(float value, std::uint32_t rgb, float opacity) {
  return {value, with_opacity(Color::hex(rgb), opacity)};
}

/// Stops at one value make a step, so they keep their order.
inline void put_in_order(std::vector<TransferStop>& stops) {
  std::ranges::stable_sort(stops, {}, &TransferStop::value);
}

}  // namespace tandem::engine
