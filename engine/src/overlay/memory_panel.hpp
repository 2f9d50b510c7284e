#pragma once

#include <deque>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

#include "overlay/budget_chart.hpp"
#include "overlay/budget_row.hpp"

namespace tandem::engine {

/// Shows the ledger, now and over time, and the controls for the budgets.
class MemoryPanel {
 public:
  /// Adds a sample to the history. Call it even while the panel is collapsed.
  void observe(const Device& device);
  void draw(Device& device, std::optional<Milliseconds> time_per_byte);

  const BudgetChart& chart() const { return chart_; }

 private:
  void draw_history() const;

  BudgetRow budget_{
      "budget",
      "Device memory for rendering and compute together. The amber line is the floor: a frame cannot "
      "run in less, so the budget rises to it."};
  BudgetRow host_budget_{"host budget", "Host memory for evicted data. What does not fit goes to the disk."};
  BudgetChart chart_;
  std::deque<MemoryStats> history_;
  Milliseconds observed_at_{};
};

}  // namespace tandem::engine
