#pragma once

#include <functional>
#include <span>
#include <vector>

#include "views/volumes/rays.hpp"

namespace tandem::engine {

/// What the casts of one picture share. A picture has only those of the buffers that it needs.
struct JointRays {
  /// Frees the buffers that this picture does not need, and makes those that it lacks.
  void provide(Device& device, std::span<const CastSubject> subjects, const RasterizedScene& scene,
               std::size_t pixels);
  Bytes bytes() const;

  /// The light of everything. One blend, maximum or opaque surface alone needs none of these buffers.
  Buffer<RayState> light;
  Buffer<Passage> passages;
  /// GL's fragments and those that rays add, if they add any.
  Buffer<glm::uvec2> fragments;
  /// For two or more blends.
  Buffer<glm::vec4> bins;
};

/// All the launches that make one picture of some subjects, in steps, so that they can be spread over frames.
///
/// Surfaces, slices and maxima are cast first, and leave fragments. A single blend then takes those in as it
/// passes them. Several blends advance together, one thin slab at a time, so that they mix where they
/// overlap.
class CastJob {
 public:
  /// `passes` has one for each subject. Everything else must outlive the job.
  CastJob(const ViewContext& context, std::span<const CastSubject> subjects,
          const std::vector<CastPass>& passes, const RasterizedScene& scene, const JointRays& joint,
          int pixel_stride);

  std::size_t size() const { return size_; }
  /// Launches step `first`, and any that can share its launch within `room`. Returns how many those were.
  std::size_t run(std::size_t first, Bytes room) const;

 private:
  /// A step for each brick, or on a CPU for each band of its rays.
  struct Cast {
    CastPass pass;
    CastTargets targets;
  };
  struct Stage {
    std::size_t first_step = 0;
    /// As `run`, with the step counted from `first_step`.
    std::function<std::size_t(std::size_t step, Bytes room)> run;
  };
  struct Blend {
    const CastPass* pass = nullptr;
    DepthSpan depths;
    Buffer<RayState> states;
  };

  void add(Cast cast);
  void add(std::function<void()> launch);
  /// Adds a kernel of compose.cl, which takes `others` after the view and the rays.
  void add_composing(std::string_view kernel, const CastView& view, ScreenBox rays, std::vector<Arg> others);
  void add_fragments_of(const CastSubject& subject, CastPass pass, std::size_t index);
  void add_sums(std::span<const CastSubject> subjects, const std::vector<CastPass>& passes,
                const CastView& camera, ScreenBox all_rays);
  void add_slabs(std::span<const Blend> blends);
  void add_slab(std::span<const Blend> blends, DepthSpan slab);

  const ViewContext& context_;
  const JointRays& joint_;
  Arg scene_depth_ = nullptr;
  Arg fragments_ = nullptr;
  std::vector<Stage> stages_;
  std::size_t size_ = 0;
};

}  // namespace tandem::engine
