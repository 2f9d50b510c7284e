#include "views/common/color_scale.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/toolkit.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

/// Follows the extent of a view's values. In a window it waits for the device only in the first frame, and
/// then searches the values every so many frames.
class ExtentWatch {
 public:
  std::optional<ValueRange> update(const ViewContext& context, const ColorBy& mapped, const Count& count) {
    constexpr int frames_between_searches = 16;
    const bool is_first = !std::exchange(has_searched_, true);
    // A chunked array may exceed the budget, and searching it in every frame would then double the transfers.
    const bool waits =
        is_first || context.exact || (context.may_be_saved && storage_of(mapped.values).parts.size() == 1);
    if (waits || (!search_.is_started() && --frames_to_next_ <= 0)) {
      search_.start(context.toolkit, mapped.values, count, ExtremesSearch::Of::values);
      frames_to_next_ = frames_between_searches;
    }
    if (search_.is_started() && (waits || search_.is_ready())) extent_ = search_.finish().x;
    return extent_;
  }

 private:
  bool has_searched_ = false;
  ExtremesSearch search_;
  int frames_to_next_ = 0;
  std::optional<ValueRange> extent_;
};

}  // namespace

ValueRange widened_if_empty(ValueRange range) {
  if (std::isnormal(range.max - range.min) || !std::isfinite(range.max - range.min)) return range;
  const double margin = std::max(std::abs(range.min), 1.0) / 2.0;
  return {range.min - margin, range.max + margin};
}

ColorBar color_scale(const ViewContext& context, const ColorBy& mapped, const Count& count) {
  ColorBar bar{.label = mapped.label, .map = mapped.map};
  if (mapped.range) {
    bar.range = *mapped.range;
    if (!mapped.label.empty()) bar.extent = context.memory.get<ExtentWatch>().update(context, mapped, count);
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
  if (!label.empty()) items.annotations.push_back({[&bar](Canvas& canvas) { canvas.color_bar(bar); }});
}

}  // namespace tandem::engine
