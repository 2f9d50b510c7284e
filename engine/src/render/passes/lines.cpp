#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass lines_pass(LineKinds kinds) {
  const auto run = [kinds](PassContext& context) {
    context.draw_into({TargetId::scene, TargetId::z_buffer});
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (const LineDraw& item : context.items().lines) {
      if (item.has_cores && kinds.with_cores) item.draw(context.gl(), LinePart::cores);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (const LineDraw& item : context.items().lines) {
      if (item.has_cores ? kinds.with_cores : kinds.without_cores) item.draw(context.gl(), LinePart::colors);
    }
  };
  return {.name = "lines",
          .reads = {TargetId::scene, TargetId::z_buffer},
          .writes = TargetSet{TargetId::scene}.with(TargetId::z_buffer, kinds.with_cores),
          .run = run};
}

}  // namespace tandem::engine
