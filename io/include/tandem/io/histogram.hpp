#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tandem {

/// The least and greatest of some finite values. It starts empty.
struct ValueBounds {
  float min = std::numeric_limits<float>::infinity();
  float max = -std::numeric_limits<float>::infinity();

  bool empty() const { return min > max; }
  void include(ValueBounds other) {
    if (other.min < min) min = other.min;
    if (other.max > max) max = other.max;
  }
};

/// How often values occur, in equal bins between the least and the greatest.
class Histogram {
 public:
  Histogram() = default;
  /// Leaves out values that are not finite, and `fill_values()`. Values that can only be multiples of
  /// `quantum` apart get whole numbers of those in each bin, so that no bin is empty merely by rounding.
  explicit Histogram(std::span<const float> values, float quantum = 0);

  ValueBounds bounds() const { return bounds_; }
  /// The least value, the greatest or both, where they only mark missing data: a customary mark such as
  /// -9999, 32767 or 1e30 that lies far from all other values.
  const std::vector<float>& fill_values() const { return fill_values_; }
  const std::vector<std::uint32_t>& bins() const { return bins_; }
  /// The value in the middle of a bin.
  float value_of(std::size_t bin) const;
  /// How many values lie in the bins that [low, high] touches.
  std::uint64_t count_between(float low, float high) const;
  /// The value below which lies `share` of those from `least` up.
  float quantile(double share, float least = -std::numeric_limits<float>::infinity()) const;
  /// The value that best divides those in [low, high] into two groups, by Otsu's criterion.
  float threshold(float low, float high) const;
  /// The histogram of the same values with their signs changed.
  Histogram negated() const;

 private:
  std::size_t bin_of(float value) const;

  ValueBounds bounds_;
  std::vector<float> fill_values_;
  double start_ = 0;
  double width_ = 1;
  std::vector<std::uint32_t> bins_ = {0};
};

}  // namespace tandem
