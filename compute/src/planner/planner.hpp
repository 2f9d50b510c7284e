#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tandem/compute/memory.hpp>

#include "planner/indexed_heap.hpp"
#include "planner/use_history.hpp"

namespace tandem::detail {

/// A buffer's number in the planner. Numbers are small, and reused after `remove`.
using Slot = std::uint32_t;

struct SlotUse {
  Slot slot = 0;
  bool overwrites = false;
};

/// Decides what to evict and what to prefetch, from the uses that it has seen. It moves nothing and calls no
/// driver, so a recorded trace can be replayed through the same code. Each use costs time logarithmic in the
/// number of buffers.
class Planner {
 public:
  explicit Planner(Policy policy) : policy_(policy) {}

  void set_policy(Policy policy);

  /// Adds a buffer that is not resident and has never been used.
  Slot add();
  void remove(Slot slot);
  void set_resident(Slot slot, bool resident);
  /// A held buffer is never proposed for eviction.
  void set_held(Slot slot, bool held);
  void set_priority(Slot slot, Priority priority);

  /// Says whether evicting this buffer would move nothing over the link, because it packs well. Among the
  /// buffers that are expected again, such ones go first.
  void set_packable(Slot slot, bool packable);
  /// Gives a buffer a packed copy, which is a buffer of its own that is expected whenever the original is,
  /// and is prefetched in its stead. With no `copy`, it takes that away again.
  void set_packed_copy(Slot original, std::optional<Slot> copy);

  /// Records that one launch used these buffers, each of which is listed once.
  void record_launch(std::span<const SlotUse> uses);
  /// Records that the host has replaced the whole contents. The next use then counts as an overwrite.
  void record_host_write(Slot slot) { buffers_[slot].host_write_frame = frame_; }
  /// A frame with no launch does not count.
  void end_frame();
  /// The program says that it needs this buffer next.
  void expect_now(Slot slot);

  /// Forgets a buffer's uses so far, so that no next one is expected.
  void forget_uses(Slot slot);

  /// The resident buffer to evict next, or nothing if all are held.
  std::optional<Slot> victim();
  /// The same, but only if it is needed later than `wanted` and has no higher priority.
  std::optional<Slot> victim_for_prefetch(Slot wanted);
  /// Up to `count` buffers that are not resident and are reliably expected, soonest first. The list is valid
  /// until the next call.
  std::span<const Slot> upcoming(std::size_t count);
  /// Whether the last forecast for this buffer has neither expired nor been given up.
  bool is_expected(Slot slot) const;
  /// Whether a buffer that is not resident has gone unused for longer than its history can explain.
  bool is_abandoned(Slot slot) const {
    return !is_expected(slot) && buffers_[slot].history.revise(now_).abandoned;
  }
  bool expects_overwrite(Slot slot) const { return buffers_[slot].expects_overwrite(); }

 private:
  using FrameNumber = std::uint64_t;

  struct Tracked {
    bool expects_overwrite() const { return is_archived || history.expects_overwrite(); }

    UseHistory history;
    Forecast forecast;
    Priority priority = Priority::normal;
    std::optional<Slot> packed_copy;
    bool packable = false;
    bool resident = false;
    bool held = false;
    bool missed = false;  // a forecast has expired since the last use
    bool awaits_requeue = false;

    std::optional<FrameNumber> use_frame;
    std::optional<FrameNumber> overwrite_frame;
    std::optional<FrameNumber> host_write_frame;  // of a write that no use has followed yet
    bool is_written_by_host = false;
    bool is_used_each_frame = false;
    std::uint32_t later_frames = 0;     // that have used it since the last overwrite
    std::uint32_t laps_read_later = 0;  // how many laps in a row had such a frame
    /// Whether its contents seem to last for several frames and then be replaced, as a ring's do.
    bool is_in_ring = false;
    /// Whether the loop is done with those contents. Only a scrub would read them, and that starts at the
    /// newest, so such buffers are evicted oldest first.
    bool is_archived = false;
  };

  void follow_ring(Slot slot, bool overwrites);
  void update_archived(Tracked& buffer) const;

  /// Puts a buffer into the heaps that its state calls for, and takes it out of the others.
  void requeue(Slot slot);
  void requeue_later(Slot slot);
  void update_packed_copy(const Tracked& original);
  std::uint64_t eviction_key(const Tracked& buffer) const;
  void revise_expired();

  Policy policy_;
  Tick now_ = 0;
  FrameNumber frame_ = 0;
  Tick frame_start_ = 0;
  std::vector<Slot> ring_uses_;  // the buffers of rings that this frame has used
  // When the buffer that most recently got its second use was first and second used. Their difference is the
  // best guess for when another new buffer will be used again.
  Tick latest_first_use_ = 0;
  Tick latest_second_use_ = 0;
  std::vector<Tracked> buffers_;
  std::vector<Slot> free_slots_;
  std::vector<Slot> to_requeue_;  // resident buffers whose heap keys are out of date
  IndexedHeap victims_;           // resident and not held, first to go on top
  IndexedHeap expiries_;          // resident with a forecast, first to expire on top
  IndexedHeap arrivals_;          // not resident and reliably expected, first due on top
  std::vector<IndexedHeap::Item> peeked_;
  std::vector<Slot> upcoming_;
};

}  // namespace tandem::detail
