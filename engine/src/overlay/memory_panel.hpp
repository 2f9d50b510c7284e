#pragma once

#include <deque>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

#include "overlay/explanations.hpp"

namespace tandem::engine {

/// Shows the ledger, now and over time, and the controls for the budgets.
class MemoryPanel {
 public:
  /// Adds a sample to the history. Call it even while the panel is collapsed.
  void observe(const Device& device);
  void draw(Device& device, const RecentFrames& recent);

 private:
  void draw_history() const;

  std::deque<MemoryStats> history_;
  Milliseconds observed_at_{};
};

}  // namespace tandem::engine
