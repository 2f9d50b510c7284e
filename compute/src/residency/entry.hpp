#pragma once

#include <list>

#include "planner/planner.hpp"
#include "residency/copies.hpp"
#include "tiers/pool.hpp"

namespace tandem::detail {

class Entry;

/// The transfer that one buffer has in flight, if any. Only the Mover changes it.
class Transfer {
 public:
  bool is_idle() const { return kind_ == Kind::none; }
  /// Whether the contents are being uploaded into the buffer's block.
  bool is_restore() const { return kind_ == Kind::restore; }
  /// Whether they are being downloaded for an eviction. The buffer keeps its block until that has succeeded.
  bool is_write_back() const { return kind_ == Kind::write_back; }
  /// How many restores the buffer has had.
  std::uint64_t restores() const { return restores_; }
  std::uint64_t write_backs() const { return write_backs_; }

 private:
  friend class Mover;
  enum class Kind { none, restore, write_back };

  Kind kind_ = Kind::none;
  Command command_;
  /// The host's end of the transfer, unless that is the buffer's valid copy on the host.
  HostBlock staging_;
  std::uint64_t restores_ = 0;
  std::uint64_t write_backs_ = 0;
};

/// Where a buffer's host copy stands in line to be given up. Only the BackingStore uses it.
class HostQueuePlace {
  friend class BackingStore;
  std::list<Entry*>* queue_ = nullptr;
  std::list<Entry*>::iterator position_;
};

/// One managed buffer or image. Each of its parts has one owner: `copies` says where the contents are, the
/// Mover keeps `transfer`, and Residency keeps the block and the reasons why it cannot be evicted.
class Entry {
 public:
  Entry(BufferId new_id, std::string new_name, const Shape& new_shape, Source<std::byte> source)
      : id(new_id), name(std::move(new_name)), shape(new_shape), copies(std::move(source)) {}

  Bytes bytes() const { return shape.bytes; }
  Slot slot() const { return slot_; }
  Priority priority() const { return priority_; }

  /// Whether it has memory on the device. That memory is not yet a valid copy during a restore, or before an
  /// overwrite has been queued.
  bool has_block() const { return static_cast<bool>(block_); }
  cl_mem memory() const { return block_.memory.get(); }
  /// Follows the last command of the kernel queue that uses the block.
  Ticket last_use() const { return block_.last_use; }
  void note_use(Ticket ticket) { block_.last_use = ticket; }
  /// Records a use in `frame`, and returns whether it is the first in that frame.
  bool note_frame(std::uint64_t frame) { return std::exchange(last_frame_, frame) != frame; }

  /// Whether an operation in progress needs it to stay where it is.
  bool is_held() const { return holds_ != 0; }
  /// Whether other code has its `cl_mem`, and may have queued work on it at any time.
  bool is_exposed() const { return is_borrowed_ || leases_ != 0; }
  /// Whether it stays on the device until the program lets it go.
  bool is_fixed() const { return is_pinned_ || is_exposed(); }

  /// Where the program is told that it is. A transfer in flight counts as complete.
  Place place() const {
    if (transfer.is_write_back()) return Place::host;
    return has_block() ? Place::device : copies.nearest_off_device();
  }
  /// Its row in the buffer table.
  BufferInfo info() const {
    return {.id = id,
            .name = name,
            .bytes = bytes(),
            .place = place(),
            .restores = transfer.restores(),
            .evictions = evictions_,
            .priority = priority_,
            .pinned = is_pinned_,
            .write_backs = transfer.write_backs()};
  }

  const BufferId id;
  const std::string name;
  const Shape shape;
  Copies copies;
  Transfer transfer;
  HostQueuePlace host_queue_place;

 private:
  friend class Residency;

  Slot slot_ = 0;
  Priority priority_ = Priority::normal;
  DeviceBlock block_;
  unsigned holds_ = 0;
  unsigned leases_ = 0;
  bool is_pinned_ = false;
  bool is_borrowed_ = false;
  bool is_held_in_planner_ = false;
  Ledger::FixedToken fixed_line_;
  std::uint64_t evictions_ = 0;
  std::optional<std::uint64_t> last_frame_;
};

/// One buffer that an operation needs on the device.
struct Use {
  Entry* entry = nullptr;
  Access access = Access::read;
};

}  // namespace tandem::detail
