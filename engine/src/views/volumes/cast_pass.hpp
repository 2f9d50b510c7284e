#pragma once

#include <array>
#include <vector>

#include "views/screen_box.hpp"
#include "views/volumes/transfer_table.hpp"
#include "views/volumes/voxels.hpp"

namespace tandem::engine {

/// The MODE_ constants of rays.cl.
enum class CastMode { blend, maximum, surface, slice };

/// Everything but the voxels that a picture of them depends on.
struct CastSettings {
  CastMode mode = CastMode::blend;
  /// Of the scene's space.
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

/// march.cl's CastView.
struct alignas(16) CastView {
  std::array<glm::vec4, 3> origin;
  std::array<glm::vec4, 3> direction;
  std::array<glm::vec4, 3> to_eye;
  std::array<glm::vec4, 3> normal_to_eye;
  glm::vec4 clip_min;
  glm::vec4 clip_max;
  glm::vec4 plane;
  glm::vec4 linearize;
  glm::ivec2 size;
  int pixel_stride;
  int interpolate;
  float front;
  float step;
  float table_scale;
  float table_offset;
  float density;
  float shading;
  float level;
  int takes_maximum;
};

/// rays.cl's RayState.
struct RayState {
  std::array<std::uint32_t, 2> light;
  float depth;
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

  /// Takes the rays in `states` through the brick at step `first`, and through as many after it as are on the
  /// device and fit one launch and `room`. Returns how many that was. `scene_depth` may be null.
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
