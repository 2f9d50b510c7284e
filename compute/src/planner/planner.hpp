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

/// Decides what to evict and what to prefetch, from the uses that it has seen. It moves nothing and knows no
/// driver, so traces replay through the very code that runs live. Each use costs time logarithmic in the
/// buffers.
class Planner {
 public:
  explicit Planner(Policy policy) : policy_(policy) {}

  void set_policy(Policy policy);

  /// A buffer that is not resident and has never been used.
  Slot add();
  void remove(Slot slot);
  void set_resident(Slot slot, bool resident);
  /// A held buffer is never a victim.
  void set_held(Slot slot, bool held);
  void set_priority(Slot slot, Priority priority);

  /// One launch used these, each listed once.
  void record_launch(std::span<const SlotUse> uses);
  /// The program says that it needs this buffer next.
  void expect_now(Slot slot);

  /// The resident buffer to evict next; nothing if all are held.
  std::optional<Slot> victim();
  /// The same, but only if it is needed later than `wanted` and has no higher priority.
  std::optional<Slot> victim_for_prefetch(Slot wanted);
  /// Up to `count` buffers that are not resident and are reliably expected, soonest first. The list is valid
  /// until the next call.
  std::span<const Slot> upcoming(std::size_t count);
  /// Whether the last forecast for this buffer has neither expired nor been given up.
  bool is_expected(Slot slot) const;
  /// Whether a buffer that is not resident has outstayed every gap that its history knows.
  bool is_forsaken(Slot slot) const {
    return !is_expected(slot) && buffers_[slot].history.revise(now_).abandoned;
  }
  bool expects_overwrite(Slot slot) const { return buffers_[slot].history.expects_overwrite(); }

 private:
  struct Tracked {
    UseHistory history;
    Forecast forecast;
    Priority priority = Priority::normal;
    bool resident = false;
    bool held = false;
    bool missed = false;  // a forecast has expired since the last use
    bool is_unfiled = false;
  };

  /// Puts a buffer in the queues that its state calls for.
  void file(Slot slot);
  void file_later(Slot slot);
  std::uint64_t eviction_key(const Tracked& buffer) const;
  void revise_expired();

  Policy policy_;
  Tick now_ = 0;
  // The first and second use of the buffer that was last used for a second time.
  Tick first_reuse_came_at_ = 0;
  Tick first_reuse_at_ = 0;
  std::vector<Tracked> buffers_;
  std::vector<Slot> free_slots_;
  std::vector<Slot> unfiled_;  // used since they were last filed
  IndexedHeap victims_;        // resident and not held, first to go on top
  IndexedHeap expiries_;       // resident with a forecast, first to expire on top
  IndexedHeap arrivals_;       // not resident and reliably expected, first due on top
  std::vector<IndexedHeap::Item> peeked_;
  std::vector<Slot> upcoming_;
};

}  // namespace tandem::detail
