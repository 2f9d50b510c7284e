#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass glow_pass(GlowMethod method) {
  const TargetId light = method == GlowMethod::atomics ? TargetId::glow_counts : TargetId::glow;
  const auto run = [method, light](PassContext& context) {
    for (const GlowDraw& item : context.items().glowing) {
      if (method == GlowMethod::atomics) {
        context.target(light).bind_image(1);
      } else {
        context.draw_into({.color = light});
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE);
      }
      glBindTextureUnit(1, context.target(TargetId::depth_map).texture());
      item.draw(context.gl(), method);
    }
  };
  return {.name = "glow", .reads = {TargetId::depth_map, light}, .writes = {light}, .run = run};
}

}  // namespace tandem::engine
