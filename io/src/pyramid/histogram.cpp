#include <tandem/io/histogram.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tandem {
namespace {

// Of the values strictly between `low` and `high`.
ValueBounds bounds_between(std::span<const float> values, float low, float high) {
  ValueBounds bounds;
  for (const float value : values) {
    if (value > low && value < high) bounds.include({value, value});
  }
  return bounds;
}

constexpr float least_huge_fill = 1e9F;

bool is_customary_fill(float value) {
  constexpr std::array<float, 7> marks = {999, 9999, 99'999, 999'999, 32'767, 32'768, 65'535};
  return std::abs(value) >= least_huge_fill || std::ranges::count(marks, std::abs(value)) > 0;
}

// A mask keeps both of its values, and data in small units keeps a peak that is merely high.
bool lies_apart(float value, ValueBounds others) {
  const double gap = std::max(double{others.min} - value, value - double{others.max});
  const double spread = double{others.max} - others.min;
  return spread > 0 && gap > spread * (std::abs(value) >= least_huge_fill ? 1e5 : 2);
}

std::vector<float> find_fill_values(std::span<const float> values, ValueBounds all) {
  const bool suspect_min = is_customary_fill(all.min);
  const bool suspect_max = is_customary_fill(all.max);
  std::vector<float> fills;
  if (!suspect_min && !suspect_max) return fills;
  const ValueBounds others =
      bounds_between(values, suspect_min ? all.min : -INFINITY, suspect_max ? all.max : INFINITY);
  if (suspect_min && lies_apart(all.min, others)) fills.push_back(all.min);
  if (suspect_max && lies_apart(all.max, others)) fills.push_back(all.max);
  return fills;
}

}  // namespace

Histogram::Histogram(std::span<const float> values, float quantum) {
  constexpr double most_bins = 4096;
  bounds_ = bounds_between(values, -INFINITY, INFINITY);
  if (bounds_.empty()) return;
  fill_values_ = find_fill_values(values, bounds_);
  if (!fill_values_.empty()) {
    bounds_ = bounds_between(values, fill_values_.front() == bounds_.min ? bounds_.min : -INFINITY,
                             fill_values_.back() == bounds_.max ? bounds_.max : INFINITY);
  }
  const double extent = double{bounds_.max} - bounds_.min + quantum;
  if (extent > 0)
    width_ = quantum > 0 ? std::ceil(extent / quantum / most_bins) * quantum : extent / most_bins;
  start_ = bounds_.min - (extent > 0 ? quantum : width_) / 2;
  bins_.assign(static_cast<std::size_t>(std::max(std::round(extent / width_ + 0.49), 1.0)), 0);
  for (const float value : values) {
    if (value >= bounds_.min && value <= bounds_.max) ++bins_[bin_of(value)];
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
  for (float& fill : result.fill_values_) fill = -fill;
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
