#include "overlay/buffer_rows.hpp"

#include <algorithm>
#include <iterator>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/text.hpp>

#include "util/buffer_location.hpp"

namespace tandem::engine {
namespace {

/// Orders names naturally, so that "tile[9]" comes before "tile[10]".
bool name_precedes(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  const auto digits = [](auto from, auto end) {
    return std::find_if(from, end, [](char c) { return c < '0' || c > '9'; }) - from;
  };
  const bool in_number = in_a != a.begin() && digits(in_a - 1, in_a) != 0;
  const auto a_digits = digits(in_a, a.end());
  const auto b_digits = digits(in_b, b.end());
  if (a_digits != b_digits && (in_number || std::min(a_digits, b_digits) > 0)) return a_digits < b_digits;
  return a < b;
}

/// Returns the sort key for any column other than the name.
std::uint64_t sort_key(const BufferInfo& row, BufferColumn column) {
  switch (column) {
    case BufferColumn::place:
      return row.charge ? 256 + static_cast<std::uint64_t>(*row.charge)
                        : static_cast<std::uint64_t>(row.place);
    case BufferColumn::size: return row.bytes;
    case BufferColumn::restores: return row.restores;
    default: return row.pinned ? 1 : 0;
  }
}

}  // namespace

std::vector<std::uint32_t> arrange_rows(const std::vector<BufferInfo>& rows, const RowOrder& how) {
  const std::string wanted = to_lower(trim(how.filter));
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    if (wanted.empty() || location_name(rows[i]) == wanted ||
        to_lower(rows[i].name).find(wanted) != std::string::npos)
      order.push_back(i);
  }
  const auto sort_by = [&](const auto& precedes) {
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
      return how.descending ? precedes(b, a) : precedes(a, b);
    });
  };
  if (how.column == BufferColumn::name) {
    sort_by([&](std::uint32_t a, std::uint32_t b) { return name_precedes(rows[a].name, rows[b].name); });
  } else {
    // A contiguous array of keys sorts several times faster than the rows themselves.
    std::vector<std::uint64_t> keys(rows.size());
    for (const std::uint32_t i : order) keys[i] = sort_key(rows[i], how.column);
    sort_by([&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
  }
  return order;
}

void BufferRows::update(const Device& device, const RowOrder& order) {
  if (!sorting_.valid() && detail::journal_of(device).now() >= renew_at_) gather(device, order);
  if (sorting_.valid() && sorting_.wait_for(Milliseconds{}) != std::future_status::timeout) {
    shown_ = sorting_.get();
    renew_at_ = detail::journal_of(device).now() + Milliseconds(200);
  }
  if (shown_.order != order) {
    shown_.order = order;
    shown_.indices = arrange_rows(shown_.rows, order);
  }
}

void BufferRows::restart() {
  gathered_.clear();
  sorting_ = {};
}

void BufferRows::gather(const Device& device, const RowOrder& order) {
  std::vector<BufferInfo> part =
      device.buffers(gathered_.empty() ? BufferId{} : gathered_.back().id, rows_per_frame);
  if (gathered_.empty()) gathered_.reserve(total() + part.size());
  std::ranges::move(part, std::back_inserter(gathered_));
  if (part.size() == rows_per_frame) return;

  const std::launch where = gathered_.size() < rows_per_frame ? std::launch::deferred : std::launch::async;
  sorting_ = std::async(where, [rows = std::exchange(gathered_, {}), order]() mutable {
    std::vector<std::uint32_t> indices = arrange_rows(rows, order);
    return Snapshot{std::move(rows), order, std::move(indices)};
  });
}

}  // namespace tandem::engine
