#include "gpu/value_colors.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/colormap_tables.hpp"
#include "gpu/rescale.hpp"

namespace tandem::engine {

Scale simplest_scale(Scale scale, ValueRange range) {
  if (scale.kind == Scale::Kind::linear) return Scale::linear;
  const double start = scale.forward(range.min);
  const double width = scale.forward(range.max) - start;
  // Where the places of the ends differ only in their last digits, the test below would measure rounding.
  if (std::abs(width) <= 1e-9 * std::abs(start) || width == 0) return Scale::linear;
  for (const double share : {0.25, 0.5, 0.75}) {
    const double position = (scale.forward(std::lerp(range.min, range.max, share)) - start) / width;
    if (std::abs(position - share) > 2.5e-4) return scale;
  }
  return Scale::linear;
}

ToMap make_to_map(ValueRange range, Scale scale) {
  scale = simplest_scale(scale, range);
  ToMap to{.linear = make_rescale(range), .spacing = static_cast<Spacing>(scale.kind)};
  if (scale.kind == Scale::Kind::linear) return to;
  const bool is_log = scale.kind == Scale::Kind::log;
  const double start = is_log ? 0 : scale.forward(range.min);
  const double end = is_log ? std::log(range.max) - std::log(range.min) : scale.forward(range.max);
  to.mantissa = static_cast<float>(std::frexp(is_log ? range.min : scale.threshold, &to.exponent));
  to.start = static_cast<float>(start);
  to.factor = static_cast<float>(1 / (end - start));
  to.slack =
      static_cast<float>(1e-6 * std::max({std::abs(start), std::abs(end), 1.0}) / std::abs(end - start));
  return to;
}

OuterColors outer_colors(const ColorBy& mapped, ValueRange range) {
  const Colormap& map = mapped.map;
  const Color nan = map.nan().value_or(default_nan_color);
  if (!mapped.categories.empty()) return {nan, nan, nan};
  const bool rises = range.min < range.max;
  return {(rises ? map.under() : map.over()).value_or(sample(map, 0.0f)),
          (rises ? map.over() : map.under()).value_or(sample(map, 1.0f)), nan};
}

ValueColors make_value_colors(const ColorBy& mapped, ValueRange range) {
  const OuterColors outer = outer_colors(mapped, range);
  return {.to_map = make_to_map(range, mapped.scale),
          .under = outer.before.packed(),
          .over = outer.after.packed(),
          .nan = outer.nan.packed(),
          .last_entry = static_cast<float>(ColormapTables::size_for(mapped) - 1)};
}

}  // namespace tandem::engine
