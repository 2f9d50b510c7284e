#include "overlay/buffer_rows.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/text.hpp>

#include "overlay/buffer_choices.hpp"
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
    case BufferColumn::write_backs: return row.write_backs;
    case BufferColumn::priority: return static_cast<std::uint64_t>(row.priority);
    default: return row.pinned ? 1 : 0;
  }
}

bool row_precedes(const BufferInfo& a, const BufferInfo& b, const RowOrder& how) {
  const BufferInfo& first = how.descending ? b : a;
  const BufferInfo& second = how.descending ? a : b;
  if (how.column == BufferColumn::name) return name_precedes(first.name, second.name);
  return sort_key(first, how.column) < sort_key(second, how.column);
}

/// `wanted` is in lower case.
bool passes_filter(const BufferInfo& row, std::string_view group, std::string_view wanted) {
  const auto is_same_letter = [](char a, char lower) {
    return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == lower;
  };
  return wanted.empty() || !std::ranges::search(row.name, wanted, is_same_letter).empty() ||
         std::ranges::equal(location_name(row), wanted, is_same_letter) ||
         std::ranges::equal(group, wanted, is_same_letter);
}

void add_member(BufferGroup& group, const BufferInfo& row, std::uint32_t index) {
  group.bytes_in.at(static_cast<std::size_t>(row.place)) += row.bytes;
  group.members.push_back(index);
  BufferInfo& sum = group.sum;
  if (group.members.size() == 1) {
    sum = row;
    return;
  }
  if (group.members.size() == 2) sum.name = group_name(row.name);
  sum.bytes += row.bytes;
  sum.packed += row.packed;
  sum.restores += row.restores;
  sum.write_backs += row.write_backs;
  sum.pinned = sum.pinned && row.pinned;
  group.has_one_priority = group.has_one_priority && sum.priority == row.priority;
}

}  // namespace

std::vector<BufferGroup> group_rows(const std::vector<BufferInfo>& rows, const RowOrder& how) {
  const std::string wanted = to_lower(trim(how.filter));
  std::vector<BufferGroup> groups;
  std::unordered_map<std::string, std::size_t> indices;
  std::unordered_set<std::string> incomplete;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    const BufferInfo& row = rows[i];
    // A reservation joins no managed buffer, nor one of another charge.
    std::string key = group_name(row.name);
    if (row.charge) key.append(1, '\0').append(location_name(row));
    if (!passes_filter(row, key, wanted)) {
      incomplete.insert(std::move(key));
      continue;
    }
    const auto [place, is_new] = indices.try_emplace(std::move(key), groups.size());
    add_member(is_new ? groups.emplace_back() : groups[place->second], row, i);
  }
  for (const auto& [key, index] : indices) {
    BufferGroup& group = groups[index];
    group.is_whole = !incomplete.contains(key);
    std::ranges::stable_sort(
        group.members, [&](std::uint32_t a, std::uint32_t b) { return row_precedes(rows[a], rows[b], how); });
    group.sum.place = rows[group.members.front()].place;
  }
  std::ranges::stable_sort(
      groups, [&](const BufferGroup& a, const BufferGroup& b) { return row_precedes(a.sum, b.sum, how); });
  return groups;
}

void BufferRows::update(const Device& device, const RowOrder& order) {
  if (!sorting_.valid() && detail::journal_of(device).now() >= renew_at_) gather(device, order);
  if (sorting_.valid() && sorting_.wait_for(Milliseconds{}) != std::future_status::timeout) {
    shown_ = sorting_.get();
    renew_at_ = detail::journal_of(device).now() + Milliseconds(200);
    list_lines();
  }
  if (shown_.order != order) {
    shown_.order = order;
    shown_.groups = group_rows(shown_.rows, order);
    list_lines();
  }
}

void BufferRows::toggle(const BufferGroup& group) {
  if (open_.erase(group.sum.name) == 0) open_.insert(group.sum.name);
  list_lines();
}

void BufferRows::list_lines() {
  lines_.clear();
  passed_ = 0;
  for (std::uint32_t index = 0; index < shown_.groups.size(); ++index) {
    const BufferGroup& group = shown_.groups[index];
    lines_.push_back({index});
    passed_ += group.members.size();
    if (group.members.size() == 1 || !is_open(group)) continue;
    for (const std::uint32_t member : group.members) lines_.push_back({index, member});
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
    std::vector<BufferGroup> groups = group_rows(rows, order);
    return Snapshot{std::move(rows), order, std::move(groups)};
  });
}

}  // namespace tandem::engine
