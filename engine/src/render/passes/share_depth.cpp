#include <glad/gl.h>

#include "gpu/texel_buffer.hpp"
#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass share_depth_pass() {
  const auto run = [](PassContext& context) {
    const SharedBuffer<float> depth =
        context.target(TargetId::shared_depth).floats().first(context.viewport().rect.area());
    const gl::Texture texels = bind_image_to_overwrite(context.gl(), depth, GL_R32F, 1);
    context.toolkit().shader("passes/share_depth.glsl").use();
    context.for_each_pixel();
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  };
  return {
      .name = "share depth", .reads = {TargetId::depth_map}, .writes = {TargetId::shared_depth}, .run = run};
}

}  // namespace tandem::engine
