#include "render/passes/packed_target.hpp"

#include <glad/gl.h>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/engine/detail/team.hpp>
#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::engine {

void PackedTarget::bind(const ShaderProgram& shader) const {
  target_.bind_image(1);
  shader.set("layer_size", size_);
}

void PackedTarget::combine(PackedLayer::Kind kind, bool is_for_all) const {
  const Journal::Span span(detail::journal_of(context_.toolkit().device()), Activity::wait);
  glMemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
  {
    const auto watched = detail::watch_for_hang(context_.toolkit().device(), "finish a layer in OpenGL");
    glFinish();
  }
  gl::check_errors("draw this process's part of the frame");
  context_.scene().team->combine({kind, size_, target_.words()}, is_for_all);
}

}  // namespace tandem::engine
