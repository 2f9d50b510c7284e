#include "views/common/color_scale.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/toolkit.hpp"
#include "util/internals.hpp"
#include "views/common/extent_watch.hpp"

namespace tandem::engine {

ValueRange widened_if_empty(ValueRange range) {
  if (std::isnormal(range.max - range.min) || !std::isfinite(range.max - range.min)) return range;
  const double margin = std::max(std::abs(range.min), 1.0) / 2.0;
  return {range.min - margin, range.max + margin};
}

ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Count& count) {
  ColorBar bar{.label = mapped.label, .map = mapped.map};
  if (mapped.range) {
    bar.range = *mapped.range;
    if (!mapped.label.empty())
      bar.extent =
          context.memory.get<ExtentWatch>().update(context, mapped.values, count, ExtremesSearch::Of::values);
  } else {
    const Extremes found = context.toolkit.extremes(mapped.values, count, ExtremesSearch::Of::values);
    bar.extent = found.x;
    if (found.finite) {
      // The width of a range must be finite too.
      constexpr double largest = 4e307;
      const double low = std::clamp(found.finite->min.x, -largest, largest);
      const double high = std::clamp(found.finite->max.x, -largest, largest);
      const double reach = std::max(-low, high);
      bar.range = is_diverging(mapped.map) ? ValueRange{-reach, reach} : ValueRange{low, high};
    }
  }
  bar.range = widened_if_empty(bar.range);
  return bar;
}

void add_color_bar(Items& items, const std::string& label, const ColorBar& bar) {
  if (label.empty()) return;
  // Until the bar has been filled in, its label alone lets a camera leave room for it.
  const auto add = [label, &bar](Canvas& canvas) {
    canvas.color_bar(bar.label.empty() ? ColorBar{label} : bar);
  };
  items.annotations.push_back({.draw = add, .needs_room = true});
}

}  // namespace tandem::engine
