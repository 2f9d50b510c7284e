#pragma once

#include <vector>

#include "util/screen_box.hpp"
#include "views/volumes/transfer_table.hpp"
#include "views/volumes/voxels.hpp"

namespace tandem::engine {

/// Everything but the voxels that a picture of them depends on.
struct CastSettings {
  CastMode mode = MODE_BLEND;
  /// The camera in the scene's space.
  Projection projection;
  /// From voxels, counted from the outer corner of the first, to that space.
  glm::dmat4 to_scene{1};
  TransferFunction transfer;
  Bounds clip;
  float density = 0.0f;
  float shading = 0.0f;
  double level = 0;
  /// A slice is where the dot product of this and (x, y, z, 1) is zero, in the volume's own voxels.
  glm::vec4 plane{0.0f};
  bool interpolate = true;
  Minify minify = Minify::average;

  bool operator==(const CastSettings&) const = default;
};

/// The bricks of one level that can show, from front to back, and the launches that cast rays through them.
class CastPass {
 public:
  /// `level` and `table` must outlive it. One ray stands for `pixel_stride` pixels each way.
  CastPass(const Voxels& voxels, VoxelLevel& level, const CastSettings& settings, const TransferTable& table,
           int pixel_stride);

  std::size_t size() const { return steps_.size(); }
  const Brick& brick(std::size_t step) const { return *steps_[step].brick; }
  const CastView& view() const { return view_; }

  /// Casts the rays in `states` through the brick at step `first`, and through as many of the following
  /// bricks as are on the device and fit into one launch and into `room`. Returns the number of bricks.
  /// `scene_depth` may be null.
  std::size_t cast(const ViewContext& context, std::size_t first, Bytes room, const Arg& scene_depth,
                   const Buffer<RayState>& states) const;

 private:
  struct Step {
    Brick* brick;
    ScreenBox rays;
  };
  bool can_show(const Brick& brick, const CastSettings& settings) const;
  std::size_t batch_from(std::size_t first, Bytes room) const;

  const VoxelLevel* level_;
  const TransferTable* table_;
  CastMode mode_;
  CastView view_;
  std::vector<Step> steps_;
};

}  // namespace tandem::engine
