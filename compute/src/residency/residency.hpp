#pragma once

#include "residency/mover.hpp"
#include "residency/read_verifier.hpp"

namespace tandem::detail {

/// Keeps managed buffers within the budget. It asks the Planner what to evict, and has five owners do the
/// work:
///
/// - the Ledger changes charges;
/// - each buffer's Copies say which of its copies are valid;
/// - the DeviceHeap creates, pools and releases device memory;
/// - the Mover starts and finishes transfers to and from the device;
/// - Retry decides what follows a driver's refusal.
///
/// Residency itself decides only which buffers have a block on the device. A `cause` completes the journal's
/// "evicted 'x' ...", as in "for 'y'".
class Residency final : public Evictor {
 public:
  Residency(Driver& driver, Timeline& timeline, const MemoryOptions& options, const Governor& governor);

  Driver& driver() { return driver_; }
  Timeline& timeline() { return timeline_; }
  Planner& planner() { return planner_; }
  Ledger& ledger() { return ledger_; }
  DeviceHeap& heap() { return heap_; }
  Mover& mover() { return mover_; }
  Retry& retry() { return retry_; }
  BackingStore& backing() { return backing_; }
  Checksummer& checksummer() { return checksummer_; }
  ReadVerifier& verifier() { return verifier_; }

  // The buffers.

  void add(Entry& entry);
  /// Must directly precede the entry's destruction.
  void remove(Entry& entry);
  Entry& entry(Slot slot) const { return *entries_[slot]; }
  /// Records that a queued command writes the entry's block.
  void mark_written(Entry& entry);
  /// How many writes have been recorded.
  std::uint64_t writes() const { return writes_; }
  /// The names of the buffers that have been written since `writes()` was `count`.
  std::vector<std::string> written_since(std::uint64_t count) const;

  // What keeps a buffer on the device. To be pinned or leased, it must be there already.

  /// Gives a new entry memory that the program allocated, and that is never evicted.
  void borrow(Entry& entry, cl_mem memory);
  void set_pinned(Entry& entry, bool is_pinned);
  void begin_lease(Entry& entry);
  void end_lease(Entry& entry);
  void set_priority(Entry& entry, Priority priority);
  /// Keeps the entry from being evicted until `release`. Prefer a Hold or a WorkingSet.
  void hold(Entry& entry);
  void release(Entry& entry) noexcept;
  /// The evictable buffers that operations in progress hold on the device.
  std::vector<LedgerLine> held_lines() const;

  // Room on the device.

  /// Gives a held entry a block, from the pool or the driver, and evicts if it must. Returns whether the
  /// block holds zeros.
  bool give_block(Entry& entry);
  /// The same for a prefetch, with no eviction and no retry. Returns nothing if it got no block.
  std::optional<bool> try_give_block(Entry& entry);
  void make_room(Bytes bytes, const std::string& cause) override { clear_space(bytes, nullptr, cause); }
  /// The next buffer to evict, or null if none can be. With `for_prefetch_of`, it must be one that is needed
  /// later than that buffer.
  Entry* victim(const Entry* for_prefetch_of = nullptr);
  /// Starts to evict. A buffer with no other copy keeps its block until its write-back has succeeded.
  void evict(Entry& entry, const std::string& cause);

  // Transfers in flight.

  /// Waits for the entry's transfer, if it has one. An entry that was being evicted keeps its block.
  void finish_transfer(Entry& entry);
  /// Completes the evictions whose write-backs have ended, without waiting.
  void poll_write_backs();
  /// Waits for every write-back, and completes those evictions.
  void finish_write_backs();

 private:
  void update_fixed_line(Entry& entry);
  void clear_space(Bytes bytes, const Shape* reusable, const std::string& cause);
  cl_int attach_block(Entry& entry, bool from_pool);
  void detach_block(Entry& entry);
  void complete_transfer(Entry& entry, cl_int status);
  void finish_oldest_write_back();

  Driver& driver_;
  Timeline& timeline_;
  Ledger ledger_;
  Planner planner_;
  BackingStore backing_;
  Checksummer checksummer_;
  DeviceHeap heap_;
  Retry retry_;
  Mover mover_;
  ReadVerifier verifier_;
  std::vector<Entry*> entries_;  // by slot
  std::uint64_t writes_ = 0;
};

/// Keeps an entry from being chosen for eviction while it lives.
class Hold {
 public:
  Hold(Residency& residency, Entry& entry) : residency_(residency), entry_(entry) { residency.hold(entry); }
  ~Hold() { residency_.release(entry_); }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;

 private:
  Residency& residency_;
  Entry& entry_;
};

}  // namespace tandem::detail
