#pragma once

#include <cstdint>
#include <optional>

#include <tandem/compute/device.hpp>
#include <tandem/engine/views.hpp>

#include "gpu/kernel_types.hpp"

namespace tandem::engine {

class Toolkit;

/// The inverse of `ordered_bits` in numbers.cl.
float from_ordered_bits(std::uint32_t bits);

/// The inverse of `ordered_double` there.
double from_ordered_double(std::uint64_t bits);

/// The range around both.
std::optional<ValueRange> united(const std::optional<ValueRange>& a, const std::optional<ValueRange>& b);

/// The exact extremes of an array's counted elements. NaN is left out.
struct Extremes {
  /// The box around the finite elements, if there are any.
  std::optional<Bounds> finite;
  /// The range of x, infinities included.
  std::optional<ValueRange> x;
};

/// Finds Extremes on the device, for one array at a time.
class ExtremesSearch {
 public:
  enum class Of {
    positions,  ///< The first three components.
    values,     ///< What a colour map shows, as x. The least y is the least positive value, if there is one.
    opacities,  ///< The alpha of an array of colours, as x from 0 to 255.
  };

  /// Queues the search, and abandons any earlier one. It does not wait.
  void start(Toolkit& toolkit, const Array& array, const Count& count, Of subject);
  bool is_started() const { return static_cast<bool>(pending_); }
  bool is_ready() const { return pending_.ready(); }
  /// Waits for the search that was started, and ends it.
  Extremes finish();

 private:
  Buffer<ChunkExtremes> chunks_;
  Readback<ChunkExtremes> pending_;
  bool is_wide_ = false;
};

}  // namespace tandem::engine
