#include <cmath>

#include <tandem/core/detail/make_error.hpp>

#include "common/scalars.hpp"
#include "common/text.hpp"
#include "volumes/storage.hpp"

namespace tandem {
namespace io {
namespace {

// Returns the number of type T that `number` stands for, if there is one.
template <class T>
std::optional<double> nearest_stored(double number, bool is_scaled) {
  if constexpr (std::is_integral_v<T>) {
    const double whole = std::round(number);
    // A header's slope is a float, so undoing it seldom gives an exactly whole number.
    const bool fits = std::abs(number - whole) <= (is_scaled ? 0.01 : 0) &&
                      whole >= static_cast<double>(std::numeric_limits<T>::min()) &&
                      whole <= static_cast<double>(std::numeric_limits<T>::max());
    return fits ? std::optional(whole) : std::nullopt;
  } else if constexpr (std::is_same_v<T, Half>) {
    if (!std::isfinite(number)) return number;
    const double step = std::max(std::exp2(std::logb(number) - 10), 0x1p-24);
    const double rounded = std::nearbyint(number / step) * step;
    return std::abs(rounded) <= 65504 ? std::optional(rounded) : std::nullopt;
  } else {
    // A type's largest number often marks missing values, and is usually printed with too few digits.
    constexpr double largest = std::numeric_limits<T>::max();
    if (std::abs(std::abs(number) / largest - 1) < 1e-5) return std::copysign(largest, number);
    if (std::isfinite(number) && std::abs(number) > largest) return std::nullopt;
    return static_cast<T>(number);
  }
}

}  // namespace

bool declare_missing(double value, VolumeInfo& info) {
  if (std::isnan(value)) return true;
  const double number = (value - info.intercept) / info.slope;
  const bool is_scaled = info.slope != 1 || info.intercept != 0;
  const std::optional<double> stored =
      with_scalar(info.type, [&]<class T>(T) { return nearest_stored<T>(number, is_scaled); });
  if (stored) info.missing.push_back(*stored);
  return stored.has_value();
}

}  // namespace io

std::vector<double> parse_missing(std::string_view text) {
  std::vector<double> values = io::parse_reals(text, ", ").value_or(std::vector<double>());
  if (values.empty()) {
    throw make_error(ErrorCode::usage, "--missing",
                     "'{}' is not a list of values. Give one or more numbers, as in -9999,1e30.", text);
  }
  return values;
}

}  // namespace tandem
