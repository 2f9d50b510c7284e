#include "views/volumes/transfer_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/value_colors.hpp"
#include "util/categories.hpp"
#include "util/transfer_stops.hpp"

namespace tandem::engine {

VoxelColors VoxelColors::of_map(const ColorBy& mapped, ValueRange range, std::span<const glm::vec2> opacity) {
  const Scale scale = simplest_scale(mapped.scale, range);
  const Colormap& map = mapped.map;
  return {spread_colormap(map, {scale.forward(range.min), scale.forward(range.max)}, opacity, 255), scale,
          map.under(), map.over(), map.nan().value_or(Color::clear)};
}

VoxelColors VoxelColors::of_transfer(const ColorBy& mapped, TransferFunction transfer) {
  std::vector<TransferStop>& stops = transfer.stops;
  const double least = mapped.scale.kind == Scale::Kind::log
                           ? std::ranges::upper_bound(stops, 0.0, {}, &TransferStop::value)->value
                           : stops.front().value;
  const Scale scale = simplest_scale(mapped.scale, {least, stops.back().value});
  for (TransferStop& stop : stops) stop.value = scale.forward(std::max(stop.value, least));
  const Colormap& map = mapped.map;
  return {std::move(transfer), scale, map.under(), map.over(), map.nan().value_or(Color::clear)};
}

// The range is made so wide that each whole number is in the middle of an entry of its own.
VoxelColors VoxelColors::of_categories(const ColorBy& mapped) {
  static_assert(widest_categories + 3 < TransferTable::range_entries);
  VoxelColors colors{.nan = mapped.map.nan().value_or(Color::clear), .has_categories = true};
  const double start = category_range(mapped.categories).min - 0.5;
  double edge = start;
  for (const Color color : category_table(mapped.categories, colors.nan)) {
    colors.transfer.stops.push_back({edge, color});
    colors.transfer.stops.push_back({++edge, color});
  }
  colors.transfer.stops.push_back({start + TransferTable::range_entries, colors.nan});
  return colors;
}

ValueRange VoxelColors::places() const {
  const ValueRange span = transfer.range();
  if (span.max - span.min > 1e-300) return span;
  return {span.min, span.min + std::max(std::abs(span.min), 1.0) / 1e3};
}

ValueRange VoxelColors::range() const { return {scale.inverse(places().min), scale.inverse(places().max)}; }

void TransferTable::set(Device& device, const VoxelColors& colors) {
  if (colors == colors_) return;
  const ValueRange places = colors.places();
  start_ = places.min;
  entries_per_unit_ = range_entries / (places.max - places.min);
  first_position_ = 1;
  if (!colors.has_categories) {
    // The device's rounding must not put a value at either end of the range outside it.
    const bool is_linear = colors.scale.kind == Scale::Kind::linear;
    const double slack = is_linear ? std::min(3e-7 * std::abs(start_) * entries_per_unit_, 0.5) : 0.25;
    entries_per_unit_ = (range_entries - 2 * slack - 0.01) / (places.max - places.min);
    first_position_ += slack;
  }

  const TransferFunction& transfer = colors.transfer;
  std::vector<glm::vec4> entries(size);
  for (int i = 0; i < range_entries; ++i) {
    const double share = i / (range_entries - 1.0);
    Color color =
        i == 0 ? transfer.stops.front().color : transfer.at(std::lerp(places.min, places.max, share));
    if (colors.fades) color.alpha = colors.under ? 1.0f : static_cast<float>(std::min(8 * share, 1.0));
    entries[i + 1] = color.linear();
  }
  entries[0] = colors.under ? colors.under->linear() : entries[1];
  entries[OVER_ENTRY] = colors.over ? colors.over->linear() : entries[range_entries];
  entries[NAN_ENTRY] = colors.nan.linear();
  for (glm::vec4& entry : entries) entry.w *= colors.opacity;
  next_visible_on_host_.resize(NAN_ENTRY);
  for (std::size_t i = NAN_ENTRY, next = size; i-- > 0;) {
    if (entries[i].w > 0.0f) next = i;
    next_visible_on_host_[i] = static_cast<std::uint16_t>(next);
  }
  if (!entries_) {
    entries_ = device.buffer<glm::vec4>("transfer function", size);
    next_visible_ = device.buffer<std::uint16_t>("visible values", NAN_ENTRY);
  }
  entries_.write(entries);
  next_visible_.write(next_visible_on_host_);
  colors_ = colors;
}

bool TransferTable::shows_any(ValueBounds values) const {
  const auto entry = [&](double value, double slack) {
    return static_cast<std::size_t>(std::clamp(position_of(value) + slack, 0.0, double{OVER_ENTRY}));
  };
  return next_visible_on_host_[entry(values.min, -0.25)] <= entry(values.max, 0.25);
}

// Positions before the table count as its first entry.
float TransferTable::first_visible() const {
  const std::uint16_t first = next_visible_on_host_.front();
  return first == 0 ? -std::numeric_limits<float>::infinity() : static_cast<float>(first);
}

}  // namespace tandem::engine
