#include "render/view_uniforms.hpp"

#include <glad/gl.h>

#include <glm/matrix.hpp>

namespace tandem::engine {

ViewUniforms::ViewUniforms(Bridge& bridge)
    : charge_(bridge.reserve("view uniforms", sizeof(Block))), buffer_(gl::create_buffer()) {
  glNamedBufferStorage(buffer_.get(), sizeof(Block), nullptr, GL_DYNAMIC_STORAGE_BIT);
  buffer_.set_label("view uniforms");
}

void ViewUniforms::bind(const Projection& projection, glm::ivec4 rect, const FrameSetup& setup,
                        FragmentPhase phase) {
  const Block block{.world_to_eye = projection.view,
                    .eye_to_clip = projection.projection,
                    .world_to_clip = projection.view_projection,
                    .clip_to_eye = glm::inverse(glm::dmat4(projection.projection)),
                    .origin_and_size = rect,
                    .time = static_cast<float>(setup.time),
                    .scale = setup.scale,
                    .perspective = projection.perspective ? 1U : 0U,
                    .phase = phase};
  if (block != uploaded_) glNamedBufferSubData(buffer_.get(), 0, sizeof(block), &block);
  uploaded_ = block;
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer_.get());
}

}  // namespace tandem::engine
