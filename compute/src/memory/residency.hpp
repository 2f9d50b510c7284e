#pragma once

#include <deque>
#include <functional>

#include "memory/backing.hpp"
#include "memory/checksummer.hpp"
#include "memory/ledger.hpp"

namespace tandem::detail {

/// Carries out the planner's decisions: gives buffers blocks on the device, restores and evicts them, and
/// keeps the ledger within the budget.
///
/// The host sees every transfer succeed before anything depends on it: a kernel is queued only once its
/// uploads have ended, and a block is reused only once its write-back has. So a failed transfer loses nothing
/// and is simply tried again. The link stays busy all the same, because the Prefetcher runs ahead.
class Residency {
 public:
  Residency(Driver& driver, Timeline& timeline, const MemoryOptions& options, const Governor& governor);

  Driver& driver() { return driver_; }
  Timeline& timeline() { return timeline_; }
  Ledger& ledger() { return ledger_; }
  Planner& planner() { return planner_; }
  Backing& backing() { return backing_; }
  Checksummer& checksummer() { return checksummer_; }
  Entry& entry(Slot slot) const { return *entries_[slot]; }

  // Buffers (residency.cpp).

  void add(Entry& entry);
  void remove(Entry& entry);
  /// Gives a new entry memory that its user allocated.
  void adopt(Entry& entry, cl_mem memory);
  /// Must follow a change to `pinned`, `leases` or `borrowed`.
  void refile_fixed(Entry& entry);
  void hold(Entry& entry);
  void release(Entry& entry) noexcept;
  /// The device's copy has been changed, or will have been when the kernel queue reaches this point.
  void mark_written(Entry& entry);
  /// How often that has been called, and the buffers for which it has since it was `count`.
  std::uint64_t writes() const { return writes_; }
  std::vector<std::string> written_since(std::uint64_t count) const;
  /// Gives up the device's copy, whatever it holds. There must be no transfer in flight.
  void vacate(Entry& entry);
  /// The ticket that a transfer of this buffer must wait for.
  Ticket last_use(const Entry& entry) {
    return entry.is_exposed() ? timeline_.issue() : entry.block.last_use;
  }

  // Room (room.cpp). `cause` completes "evicted 'x' ...", as in "for 'y'".

  /// What could be allocated without evicting.
  Bytes spare() const;
  /// What write-backs in flight will add to that.
  Bytes leaving_bytes() const { return leaving_bytes_; }
  /// The next buffer to evict, if any can be; with `for_prefetch_of`, only one that is needed later than
  /// that.
  Entry* victim(const Entry* for_prefetch_of = nullptr);
  /// Evicts until `bytes` more fit the budget, or nothing more can go.
  void make_room(Bytes bytes, const std::string& cause) { clear_space(bytes, nullptr, cause); }
  /// The evictable buffers that operations in progress hold on the device.
  std::vector<LedgerLine> held_lines() const;
  /// Gives `entry` a block, from the pool or the driver. Returns whether that holds zeros.
  bool give_block(Entry& entry);
  /// The same from what is spare, with no eviction and no second try; nothing if that is not possible.
  std::optional<bool> try_give_block(Entry& entry);
  /// Frees idle blocks that the kernels have finished with: the long unused, and any beyond a small total.
  void trim_idle_pool();

  // Transfers (transfers.cpp).

  /// Starts to bring the contents into the entry's block; `settle` completes it. From the disk it is done on
  /// return. If it throws, the entry has lost its block again.
  void begin_restore(Entry& entry, bool block_is_zeros, const std::string& cause);
  /// Starts to evict. A buffer with no other copy keeps its block until its write-back has succeeded.
  void evict(Entry& entry, const std::string& cause);
  /// Waits for the entry's transfer, if any. One that was leaving keeps its block, and so is resident again.
  void settle(Entry& entry);
  /// Completes the evictions whose write-backs have ended.
  void poll_write_backs();
  void finish_write_backs();
  /// Moves bytes now, and returns when they have arrived.
  void upload(Entry& entry, const Part& part, const std::byte* from);
  void download(Entry& entry, const Part& part, std::byte* to);

  // Undeclared writes (verification.cpp).

  /// Must precede a use by the program's own code that is declared to read. The entry must be on the device.
  void begin_unverified_read(Entry& entry);
  /// Drops the copies off the device if such a use may have made them stale. It waits for the kernels then.
  void verify_copies(Entry& entry);
  void warn_of_undeclared_write(const std::string& name);

  // A full device (recovery.cpp).

  struct Attempt {
    std::string_view action;  ///< Completes "the driver refused to ...".
    const std::string& subject;
    std::span<const Use> uses;
    /// For an allocation: how many of its bytes the ledger already counts. Otherwise nothing.
    std::optional<Bytes> charged;
  };
  /// Calls `call` until it succeeds. While the driver's answer may mean "full", it learns a lower budget and
  /// evicts in between, a bounded number of times. `call` must do nothing when it fails.
  template <class Call>
  void persist(const Attempt& attempt, Call call) {
    for (unsigned failures = 1;; ++failures) {
      const cl_int status = call();
      if (status == CL_SUCCESS) return;
      recover(attempt, status, failures);
    }
  }
  /// The same for a command on the kernel queue, whose event is kept: on some drivers nothing else tells
  /// that it has failed. `call` may leave the event empty. Returns the ticket that follows it.
  Ticket submit(const Attempt& attempt, const std::function<cl_int(const Enqueue&)>& call);

 private:
  void recover(const Attempt& attempt, cl_int status, unsigned failures);
  [[noreturn]] void give_up(const Attempt& attempt, cl_int status, unsigned failures);

  void clear_space(Bytes bytes, const Shape* reusable, const std::string& cause);
  void attach(Entry& entry, DeviceBlock block);
  DeviceBlock take_from_pool(const Shape& shape);
  void free_oldest_in_pool();
  cl_int allocate(Entry& entry);

  void restore_from_disk(Entry& entry);
  void write_back_to_disk(Entry& entry);
  void complete_oldest_write_back();
  /// Queues a copy between the entry's block and the host, behind the kernels that use the block.
  cl_int start_upload(Entry& entry, const Part& part, const std::byte* from, Command& command);
  cl_int start_download(Entry& entry, const Part& part, std::byte* to, Command& command);
  /// Acts on how the entry's transfer ended, and repeats it if it failed.
  void conclude(Entry& entry, cl_int status);

  Driver& driver_;
  Timeline& timeline_;
  Ledger ledger_;
  Planner planner_;
  Backing backing_;
  Checksummer checksummer_;
  Pool pool_;
  std::vector<Entry*> entries_;  // by slot
  std::deque<Entry*> leaving_;   // oldest write-back first
  Bytes leaving_bytes_ = 0;
  std::uint64_t writes_ = 0;
  bool recovering_ = false;
  bool has_warned_of_write_ = false;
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
