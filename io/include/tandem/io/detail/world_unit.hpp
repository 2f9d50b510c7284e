#pragma once

#include <cmath>

namespace tandem {

/// Returns the length in a file that is drawn as 1, for data that is `extent` across. That is 1, unless
/// floats could not hold the products of such lengths, as for a galaxy in centimetres. Then it is a power of
/// ten.
inline double world_unit(double extent) {
  const bool is_extreme = std::isnormal(extent) && (extent < 1e-9 || extent > 1e9);
  return is_extreme ? std::pow(10.0, std::floor(std::log10(extent))) : 1;
}

}  // namespace tandem
