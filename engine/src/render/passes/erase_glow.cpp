#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass erase_glow_pass(GlowMethod method) {
  const bool is_counted = method == GlowMethod::atomics;
  const TargetId light = is_counted ? TargetId::glow_counts : TargetId::glow;
  const auto run = [is_counted, light](PassContext& context) {
    const glm::ivec4 rect = context.gl_rect();
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glClearTexSubImage(context.target(light).texture(), 0, rect.x, rect.y, 0, rect.z, rect.w,
                       is_counted ? 3 : 1, is_counted ? GL_RED_INTEGER : GL_RGBA, GL_UNSIGNED_INT, nullptr);
  };
  return {.name = "erase glow", .writes = {light}, .run = run};
}

}  // namespace tandem::engine
