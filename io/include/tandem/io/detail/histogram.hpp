#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tandem {

/// The least and greatest of some values. It starts empty.
struct ValueBounds {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  bool empty() const { return min > max; }
  void include(ValueBounds other) {
    if (other.min < min) min = other.min;
    if (other.max > max) max = other.max;
  }
};

/// Counts values in equal bins between the least and the greatest. If a few outliers are so far away that all
/// other values would share one bin, they are counted in the first or last bin instead.
class Histogram {
 public:
  Histogram() = default;
  /// Values that are not finite are left out. If values can only differ by multiples of `quantum`, each bin
  /// is a whole number of those wide, so that no bin is empty merely by rounding.
  explicit Histogram(std::vector<double> values, double quantum = 0);
  explicit Histogram(std::span<const float> values, double quantum = 0)
      : Histogram(std::vector<double>(values.begin(), values.end()), quantum) {}

  ValueBounds bounds() const { return bounds_; }
  /// The bounds of all but the lowest and highest 0.05% of the values.
  ValueBounds bulk() const { return bulk_; }
  const std::vector<std::uint32_t>& bins() const { return bins_; }
  /// The value in the middle of a bin.
  double value_of(std::size_t bin) const;
  /// How many values lie in the bins that [low, high] touches.
  std::uint64_t count_between(double low, double high) const;
  /// Of the values that are at least `least`, returns the one below which `share` of them lie.
  double quantile(double share, double least = -std::numeric_limits<double>::infinity()) const;
  /// The value that best divides those in [low, high] into two groups, by Otsu's criterion.
  double threshold(double low, double high) const;
  /// The histogram of the same values with their signs changed.
  Histogram negated() const;

 private:
  std::size_t bin_of(double value) const;

  ValueBounds bounds_;
  ValueBounds bulk_;
  double start_ = 0;
  double width_ = 1;
  std::vector<std::uint32_t> bins_ = {0};
};

}  // namespace tandem
