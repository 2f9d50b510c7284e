#pragma once

#include <span>

#include "scene/view.hpp"
#include "views/points/cloud_store.hpp"

namespace tandem::engine {

/// Divides a cloud's share of the budget, for one frame, between the coarse level of every chunk and some
/// whole chunks.
///
/// Kernels make the coarse levels from the chunks, and only for a cloud that does not fit. So a cloud that
/// fits spends neither memory nor time on them, and they suit whatever the budget is.
class CloudLevels {
 public:
  /// `reserved` is what refining needs besides the points. If the whole cloud fits, this frees its coarse
  /// levels.
  CloudLevels(const ViewContext& context, CloudStore& store, Bytes reserved);

  /// Whether the cloud does not fit, and coarse levels do.
  bool are_used() const { return most_points_ > 0; }
  /// Makes a chunk's coarse level if it has none, which may restore the chunk. It makes it again if it is too
  /// large, or could be finer and the chunk is on the device.
  void provide(CloudChunk& chunk) const;
  /// Keeps as many of the first of `ranked` on the device as fit, and starts to restore at most one.
  void keep_on_device(std::span<CloudChunk* const> ranked) const;

 private:
  const ViewContext& context_;
  CloudChunks& chunks_;
  /// What the cloud may have of the budget.
  Bytes room_ = 0;
  /// The points of one cluster that a coarse level may have. One with fewer than `enough_points_` is made
  /// again.
  std::uint32_t most_points_ = 0;
  std::uint32_t enough_points_ = 0;
};

}  // namespace tandem::engine
