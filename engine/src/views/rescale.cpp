#include "views/rescale.hpp"

#include <algorithm>
#include <cmath>

namespace tandem::engine {

// The power of two brings the unit to between 8 and 16, so that it is a normal float even for a range as wide
// as all floats. For a unit too small for any float, it only has to send them far beyond the unit.
Rescale::Rescale(double origin, double unit)
    : origin_(origin),
      exponent_(unit == 1.0 ? 0 : 3 - std::ilogb(unit)),
      scale_(std::ldexp(1.0f, std::min(exponent_, 127))),
      high_(static_cast<float>(std::ldexp(origin, exponent_))),
      low_(static_cast<float>(std::ldexp(origin, exponent_) - high_)),
      factor_(static_cast<float>(1.0 / std::ldexp(unit, exponent_))) {}

}  // namespace tandem::engine
