#include <tandem/io/detail/histogram.hpp>

#include <algorithm>
#include <cmath>

namespace tandem {
namespace {

// Returns the bounds of the values without the share `tail` at each end. It reorders them.
ValueBounds without_tails(std::vector<double>& values, double tail) {
  const auto count = static_cast<std::ptrdiff_t>(tail * static_cast<double>(values.size()));
  std::ranges::nth_element(values, values.begin() + count);
  const double low = values[count];
  std::ranges::nth_element(values, values.end() - 1 - count);
  return {low, *(values.end() - 1 - count)};
}

}  // namespace

Histogram::Histogram(std::vector<double> values, double quantum) {
  constexpr double most_bins = 4096;
  constexpr double largest = 1e307;  // Beyond it, the difference of two values could overflow.
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return;
  for (double& value : values) {
    value = std::clamp(value, -largest, largest);
    bounds_.include({value, value});
  }
  bulk_ = without_tails(values, 0.0005);
  ValueBounds binned = bounds_;
  const ValueBounds most = without_tails(values, 0.0001);
  if (const double spread = most.max - most.min; spread > 0 && bounds_.max - bounds_.min > 256 * spread)
    binned = {std::max(bounds_.min, most.min - spread), std::min(bounds_.max, most.max + spread)};

  const double extent = binned.max - binned.min + quantum;
  const bool has_extent = std::isnormal(extent / most_bins);
  if (has_extent)
    width_ = quantum > 0 ? std::ceil(extent / quantum / most_bins) * quantum : extent / most_bins;
  start_ = binned.min - (has_extent ? quantum : width_) / 2;
  bins_.assign(static_cast<std::size_t>(std::max(std::round(extent / width_ + 0.49), 1.0)), 0);
  for (const double value : values) ++bins_[bin_of(value)];
}

std::size_t Histogram::bin_of(double value) const {
  return static_cast<std::size_t>(
      std::clamp((value - start_) / width_, 0.0, static_cast<double>(bins_.size() - 1)));
}

double Histogram::value_of(std::size_t bin) const {
  return start_ + (static_cast<double>(bin) + 0.5) * width_;
}

std::uint64_t Histogram::count_between(double low, double high) const {
  std::uint64_t count = 0;
  if (high < bounds_.min || low > bounds_.max) return count;
  for (std::size_t bin = bin_of(low); bin <= bin_of(high); ++bin) count += bins_[bin];
  return count;
}

double Histogram::quantile(double share, double least) const {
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
  result.bulk_ = {-bulk_.max, -bulk_.min};
  result.start_ = -(start_ + static_cast<double>(bins_.size()) * width_);
  std::ranges::reverse(result.bins_);
  return result;
}

double Histogram::threshold(double low, double high) const {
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
  std::size_t best_to = first;  // Across empty bins all cuts are equally good, so the middle one is taken.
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
