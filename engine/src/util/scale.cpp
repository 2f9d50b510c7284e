#include <tandem/engine/scale.hpp>

#include <algorithm>
#include <cmath>

namespace tandem {

double Scale::forward(double value) const {
  if (kind == Kind::log) return std::log10(std::max(value, 0.0));
  return kind == Kind::symlog ? std::asinh(value / threshold) : value;
}

double Scale::inverse(double place) const {
  if (kind == Kind::log) return std::pow(10.0, place);
  return kind == Kind::symlog ? std::sinh(place) * threshold : place;
}

}  // namespace tandem
