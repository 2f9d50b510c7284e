#pragma once

#include <chrono>
#include <optional>

#include "views/volumes/cast_job.hpp"

namespace tandem::engine {

/// Keeps a picture that rays make from frame to frame, and decides how much work each frame does. The picture
/// is of one opaque surface or slice, or of all the translucent voxels in a viewport.
///
/// When anything changes, it draws a draft at once, from the finest levels that are on the device and quick
/// enough. While nothing does, it streams the finest levels through, some bricks each frame, and shows that
/// picture when it is whole.
class Caster {
 public:
  std::optional<Layer> draw(const ViewContext& context, std::vector<CastSubject> subjects,
                            const RasterizedScene& scene);

  /// How far the exact picture has come, from 0 to 1, while one is on its way.
  std::optional<float> refinement() const;
  /// What that picture shows.
  const std::string& subject_name() const { return subject_name_; }

 private:
  /// What a subject's part of the picture depends on.
  struct SubjectInputs {
    CastSettings settings;
    glm::ivec3 size{0};
    std::optional<GridPart> part;
    std::uint64_t version = 0;
    /// A picture that is under way has left its states here.
    const Rays* rays = nullptr;

    bool operator==(const SubjectInputs&) const = default;
  };
  /// All that the picture depends on.
  struct Inputs {
    std::vector<SubjectInputs> subjects;
    std::uint32_t checksum = 0;

    bool operator==(const Inputs&) const = default;
  };
  struct Call {
    const ViewContext& context;
    std::span<const CastSubject> subjects;
    const RasterizedScene& scene;

    bool is_opaque() const;
    bool is_only_slices() const;
  };

  /// Makes the buffers for this picture. Returns whether any has lost what it held.
  bool provide_buffers(const Call& call);
  std::uint32_t checksum(const Call& call);
  Bytes room_for_bricks(const Call& call) const;
  void draw_draft(const Call& call);
  /// Returns how long the draft took, or nothing if it was given up after `longest`.
  std::optional<std::chrono::steady_clock::duration> try_draft(const Call& call, std::size_t quality_index,
                                                               std::chrono::milliseconds longest);
  void refine(const Call& call, std::chrono::milliseconds duration);
  void show(const Call& call, int pixel_stride);

  Inputs inputs_;
  std::string subject_name_;
  JointRays joint_;
  Buffer<std::uint32_t> checksum_;
  SharedBuffer<glm::uvec2> pixels_;
  SharedBuffer<std::uint32_t> surfaces_;
  SharedBuffer<float> order_;
  bool is_exact_ = false;
  /// How many steps of the exact picture's CastJob have run, and how many it has.
  std::size_t steps_done_ = 0;
  std::size_t step_count_ = 0;
  /// The index of the DraftQuality in use. It adapts to how long the last draft took.
  std::optional<std::size_t> draft_quality_;
  /// When its work for the frame before ended.
  std::chrono::steady_clock::time_point last_end_;
};

}  // namespace tandem::engine
