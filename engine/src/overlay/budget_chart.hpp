#pragma once

#include <future>
#include <optional>
#include <stop_token>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/detail/use_log.hpp>
#include <tandem/compute/device.hpp>

#include "overlay/widgets.hpp"

namespace tandem::engine {

/// Draws what a frame's transfers would cost under each budget. While the chart is in sight, it logs the uses
/// of a few seconds, has them replayed on another thread, and begins again.
class BudgetChart {
 public:
  BudgetChart() = default;
  ~BudgetChart() { stop_.request_stop(); }
  BudgetChart(const BudgetChart&) = delete;
  BudgetChart& operator=(const BudgetChart&) = delete;

  /// Returns a budget if the user has clicked one. Without a measured `time_per_byte`, it assumes one, and
  /// says so.
  std::optional<Budget> draw(Device& device, std::optional<Milliseconds> time_per_byte);

  /// The least budget that is predicted to move no more than any larger one would.
  std::optional<Bytes> knee(const Device& device) const;

 private:
  struct Prediction {
    std::vector<Traffic> curve;
    Milliseconds duration{};
  };

  void update(Device& device);
  std::optional<Budget> draw_curve(const widgets::Chart& chart, const Device& device,
                                   std::optional<Milliseconds> time_per_byte) const;
  /// The bytes that a frame would move with this much room, between the points of the curve.
  double moved_with(double room) const;

  std::vector<Traffic> curve_;
  std::stop_source stop_;
  std::future<Prediction> predicting_;
  std::uint64_t last_frame_ = 0;
  Milliseconds rests_until_{};
  /// Set while uses are being logged.
  std::optional<Milliseconds> logs_until_;
};

}  // namespace tandem::engine
