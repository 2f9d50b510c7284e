#pragma once

#include <deque>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

#include "overlay/explanations.hpp"

namespace tandem::engine {

/// The ledger, now and over time, and the controls of the budgets.
class MemoryPanel {
 public:
  /// Keeps the history going, also while the panel is folded.
  void observe(const Device& device);
  void draw(Device& device, const RecentFrames& recent);

 private:
  void draw_history() const;

  std::deque<MemoryStats> history_;
  Milliseconds observed_at_{};
};

}  // namespace tandem::engine
