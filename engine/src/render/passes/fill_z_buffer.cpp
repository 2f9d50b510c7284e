#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass fill_z_buffer_pass() {
  const auto run = [](PassContext& context) {
    context.draw_into({.depth = TargetId::z_buffer});
    context.toolkit().shader("passes/fill_z_buffer.glsl").use();
    glBindTextureUnit(1, context.target(TargetId::depth_map).texture());
    glDepthFunc(GL_ALWAYS);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  };
  return {
      .name = "fill z-buffer", .reads = {TargetId::depth_map}, .writes = {TargetId::z_buffer}, .run = run};
}

}  // namespace tandem::engine
