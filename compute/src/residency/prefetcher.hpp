#pragma once

#include "planner/prefetch_window.hpp"
#include "residency/residency.hpp"

namespace tandem::detail {

/// Overlaps transfers with kernels. After each launch it starts the restores that the planner expects next,
/// and the write-backs that will make room for the restores after those.
///
/// PrefetchWindow says how far it looks, and `DeviceModel::prefetch` follows its decisions for predictions.
class Prefetcher {
 public:
  explicit Prefetcher(Residency& residency);

  /// Starts those transfers. It never throws: the launch that needs a buffer meets any failure again, and
  /// reports it.
  void run() noexcept;
  /// Serves `ManagedMemory::prefetch`. Returns whether the buffer is now on the device or on its way.
  bool request(Entry& entry);
  /// Stops tracking a buffer that has been used or dropped.
  void forget(const Entry& entry) {
    if (ahead_.empty() && in_flight_.empty()) return;
    std::erase(ahead_, &entry);
    std::erase(in_flight_, &entry);
    if (entry.packing.copy) forget(*entry.packing.copy);
  }
  /// Waits for every restore that it has started.
  void finish();

 private:
  void look_ahead();
  /// Starts evictions until `bytes` will be spare. Returns false if that would displace something needed
  /// sooner.
  bool make_way_for(const Entry& wanted, Bytes bytes, PrefetchWindow::Action action);
  bool start(Entry& entry);
  void finish_restore(Entry& entry);

  Residency& residency_;
  std::vector<Entry*> ahead_;     // prefetched and not used yet
  std::deque<Entry*> in_flight_;  // restores that may not have been seen to end, oldest first
};

}  // namespace tandem::detail
