#include <tandem/engine/scale.hpp>

#include <algorithm>
#include <cmath>

namespace tandem {

double Scale::forward(double value) const {
  if (kind == Kind::log) return std::log10(std::max(value, 0.0));
  if (kind == Kind::linear) return value;
  if (std::isfinite(value / threshold)) return std::asinh(value / threshold);
  return std::copysign(std::log(std::abs(value)) - std::log(threshold / 2), value);
}

double Scale::inverse(double place) const {
  if (kind == Kind::log) return std::pow(10.0, place);
  return kind == Kind::symlog ? std::sinh(place) * threshold : place;
}

}  // namespace tandem
