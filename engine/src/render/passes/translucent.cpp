#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass translucent_pass(bool writes_depth) {
  const auto run = [](PassContext& context) {
    for (const TranslucentDraw& item : context.items().translucent) {
      context.draw_into({TargetId::scene, TargetId::z_buffer});
      glEnable(GL_BLEND);
      glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
      glDepthMask(GL_FALSE);
      item.draw(context.gl());
    }
  };
  return {.name = "translucent",
          .reads = {TargetId::scene, TargetId::z_buffer},
          .writes = TargetSet{TargetId::scene}.with(TargetId::z_buffer, writes_depth),
          .run = run};
}

}  // namespace tandem::engine
