#pragma once

#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

namespace tandem::engine {

enum class BufferColumn { name, place, size, restores, pin };

/// Which rows are shown, and in what order.
struct RowOrder {
  /// The name of a place, or part of a buffer's name. Letter case is ignored.
  std::string filter;
  BufferColumn column = BufferColumn::size;
  bool descending = true;

  bool operator==(const RowOrder&) const = default;
};

/// The indices of the rows that pass the filter, in order.
std::vector<std::uint32_t> arrange_rows(const std::vector<BufferInfo>& rows, const RowOrder& how);

/// A snapshot of a device's buffers that is refreshed five times a second. To keep frames short, a long list
/// is collected over several frames and sorted on another thread.
class BufferRows {
 public:
  static constexpr std::size_t rows_per_frame = 2048;

  /// Call it once a frame. A new `order` takes effect at once.
  void update(const Device& device, const RowOrder& order);
  /// Abandons a refresh in progress, because its rows may predate a change that the user has just made.
  void restart();

  /// How many rows there are, and how many of them pass the filter.
  std::size_t total() const { return shown_.rows.size(); }
  std::size_t size() const { return shown_.indices.size(); }
  BufferInfo& operator[](std::size_t index) { return shown_.rows[shown_.indices[index]]; }

 private:
  struct Snapshot {
    std::vector<BufferInfo> rows;
    RowOrder order;
    std::vector<std::uint32_t> indices;
  };

  void gather(const Device& device, const RowOrder& order);

  Snapshot shown_;
  std::vector<BufferInfo> gathered_;
  std::future<Snapshot> sorting_;
  Milliseconds renew_at_{};
};

}  // namespace tandem::engine
