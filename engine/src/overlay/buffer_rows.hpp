#pragma once

#include <array>
#include <cstdint>
#include <future>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

namespace tandem::engine {

enum class BufferColumn { name, place, size, restores, write_backs, priority, pin };

/// Which rows are shown, and in what order.
struct RowOrder {
  /// The name of a place, or part of a buffer's name. Letter case is ignored.
  std::string filter;
  BufferColumn column = BufferColumn::size;
  bool descending = true;

  bool operator==(const RowOrder&) const = default;
};

/// The buffers that pass the filter and whose names differ only in their numbers.
struct BufferGroup {
  /// The sums of the members. Its name is the group's, or the member's own if there is only one. It counts as
  /// pinned if they all are.
  BufferInfo sum;
  /// Indices of rows, in order.
  std::vector<std::uint32_t> members;
  /// The members' bytes in each Place.
  std::array<Bytes, 6> bytes_in{};
  bool has_one_priority = true;
  /// Whether no buffer of the group has been left out by the filter.
  bool is_whole = true;
};

/// Groups the rows that pass the filter, and puts the groups and their members in order.
std::vector<BufferGroup> group_rows(const std::vector<BufferInfo>& rows, const RowOrder& how);

/// A snapshot of a device's buffers that is refreshed five times a second. To keep frames short, a long list
/// is collected over several frames and sorted on another thread.
class BufferRows {
 public:
  static constexpr std::size_t rows_per_frame = 2048;

  /// A line of the table: a group, or a member of an open group.
  struct Line {
    std::uint32_t group = 0;
    std::optional<std::uint32_t> member;
  };

  /// Call it once a frame. A new `order` takes effect at once.
  void update(const Device& device, const RowOrder& order);
  /// Abandons a refresh in progress, because its rows may predate a change that the user has just made.
  void restart();

  /// Shows or hides the members of a group.
  void toggle(const BufferGroup& group);
  bool is_open(const BufferGroup& group) const { return open_.contains(group.sum.name); }

  /// How many buffers there are, and how many of them pass the filter.
  std::size_t total() const { return shown_.rows.size(); }
  std::size_t passed() const { return passed_; }
  const std::vector<Line>& lines() const { return lines_; }
  BufferGroup& group(std::uint32_t index) { return shown_.groups[index]; }
  BufferInfo& row(std::uint32_t index) { return shown_.rows[index]; }

 private:
  struct Snapshot {
    std::vector<BufferInfo> rows;
    RowOrder order;
    std::vector<BufferGroup> groups;
  };

  void list_lines();
  void gather(const Device& device, const RowOrder& order);

  Snapshot shown_;
  std::set<std::string> open_;
  std::vector<Line> lines_;
  std::size_t passed_ = 0;
  std::vector<BufferInfo> gathered_;
  std::future<Snapshot> sorting_;
  Milliseconds renew_at_{};
};

}  // namespace tandem::engine
