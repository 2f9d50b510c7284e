#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <tandem/compute/device.hpp>
#include <tandem/engine/views.hpp>

namespace tandem::engine {

class Toolkit;

/// The inverse of `ordered_bits` in numbers.cl.
float from_ordered_bits(std::uint32_t bits);

/// The range around both.
std::optional<ValueRange> united(const std::optional<ValueRange>& a, const std::optional<ValueRange>& b);

/// The exact extremes of an array's counted elements. NaN is left out.
struct Extremes {
  /// Of the finite elements, if there are any.
  std::optional<Bounds> finite;
  /// Of x, infinities included.
  std::optional<ValueRange> x;
};

/// Finds Extremes on the device, for one array at a time.
class ExtremesSearch {
 public:
  enum class Of {
    positions,  ///< The first three components.
    values,     ///< What a colour map shows, as x.
  };

  /// Queues the search, and gives up any earlier one. It does not wait.
  void start(Toolkit& toolkit, const Array& array, const Count& count, Of subject);
  bool is_started() const { return static_cast<bool>(pending_); }
  bool is_ready() const { return pending_.ready(); }
  /// Waits for the search that was started, and ends it.
  Extremes finish();

 private:
  /// As in extremes.cl.
  struct ChunkExtremes {
    std::array<std::uint32_t, 6> high;
    std::array<std::uint32_t, 6> low;
    std::array<std::uint32_t, 2> lacks_infinity;
  };

  Buffer<ChunkExtremes> chunks_;
  Readback<ChunkExtremes> pending_;
  bool is_wide_ = false;
};

}  // namespace tandem::engine
