#include "views/volumes/transfer_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tandem::engine {

ValueRange TransferTable::range_of(const TransferFunction& transfer) {
  const ValueRange range = transfer.range();
  if (range.max - range.min > 1e-300) return range;
  return {range.min, range.min + std::max(std::abs(range.min), 1.0) / 1e3};
}

// The middles of the first and last entries are at the first and last stops.
void TransferTable::set(Device& device, const TransferFunction& transfer) {
  if (transfer == transfer_) return;
  const ValueRange range = range_of(transfer);
  entries_per_unit_ = (size - 1) / (range.max - range.min);
  start_ = range.min - 0.5 / entries_per_unit_;
  std::vector<glm::vec4> entries(size);
  next_visible_on_host_.resize(size);
  std::size_t next = size;
  for (std::size_t i = size; i-- > 0;) {
    const double value = range.min + static_cast<double>(i) / entries_per_unit_;
    entries[i] = (i == 0 ? transfer.stops.front().color : transfer.at(value)).linear();
    if (entries[i].w > 0.0f) next = i;
    next_visible_on_host_[i] = static_cast<std::uint16_t>(next);
  }
  if (!entries_) {
    entries_ = device.buffer<glm::vec4>("transfer function", size);
    next_visible_ = device.buffer<std::uint16_t>("visible values", size);
  }
  entries_.write(entries);
  next_visible_.write(next_visible_on_host_);
  transfer_ = transfer;
}

bool TransferTable::shows_any(ValueBounds values) const {
  const auto entry = [&](double value, double slack) {
    return static_cast<std::size_t>(std::clamp(position_of(value) + slack, 0.0, size - 1.0));
  };
  return next_visible_on_host_[entry(values.min, -0.25)] <= entry(values.max, 0.25);
}

// Positions before the table count as its first entry.
float TransferTable::first_visible() const {
  const std::uint16_t first = next_visible_on_host_.front();
  return first == 0 ? -std::numeric_limits<float>::infinity() : static_cast<float>(first);
}

}  // namespace tandem::engine
