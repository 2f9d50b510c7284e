#include "util/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tandem::engine {

std::vector<Tick> ticks_between(double min, double max, int most_steps) {
  const double low = std::min(min, max);
  const double high = std::max(min, max);
  const double largest = std::max(std::abs(low), std::abs(high));
  if (!std::isfinite(high - low)) return {};
  if (low == high) return {{0.5f, fmt::format("{:.9g}", low), low}};
  // So few doubles lie between the ends that round numbers may not be among them.
  if (high - low <= 1e-13 * largest || !std::isnormal((high - low) / 1e3))
    return {{0.0f, fmt::format("{}", min), min}, {1.0f, fmt::format("{}", max), max}};

  const double least_step = (high - low) / std::max(most_steps, 3) * (1.0 - 1e-6);
  int exponent = static_cast<int>(std::floor(std::log10(least_step)));
  const double mantissa = least_step / std::pow(10.0, exponent);
  if (mantissa > 5.0) ++exponent;
  const double step = (mantissa > 5.0 || mantissa <= 1.0 ? 1.0
                       : mantissa <= 2.0                 ? 2.0
                                                         : 5.0) *
                      std::pow(10.0, exponent);

  // The slack lets an end such as 0.3f have a tick, although it differs slightly from 0.3.
  constexpr double slack = 1e-4;
  const int magnitude = static_cast<int>(std::floor(std::log10(largest)));
  std::vector<Tick> ticks;
  for (auto n = static_cast<long long>(std::ceil(low / step - slack));
       static_cast<double>(n) <= high / step + slack; ++n) {
    const double value = static_cast<double>(n) * step;
    std::string text = "0";
    if (n != 0) {
      text = (magnitude >= 6 && exponent > 3) || magnitude < -3
                 ? fmt::format("{:.{}e}", value, std::max(magnitude - exponent, 0))
                 : fmt::format("{:.{}f}", value, std::max(-exponent, 0));
    }
    ticks.push_back({static_cast<float>((value - min) / (max - min)), std::move(text), value});
  }
  // A single tick would not show the scale, so try again with more.
  return ticks.size() < 2 ? ticks_between(min, max, std::max(most_steps, 3) + 2) : ticks;
}

std::string text_apart_from(double value, double other) {
  const double needed = std::ceil(std::log10(std::abs(value / (value - other)))) + 2.0;
  return fmt::format("{:.{}g}", value, needed > 5.0 ? static_cast<int>(std::min(needed, 17.0)) : 5);
}

}  // namespace tandem::engine
