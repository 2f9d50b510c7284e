#pragma once

#include <optional>

#include "views/volumes/cast_pass.hpp"

namespace tandem::engine {

/// The rays of one Volume or Slice, which it keeps from frame to frame.
struct Rays {
  /// The position that contributes most to `pixel`, which counts from the top left. It is in voxels from the
  /// outer corner of the first.
  std::optional<glm::dvec3> position_at(glm::vec2 pixel) const;

  /// What they were last cast with.
  CastSettings settings;
  int pixel_stride = 1;
  TransferTable table;
  Buffer<RayState> states;
};

/// One view's part in the picture of this frame.
struct CastSubject {
  /// Its kind and its data, as in "slice 'speed'", by which its memory and its progress are named.
  std::string name() const {
    return (settings.mode == MODE_SLICE ? "slice '" : "volume '") + voxels->short_name() + "'";
  }

  const ViewContext* context = nullptr;
  Voxels* voxels = nullptr;
  /// Those of `voxels` in this frame.
  std::span<VoxelLevel> levels;
  CastSettings settings;

  Rays& rays() const { return context->memory.get<Rays>(); }
};

}  // namespace tandem::engine
