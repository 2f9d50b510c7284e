#pragma once

#include <chrono>
#include <optional>

#include "views/volumes/cast_pass.hpp"

namespace tandem::engine {

/// Keeps one view's picture of a volume from frame to frame, and decides how much work each frame does.
///
/// When anything changes, it draws a draft at once, from the finest level that is on the device and quick
/// enough. While nothing does, it streams the finest level through, some bricks each frame, and shows that
/// picture when it is whole.
class Caster {
 public:
  /// `levels` are those of `voxels` in this frame. `scene_depth` is empty if nothing can hide them.
  std::optional<Layer> draw(const ViewContext& context, Voxels& voxels, std::span<VoxelLevel> levels,
                            const CastSettings& settings, const SharedBuffer<float>& scene_depth);

  /// The position that contributes most to `pixel`, which counts from the top left. It is in voxels from the
  /// outer corner of the first.
  std::optional<glm::dvec3> position_at(glm::vec2 pixel) const;
  /// How far the exact picture has come, from 0 to 1, while one is on its way.
  std::optional<float> refinement() const;

 private:
  /// All that the picture depends on.
  struct Inputs {
    CastSettings settings;
    glm::ivec3 size{0};
    std::uint64_t version = 0;
    std::uint32_t checksum = 0;

    bool operator==(const Inputs&) const = default;
  };
  struct Call {
    const ViewContext& context;
    Voxels& voxels;
    std::span<VoxelLevel> levels;
    Arg scene_depth;
  };

  std::uint32_t checksum(const Call& call, const SharedBuffer<float>& scene_depth);
  CastPass pass_over(const Call& call, std::size_t level, int pixel_stride) const;
  Bytes room_for_bricks(const Device& device) const;
  void draw_draft(const Call& call);
  void refine(const Call& call, std::chrono::milliseconds duration);
  void show(const Call& call, const CastView& view);

  Inputs inputs_;
  TransferTable table_;
  Buffer<RayState> states_;
  Buffer<std::uint32_t> checksum_;
  SharedBuffer<glm::uvec2> pixels_;
  int pixel_stride_ = 1;
  bool is_exact_ = false;
  /// How many bricks of the exact picture have been cast, and how many it has.
  std::size_t bricks_done_ = 0;
  std::size_t brick_count_ = 0;
  /// The index of the DraftQuality in use. It adapts to how long the last draft took.
  std::optional<std::size_t> draft_quality_;
};

}  // namespace tandem::engine
