#pragma once

#include "memory/residency.hpp"

namespace tandem::detail {

/// Keeps the link busy: after each launch it starts the restores that the planner expects next, and the
/// write-backs that will make room for those after them.
///
/// Whatever is on its way holds memory that could have kept a buffer resident, so it looks only as far ahead
/// as overlap needs: one upload running and one queued behind it, and as many write-backs again.
class Prefetcher {
 public:
  explicit Prefetcher(Residency& residency) : residency_(residency) {}

  /// Never throws: the launch that needs a buffer meets any failure again, and reports it.
  void run() noexcept;
  /// The program's own request. Returns whether the buffer is now on the device or on its way.
  bool request(Entry& entry);
  /// The buffer has been used or dropped, so it no longer counts as being ahead.
  void forget(const Entry& entry) {
    if (ahead_.empty() && in_flight_.empty()) return;
    std::erase(ahead_, &entry);
    std::erase(in_flight_, &entry);
  }
  /// Waits for every restore that it has started.
  void finish();

 private:
  void look_ahead();
  /// Starts evictions until `bytes` will be spare. Returns false if that would displace something needed
  /// sooner.
  bool clear_way(const Entry& wanted, Bytes bytes, bool only_write_backs);
  bool start(Entry& entry);
  void settle_arrival(Entry& entry);

  Residency& residency_;
  std::vector<Entry*> ahead_;     // prefetched and not used yet
  std::deque<Entry*> in_flight_;  // restores that may not have been seen to end, oldest first
};

}  // namespace tandem::detail
