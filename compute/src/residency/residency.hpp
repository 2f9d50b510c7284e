#pragma once

#include "residency/mover.hpp"
#include "residency/packed_copies.hpp"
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
  PackedCopies& packed() { return packed_; }

  // The buffers.

  void add(Entry& entry);
  /// Must directly precede the entry's destruction.
  void remove(Entry& entry);
  /// Sets the function that `remove` first calls.
  void on_remove(std::function<void(const Entry&)> forget) { on_remove_ = std::move(forget); }
  /// Waits for every thread that works on a buffer, before the Device closes.
  void wait_for_background();
  /// The entry in each slot, or null. Evicting a buffer may remove its packed copy.
  std::span<Entry* const> entries() const { return entries_; }
  /// Records that a queued command writes the entry's block. If the write `is_verified`, it may turn out to
  /// have changed nothing.
  void mark_written(Entry& entry, bool is_verified = false);
  /// Makes the contents zeros, and takes the block away. The entry must be neither held nor fixed.
  void discard(Entry& entry);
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
  void make_room(Bytes bytes, const std::string& cause) override { clear_space(bytes, 0, nullptr, cause); }
  /// Evicts as `give_block` would, but allocates nothing.
  void make_way(const Entry& entry, const std::string& cause) {
    clear_space(entry.bytes(), packed_.elbow_room(), &entry.shape, cause);
  }
  /// What a prefetch may allocate without evicting.
  Bytes spare() const { return ledger_.spare() - std::min(ledger_.spare(), packed_.elbow_room()); }
  /// The next buffer to evict, or null if none can be. With `for_prefetch_of`, it must be one that is needed
  /// later than that buffer.
  Entry* victim(const Entry* for_prefetch_of = nullptr);
  /// Starts to evict. A buffer with no other copy keeps its block until its write-back has succeeded.
  void evict(Entry& entry, const std::string& cause);
  /// Evicts the entry and its packed copy, and waits for that.
  void evict_now(Entry& entry, const std::string& cause);

  // Transfers in flight.

  /// Waits for the entry's transfer, if it has one. An entry that was being evicted keeps its block.
  void finish_transfer(Entry& entry);
  /// Completes the evictions whose write-backs have ended, without waiting.
  void poll_write_backs();
  /// Waits for write-backs, oldest first, until the ledger has `bytes` to spare or none is left.
  void finish_write_backs_for(Bytes bytes);
  /// Waits for every write-back, and completes those evictions.
  void finish_write_backs();

 private:
  void update_fixed_line(Entry& entry);
  void clear_space(Bytes bytes, Bytes elbow_room, const Shape* reusable, const std::string& cause);
  cl_int attach_block(Entry& entry, bool from_pool);
  void detach_block(Entry& entry);
  void complete_transfer(Entry& entry, cl_int status);
  void finish_oldest_write_back();
  void complete_eviction(Entry& entry);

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
  PackedCopies packed_;
  std::function<void(const Entry&)> on_remove_;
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
