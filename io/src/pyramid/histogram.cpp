#include <tandem/io/histogram.hpp>

#include <algorithm>
#include <cmath>

namespace tandem {

Histogram::Histogram(std::span<const float> values, float quantum) {
  constexpr double most_bins = 4096;
  for (const float value : values) {
    if (std::isfinite(value)) bounds_.include({value, value});
  }
  if (bounds_.empty()) return;
  const double extent = double{bounds_.max} - bounds_.min + quantum;
  if (extent > 0)
    width_ = quantum > 0 ? std::ceil(extent / quantum / most_bins) * quantum : extent / most_bins;
  start_ = bounds_.min - (extent > 0 ? quantum : width_) / 2;
  bins_.assign(static_cast<std::size_t>(std::max(std::round(extent / width_ + 0.49), 1.0)), 0);
  for (const float value : values) {
    if (std::isfinite(value)) ++bins_[bin_of(value)];
  }
}

std::size_t Histogram::bin_of(float value) const {
  return static_cast<std::size_t>(
      std::clamp((value - start_) / width_, 0.0, static_cast<double>(bins_.size() - 1)));
}

float Histogram::value_of(std::size_t bin) const {
  return static_cast<float>(start_ + (static_cast<double>(bin) + 0.5) * width_);
}

std::uint64_t Histogram::count_between(float low, float high) const {
  std::uint64_t count = 0;
  if (high < bounds_.min || low > bounds_.max) return count;
  for (std::size_t bin = bin_of(low); bin <= bin_of(high); ++bin) count += bins_[bin];
  return count;
}

float Histogram::quantile(double share, float least) const {
  double left = share * static_cast<double>(count_between(least, bounds_.max));
  std::size_t bin = bin_of(least);
  for (; bin + 1 < bins_.size(); ++bin) {
    left -= bins_[bin];
    if (left <= 0 && bins_[bin] > 0) break;
  }
  return value_of(bin);
}

Histogram Histogram::negated() const {
  Histogram result = *this;
  result.bounds_ = {-bounds_.max, -bounds_.min};
  result.start_ = -(start_ + static_cast<double>(bins_.size()) * width_);
  std::ranges::reverse(result.bins_);
  return result;
}

float Histogram::threshold(float low, float high) const {
  const std::size_t first = bin_of(low);
  const std::size_t last = bin_of(high);
  double count = 0;
  double sum = 0;
  for (std::size_t bin = first; bin <= last; ++bin) {
    count += bins_[bin];
    sum += bins_[bin] * static_cast<double>(bin);
  }
  double count_below = 0;
  double sum_below = 0;
  double best = -1;
  std::size_t best_from = first;
  std::size_t best_to = first;  // Every cut through an empty valley does equally well, so take its middle.
  for (std::size_t bin = first; bin < last; ++bin) {
    count_below += bins_[bin];
    sum_below += bins_[bin] * static_cast<double>(bin);
    if (count_below == 0 || count_below == count) continue;
    const double gap = (sum - sum_below) / (count - count_below) - sum_below / count_below;
    const double separation = count_below * (count - count_below) * gap * gap;
    if (separation > best) best_from = bin;
    if (separation >= best) best_to = bin;
    best = std::max(best, separation);
  }
  return value_of(best_from) / 2 + value_of(best_to + 1) / 2;
}

}  // namespace tandem
