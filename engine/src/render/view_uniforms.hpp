#pragma once

#include <cstdint>
#include <optional>

#include <tandem/engine/camera.hpp>
#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "render/frame_setup.hpp"

namespace tandem::engine {

/// What becomes of the translucent fragments that a draw call makes. fragments.glsl describes the phases.
struct FragmentPhase {
  enum class Step : std::uint32_t { depths, colors };
  Step step = Step::depths;
  /// What each fragment adds to its pixel of the surfaces target.
  std::uint32_t surface = 0;

  bool operator==(const FragmentPhase&) const = default;
};

/// The buffer behind the uniform block of <tandem/view.glsl>.
class ViewUniforms {
 public:
  explicit ViewUniforms(Bridge& bridge);

  /// Binds the block, and uploads it if it has changed. `rect` is the viewport as `glViewport` takes it.
  void bind(const Projection& projection, glm::ivec4 rect, const FrameSetup& setup, FragmentPhase phase);

 private:
  /// The block's std140 layout.
  struct Block {
    glm::mat4 world_to_eye;
    glm::mat4 eye_to_clip;
    glm::mat4 world_to_clip;
    glm::mat4 clip_to_eye;
    glm::vec4 origin_and_size;
    float time;
    float scale;
    std::uint32_t perspective;
    FragmentPhase phase;
    glm::uvec3 padding{0};

    bool operator==(const Block&) const = default;
  };

  Reservation charge_;
  gl::Buffer buffer_;
  std::optional<Block> uploaded_;
};

}  // namespace tandem::engine
