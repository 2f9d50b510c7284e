#pragma once

#include <algorithm>
#include <list>
#include <mutex>

#include "planner/planner.hpp"
#include "residency/copies.hpp"
#include "residency/packer.hpp"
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
  /// Whether they go on from there to the disk.
  bool is_spill() const { return static_cast<bool>(spill_); }
  /// How many restores the buffer has had.
  std::uint64_t restores() const { return restores_; }
  std::uint64_t write_backs() const { return write_backs_; }

 private:
  friend class Mover;
  enum class Kind { none, restore, write_back };

  Kind kind_ = Kind::none;
  Command command_;
  /// The buffer's last use before the transfer. A read may be queued during a write-back, behind later
  /// kernels.
  Ticket follows_ = 0;
  /// The host's end of the transfer, unless that is the buffer's valid copy on the host.
  HostBlock staging_;
  /// Whether a source is filling `staging_`, which then becomes the buffer's copy on the host.
  bool keeps_staging_ = false;
  SpillRecord spill_;
  /// Takes the place of `command_` where the disk or a source is involved.
  std::future<void> background_;
  /// It is ready once a source in the background has returned or thrown.
  std::future<void> source_ended_;
  /// The next try is then made on the Device's thread, which can retry, and report the cause.
  bool has_failed_in_background_ = false;
  std::uint64_t restores_ = 0;
  std::uint64_t write_backs_ = 0;
};

/// Keeps a thread-safe source from running once its buffer's last handle has gone, and with it perhaps what
/// the source refers to. Any thread may use it.
class SourceGate {
 public:
  /// Throws if the gate is closed.
  void run(const Source<std::byte>& source, std::span<std::byte> contents) {
    const std::scoped_lock lock(mutex_);
    if (is_closed_) throw Error(ErrorCode::closed, {}, "the buffer is gone.");
    source(contents);
  }
  /// Waits for a source that is running.
  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
  }

 private:
  std::mutex mutex_;
  bool is_closed_ = false;
};

/// Spaces out the repeats of a check that keeps finding nothing to gain.
class Backoff {
 public:
  /// Whether the check should be made, when what is counted has reached `count`.
  bool is_due(std::uint64_t count) const { return count >= due_; }
  /// Whether the last check did gain something.
  bool has_gained() const { return has_gained_; }
  void gained() {
    has_gained_ = true;
    pause_ = 0;
  }
  void gained_nothing(std::uint64_t count) {
    has_gained_ = false;
    pause_ = std::clamp<std::uint64_t>(4 * pause_, 8, 512);
    due_ = count + pause_;
  }

 private:
  std::uint64_t due_ = 0;
  std::uint64_t pause_ = 0;
  bool has_gained_ = false;
};

/// How a buffer packs. Only PackedCopies changes it.
struct PackingState {
  /// The packed copy is a buffer of its own, and so is evicted, spilled and restored like any other.
  std::unique_ptr<Entry> copy;
  /// For such a copy, the buffer whose contents it holds.
  Entry* original = nullptr;
  PackingPlan plan;
  /// The revision of the contents that `plan` was made for.
  std::optional<std::uint64_t> planned_revision;
  /// Whether the planner has been told that it packs.
  bool is_promising = false;
  /// Counts evictions.
  Backoff backoff;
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
  std::uint64_t evictions() const { return evictions_; }

  /// Whether it has memory on the device. That memory is not yet a valid copy during a restore, or before an
  /// overwrite has been queued.
  bool has_block() const { return static_cast<bool>(block_); }
  cl_mem memory() const { return block_.memory.get(); }
  /// Follows the last command of the kernel queue that uses the block.
  Ticket last_use() const { return block_.last_use; }
  void note_use(Ticket ticket) { block_.last_use = ticket; }
  /// Returns whether its bytes have yet to be counted among those that `frame` needs, as the caller then
  /// does.
  bool count_in_frame(std::uint64_t frame) {
    return !is_fixed() && std::exchange(counted_frame_, frame) != frame;
  }

  /// Whether an operation in progress needs it to stay where it is.
  bool is_held() const { return holds_ != 0; }
  /// Whether other code has its `cl_mem`, and may have queued work on it at any time.
  bool is_exposed() const { return is_borrowed_ || leases_ != 0; }
  /// Whether it stays on the device until the program lets it go.
  bool is_fixed() const { return is_pinned_ || is_exposed(); }

  /// Where the program is told that it is. A transfer in flight counts as complete.
  Place place() const {
    if (transfer.is_write_back()) return transfer.is_spill() ? Place::disk : Place::host;
    if (has_block()) return packing.original != nullptr ? Place::packed : Place::device;
    return copies.is_packed() ? packing.copy->place() : copies.nearest_off_device();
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
            .write_backs = transfer.write_backs(),
            .packed = packing.copy ? packing.copy->bytes() : 0};
  }

  const BufferId id;
  const std::string name;
  const Shape shape;
  Copies copies;
  Transfer transfer;
  HostQueuePlace host_queue_place;
  PackingState packing;
  /// When next to check whether kernels that may write this buffer really do. It counts evictions.
  Backoff write_check;
  /// Follows the uses after which its copies were last verified. They may still turn out to have failed.
  Ticket last_verified_use = 0;
  /// Set if its source is thread-safe.
  std::shared_ptr<SourceGate> source_gate;
  /// For a stream's frame that the program has yet to get: the pinned memory that its source copies. A
  /// restore uploads straight from there.
  const std::byte* stream_slot = nullptr;
  /// Whether its contents have ever been declared dead.
  bool was_discarded = false;
  /// Whether the last use that the planner was told of could both read and write it.
  bool was_last_updated = false;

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
  bool is_counted_as_leased_ = false;
  Ledger::FixedToken fixed_line_;
  std::uint64_t evictions_ = 0;
  std::optional<std::uint64_t> counted_frame_;
};

/// One buffer that an operation needs on the device.
struct Use {
  Entry* entry = nullptr;
  Access access = Access::read;
  /// Whether a checksum will tell if a use that may write has done so.
  bool is_write_verified = false;
};

}  // namespace tandem::detail
