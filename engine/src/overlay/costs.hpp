#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>

#include "render/view_timer.hpp"

namespace tandem::engine {

enum class CostKind { kernel, view, transfer, host };

std::string_view to_string(CostKind kind);

/// What one kernel, view or kind of transfer takes of an average frame.
struct Cost {
  std::string name;
  CostKind kind = CostKind::kernel;
  Milliseconds time{};
  /// Its launches, draw calls or transfers. It is 0 where nothing is counted.
  double calls = 0.0;
  Bytes bytes = 0;
};

/// Adds up where the frames' time goes, over periods of half a second. Nothing here draws.
class CostMeter {
 public:
  /// Call it once in each frame that the device times. It has `views` time a few frames of each period.
  void observe(const Bridge& bridge, ViewTimer& views);

  /// The costs of the last period, dearest first.
  const std::vector<Cost>& costs() const { return costs_; }
  /// What each byte of restores and write-backs has lately added to a frame, if there have been any.
  std::optional<Milliseconds> time_per_byte() const;

 private:
  /// The counters when a period began.
  struct Reading {
    std::uint64_t frame = 0;
    Milliseconds time{};
    MemoryStats memory;
    TransportStatus transport;
    Totals kernels;
  };

  void add_kernels(const Reading& end);
  /// Returns the time of their GL calls.
  Milliseconds add_views(Totals kernels, const Totals& draws, double frames);
  void add_transfers_and_host(const Reading& end, const Journal& journal, Milliseconds views_drawing);

  std::optional<Reading> start_;
  std::uint64_t last_frame_ = 0;
  std::vector<Cost> costs_;
  /// Sums in which each period counts for less than the one after it.
  Milliseconds transfer_time_{};
  double transfer_bytes_ = 0.0;
};

}  // namespace tandem::engine
