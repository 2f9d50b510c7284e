#pragma once

#include <cmath>

namespace tandem {

/// 1 if `extent` is between `1 / limit` and `limit`, and otherwise the power of ten just below `extent`.
inline double unit_beyond(double limit, double extent) {
  const bool is_extreme = std::isnormal(extent) && (extent < 1 / limit || extent > limit);
  return is_extreme ? std::pow(10.0, std::floor(std::log10(extent))) : 1;
}

/// The length in a file that is drawn as 1, for data that is `extent` across. It is 1 unless a camera's
/// distance, which is a float, could not frame the data.
inline double world_unit(double extent) { return unit_beyond(1e30, extent); }

}  // namespace tandem
