#pragma once

#include <deque>

#include "residency/backing_store.hpp"
#include "residency/retry.hpp"

namespace tandem::detail {

/// Starts and finishes the transfers between the device and the tiers behind it, and tells a buffer's Copies
/// once one has succeeded. It never decides what to move.
///
/// The host sees each transfer succeed before anything depends on it: a kernel is queued only once its
/// uploads have ended, and a block is reused only once its write-back has. So a failed transfer loses
/// nothing, and is simply repeated.
///
/// A large buffer's way to or from the disk, or from a thread-safe source, is taken on a thread of its own.
/// That thread touches nothing but the transfer's two ends. If it fails, the transfer simply has not
/// happened, and the next one for that buffer is made on the Device's thread, which can retry and report the
/// cause.
///
/// A call that may start a transfer needs the entry to have a block, and the caller to hold it, since a retry
/// may evict.
class Mover {
 public:
  Mover(Driver& driver, Timeline& timeline, MemoryCounters& counters, BackingStore& backing, Retry& retry)
      : driver_(driver), timeline_(timeline), counters_(counters), backing_(backing), retry_(retry) {}

  /// Copies host memory into a part of the block, and waits. The caller records the write.
  void upload(Entry& entry, const Part& part, const std::byte* from);
  /// Copies a part of the block to host memory, and waits.
  void download(Entry& entry, const Part& part, std::byte* to);
  /// The same without waiting. It goes on the kernel queue, so that later kernels cannot change what it
  /// reads. `ended` gets its status, and the result is the ticket that follows it.
  Ticket queue_download(Entry& entry, const Part& part, std::byte* to, std::function<void(cl_int)> ended);

  /// Starts to fill the block from the zeros, the host, the disk or the source. It may be done on return.
  /// `cause` completes the journal's "restored 'x' from the host ...".
  void begin_restore(Entry& entry, bool block_is_zeros, const std::string& cause);
  /// Counts a restore. `begin_restore` does that itself.
  void count_restore(Entry& entry);
  /// Whether `begin_restore` would leave the slow part to the driver or to another thread.
  static bool restores_in_background(const Entry& entry);
  /// Starts to copy the block to the host, or to the disk if the host has no room. It may be done on return.
  void begin_write_back(Entry& entry);

  /// Waits for the entry's transfer, and returns the status for `complete`.
  cl_int await(Entry& entry);
  /// The same, but returns nothing if the transfer is still running.
  std::optional<cl_int> poll(Entry& entry);
  /// Records the copy that an ended transfer has made. If the driver failed in it, it is first repeated.
  /// If it failed in the background, there is no new copy.
  void complete(Entry& entry, cl_int status);
  void wait_for_background(Entry& entry);
  /// For an entry that is about to be destroyed: waits until no transfer uses its host memory.
  void abandon(Entry& entry);

  /// The entry whose write-back has been in flight longest, or null if there is none.
  Entry* oldest_write_back() const { return write_backs_.empty() ? nullptr : write_backs_.front(); }
  std::size_t write_backs() const { return write_backs_.size(); }
  /// The device memory that the write-backs in flight will free.
  Bytes write_back_bytes() const { return write_back_bytes_; }

 private:
  /// The ticket that a transfer of this buffer must wait for.
  Ticket last_use(const Entry& entry) { return entry.is_exposed() ? timeline_.issue() : entry.last_use(); }
  cl_int start_upload(Entry& entry, const Part& part, const std::byte* from, Command& command);
  cl_int start_download(Entry& entry, const Part& part, std::byte* to, Command& command);
  /// Returns a function that any thread may call to move a part of the block, and that waits for it.
  template <auto Enqueue>
  auto background_transfer(Entry& entry, cl_command_queue queue);
  /// Host memory for the source to fill. `is_kept` says whether that becomes the buffer's copy on the host.
  HostBlock room_for_source(const Entry& entry, bool& is_kept);
  void restore_from_host_or_source(Entry& entry);
  void restore_in_background(Entry& entry);
  void spill_in_background(Entry& entry);
  void complete_in_background(Entry& entry);
  void restore_from_disk(Entry& entry);
  void write_back_to_disk(Entry& entry);
  /// Marks the entry's transfer as no longer in flight, and returns what kind it was.
  Transfer::Kind end_transfer(Entry& entry);

  Driver& driver_;
  Timeline& timeline_;
  MemoryCounters& counters_;
  BackingStore& backing_;
  Retry& retry_;
  std::deque<Entry*> write_backs_;  // oldest first
  Bytes write_back_bytes_ = 0;
};

}  // namespace tandem::detail
