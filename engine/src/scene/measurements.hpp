#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "scene/measuring.hpp"
#include "scene/plots.hpp"

namespace tandem::engine {

/// The latest result of a measurement that is repeated in each frame.
template <class Result>
class LatestResult {
 public:
  void add(Pending<Result> pending) {
    // If the device is far behind, the oldest are kept, since they will arrive first.
    constexpr std::size_t most_pending = 4;
    if (pending_.size() == most_pending) pending_.pop_back();
    pending_.push_back(std::move(pending));
  }

  /// Takes in what has arrived, or if it `waits`, everything. Returns whether that was anything.
  bool update(bool waits) {
    std::optional<Pending<Result>> newest;
    for (; !pending_.empty() && (waits || pending_.front().bytes.ready()); pending_.pop_front())
      newest = std::move(pending_.front());
    if (newest) result_ = newest->decode(newest->bytes.get());
    return newest.has_value();
  }

  const std::optional<Result>& result() const { return result_; }

  /// The frame that last asked for it.
  std::uint64_t frame = 0;

 private:
  std::deque<Pending<Result>> pending_;
  std::optional<Result> result_;
};

/// Keeps the measurements of recent frames by name, and passes those that are curves on to the plots.
class Measurements {
 public:
  /// `plots` must outlive it.
  explicit Measurements(Plots& plots) : plots_(plots) {}

  /// Each returns the latest result, which is that of `pending` if it `waits`.
  Samples add(const Plots::Key& key, Pending<PlotPoints> pending, Stroke stroke, bool waits);
  std::optional<Statistics> add(std::string_view name, std::uint64_t frame, Pending<Statistics> pending,
                                bool waits);
  /// Gives the plots the curves that have arrived, or if it `waits`, those that were started last.
  void deliver(bool waits);
  /// Forgets what the frames just before this one have not asked for, so that no old result is returned
  /// later.
  void forget_unused(std::uint64_t frame);

 private:
  struct MeasuredCurve : LatestResult<PlotPoints> {
    Stroke stroke = Stroke::solid;
  };

  Plots& plots_;
  /// By plot and series.
  std::map<std::pair<std::string, std::string>, MeasuredCurve> curves_;
  std::map<std::string, LatestResult<Statistics>> statistics_;
};

}  // namespace tandem::engine
