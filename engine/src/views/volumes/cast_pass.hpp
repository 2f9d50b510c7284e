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
  VoxelColors colors;
  Bounds clip;
  float density = 0.0f;
  float shading = 0.0f;
  double level = 0;
  /// A slice is where the dot product of this and (x, y, z, 1) is zero, in the volume's own voxels.
  glm::vec4 plane{0.0f};
  bool interpolate = true;
  Minify minify = Minify::average;
  /// CastView describes it.
  glm::vec4 color{-1.0f, 0.0f, 0.0f, 1.0f};
  /// Whether a surface or a slice lets any light through.
  bool is_translucent_surface = false;
  /// Whether a slice's or a maximum's light is added to that of others in the same place.
  bool is_additive = false;

  bool operator==(const CastSettings&) const = default;
};

/// The buffers of one cast, which are the arguments of `cast_rays` with these names. Those that its role does
/// not use are null.
struct CastTargets {
  CastRole role = CAST_ALONE;
  Arg scene_depth = nullptr;
  Arg states = nullptr;
  Arg passages = nullptr;
  Arg fragments_to_take = nullptr;
  Arg fragments_to_add_to = nullptr;
  Arg bins = nullptr;
  Arg joint = nullptr;
};

/// Distances along the view axis, in the scene's space.
struct DepthSpan {
  float nearest = 0.0f;
  float farthest = 0.0f;
};

/// A CastView with only the camera's size and depths, which is all that kernels need that read no voxels.
CastView view_of_camera(const Projection& projection, int pixel_stride);

/// The bricks of one level that can show, from front to back, and the launches that cast rays through them.
class CastPass {
 public:
  /// `level` and `table` must outlive it. One ray stands for `pixel_stride` pixels each way.
  CastPass(const Voxels& voxels, VoxelLevel& level, const CastSettings& settings, const TransferTable& table,
           int pixel_stride);

  std::size_t size() const { return steps_.size(); }
  const Brick& brick(std::size_t step) const { return *steps_[step].brick; }
  const CastView& view() const { return view_; }
  /// Sets what each of its fragments adds to the sum by which edges are found.
  void set_surface(std::uint32_t word) { view_.surface = word; }

  /// The rays that may meet its bricks. It needs at least one brick.
  ScreenBox rays() const;
  /// The depths of the box around the bricks that can show, if that is in view. They do not depend on how a
  /// grid is cut.
  std::optional<DepthSpan> depths() const { return depths_; }
  /// About the depth that a ray covers with a pair of samples.
  float voxel_depth() const { return voxel_depth_; }
  /// The part of this pass that lies in a slab, which is cut into SLAB_BINS bins.
  CastPass within(DepthSpan slab) const;
  /// Divides each brick's step into bands of rays that pass at most about `voxels` voxels in all, so that no
  /// launch is long. Rays are independent, so the picture stays the same.
  void divide_into_bands(double voxels);

  /// Casts the rays through the brick at step `first`, and through as many of the following
  /// bricks as are on the device and fit into one launch and into `room`. Returns the number of bricks.
  std::size_t cast(const ViewContext& context, std::size_t first, Bytes room,
                   const CastTargets& targets) const;

 private:
  struct Step {
    Brick* brick;
    ScreenBox rays;
    DepthSpan depths;
  };
  /// A brick's place in the whole volume, with its core cut down to the part that is drawn here.
  CastBrick place_of(const Brick& brick) const;
  bool can_show(const Brick& brick, const CastSettings& settings) const;
  std::size_t batch_from(std::size_t first, Bytes room) const;

  const VoxelLevel* level_;
  const TransferTable* table_;
  std::optional<GridPart> part_;
  CastMode mode_;
  CastView view_;
  Toolkit::Defines switches_;
  float voxel_depth_ = 0.0f;
  std::optional<DepthSpan> depths_;
  std::vector<Step> steps_;
};

}  // namespace tandem::engine
