#pragma once

#include "residency/entry.hpp"

namespace tandem::detail {

/// The tiers behind the device: host memory up to its budget, the disk beyond that, and the buffers' sources.
/// It provides room in them and reads from them, and it chooses which host copies to give up.
class BackingStore {
 public:
  BackingStore(Driver& driver, const Planner& planner, MemoryCounters& counters,
               const MemoryOptions& options);

  /// Host memory for a copy of `size` bytes, or an empty block if that copy should go to the disk. To make
  /// room it first drops host copies that exist elsewhere too, then spills those that the planner no longer
  /// expects. It never spills one that is expected, because in a loop the buffer being evicted now is the one
  /// needed last.
  HostBlock room_for(Bytes size);
  /// The same for a copy that only saves time. It gives up no other copy, and does not wait for pinning.
  HostBlock spare_room_for(Bytes size);
  /// Host memory for the duration of one transfer, which does not count against the budget.
  HostBlock stage(Bytes size, const std::string& buffer);
  SpillFile& spill_file() { return spill_file_; }
  /// Writes whole contents to the disk.
  SpillRecord spill(std::span<const std::byte> contents, const std::string& buffer);

  /// Copies `range` of the contents from the zeros, the host, the disk or the source, one of which must be
  /// a valid copy.
  void read(const Entry& entry, ByteRange range, std::byte* to);
  /// Runs the buffer's source.
  void produce(const Entry& entry, std::span<std::byte> contents);
  /// The buffer whose source is running, or null. While there is one, the Device is in the middle of an
  /// operation and must not be called.
  const Entry* producing() const { return producing_; }

  /// Puts the entry's host copy in the right line to be given up, or in none. It must follow any change to
  /// the entry's copies, transfer or holds; the end of the last Hold calls it.
  void requeue(Entry& entry);
  /// Takes an entry that is about to be destroyed out of those lines.
  void forget(Entry& entry) { move_to_queue(entry, nullptr); }

  void set_budget(Budget budget);
  /// On an integrated GPU, reads how much host memory the device and the host tier can have together.
  void observe_host(Bytes on_device);
  /// On an integrated GPU, sets the automatic host budget to what the device's budget leaves of that.
  void leave_to_device(Bytes device_budget);
  /// Drops and spills host copies until they fit the host budget.
  void fit();
  void end_frame();
  void report(MemoryStats& stats) const;

 private:
  Bytes budget() const { return requested_.value_or(automatic_budget_); }
  void give_up_host_copy(Entry& entry);
  void spill_ahead(Bytes size);
  /// Waits for the entry's early spill, and returns whether it had one that has succeeded.
  bool finish_early_spill(Entry& entry);
  static void move_to_queue(Entry& entry, std::list<Entry*>* queue);

  Driver& driver_;
  const Planner& planner_;
  MemoryCounters& counters_;
  Bytes capacity_;
  Bytes sharers_;
  Bytes share_;
  Bytes automatic_budget_;
  std::optional<Bytes> requested_;
  Bytes for_both_tiers_ = 0;
  HostHeap heap_;
  HostHeap staging_;
  SpillFile spill_file_;
  // The host copies that may be given up, oldest first: those that exist elsewhere too, and those that must
  // be spilled.
  std::list<Entry*> redundant_;
  std::list<Entry*> sole_;
  const Entry* producing_ = nullptr;
};

}  // namespace tandem::detail
