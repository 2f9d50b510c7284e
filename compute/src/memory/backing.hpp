#pragma once

#include "memory/entry.hpp"

namespace tandem::detail {

/// Where contents live off the device: host memory up to its budget, the disk beyond, and sources.
class Backing {
 public:
  Backing(Driver& driver, const Planner& planner, MemoryStats& counts, const MemoryOptions& options);

  /// Memory for a lasting copy of `size` bytes; empty if that should go to the disk instead. To make room it
  /// drops copies that exist elsewhere too, then spills those that the planner no longer expects. It never
  /// spills one that is expected: in a loop, the newcomer is the one needed last.
  HostBlock room_for(Bytes size);
  /// The same for a copy that only saves time, and only from what is free.
  HostBlock spare_room_for(Bytes size);
  /// Memory for the length of one transfer, outside the budget.
  HostBlock stage(Bytes size, const std::string& buffer);
  SpillFile& spill_file() { return spill_file_; }
  /// Writes whole contents to the disk.
  SpillRecord spill(std::span<const std::byte> contents, const std::string& buffer);

  /// Copies `range` of contents that are not only on the device.
  void read(const Entry& entry, ByteRange range, std::byte* to);
  /// Runs the buffer's source.
  void produce(const Entry& entry, std::span<std::byte> contents);
  /// The buffer whose source is running, if any. The Device is in the middle of an operation then.
  const Entry* producing() const { return producing_; }

  /// Must follow any change to an entry's copies, motion or holds.
  void refile(Entry& entry);
  /// Forgets every copy off the device.
  void drop_copies(Entry& entry);

  void set_budget(Budget budget);
  /// On an integrated GPU, the automatic budget is what the device's budget leaves of the host's memory. The
  /// first of these reads how much that is for both tiers together. Elsewhere they do nothing.
  void observe_host(Bytes on_device);
  void leave_to_device(Bytes device_budget);
  /// Drops and spills until the budget holds.
  void fit();
  void end_frame();
  void report(MemoryStats& stats) const;

 private:
  Bytes budget() const { return requested_.value_or(automatic_budget_); }
  void give_up_host_copy(Entry& entry);

  Driver& driver_;
  const Planner& planner_;
  MemoryStats& counts_;
  Bytes capacity_;
  Bytes share_;
  Bytes automatic_budget_;
  std::optional<Bytes> requested_;
  Bytes for_both_tiers_ = 0;
  HostHeap heap_;
  HostHeap staging_;
  SpillFile spill_file_;
  // Host copies that may be given up, oldest first.
  std::list<Entry*> redundant_;
  std::list<Entry*> sole_;
  const Entry* producing_ = nullptr;
};

}  // namespace tandem::detail
