#include "gpu/rescale.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tandem::engine {

// The power of two brings the unit to between 8 and 16, so that it is a normal float even for a range as wide
// as all floats. If the unit is too small for any float, the scale only has to take floats far beyond it.
Rescale make_rescale(double origin, double unit) {
  const int exponent = unit == 1.0 ? 0 : 3 - std::ilogb(unit);
  const double scaled_origin = std::ldexp(origin, exponent);
  const auto high = static_cast<float>(scaled_origin);
  return {.origin = std::bit_cast<Double>(origin),
          .exponent = exponent,
          .scale = std::ldexp(1.0f, std::min(exponent, 127)),
          .high = high,
          .low = static_cast<float>(scaled_origin - high),
          .factor = static_cast<float>(1.0 / std::ldexp(unit, exponent))};
}

}  // namespace tandem::engine
