#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass gather_glow_pass() {
  const auto run = [](PassContext& context) {
    context.target(TargetId::glow_counts).bind_image(1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    context.toolkit().shader("passes/gather_glow.glsl").use();
    PassContext::for_each_texel(context.target(TargetId::glow));
  };
  return {.name = "gather glow",
          .reads = {TargetId::glow_counts},
          .writes = {TargetId::glow, TargetId::glow_counts},
          .run = run};
}

}  // namespace tandem::engine
