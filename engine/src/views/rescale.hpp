#pragma once

#include <array>
#include <cstdint>

#include <glm/vec4.hpp>

#include <tandem/engine/geometry.hpp>

namespace tandem::engine {

/// Lets a kernel turn a number x of any type into the float (x - origin) / unit, with the subtraction done
/// before anything is rounded. It is the Rescale of numbers.cl.
class Rescale {
 public:
  Rescale() : Rescale(0.0, 1.0) {}
  /// Both are finite, and `unit` is not zero.
  Rescale(double origin, double unit);
  /// From 0 at the range's `min` to 1 at its `max`.
  explicit Rescale(ValueRange range) : Rescale(range.min, range.max - range.min) {}

  /// For a float x, the result is ((x * [0] - [1]) - [2]) * [3].
  glm::vec4 for_floats() const { return {scale_, high_, low_, factor_}; }

 private:
  [[maybe_unused]] double origin_;
  std::int32_t exponent_;
  /// Two to the power of `exponent_`.
  float scale_;
  /// Their sum is the origin times that.
  float high_;
  float low_;
  float factor_;
  [[maybe_unused]] float padding_ = 0.0f;
};

/// One for each of x, y and z, as in array.cl.
using Placement = std::array<Rescale, 3>;

}  // namespace tandem::engine
