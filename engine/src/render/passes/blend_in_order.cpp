#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass blend_in_order_pass(BlendOptions options) {
  const auto run = [options](PassContext& context) {
    const Attachments samples{TargetId::samples, TargetId::sample_depths};
    context.draw_into(samples);
    if (!options.samples_hold_depth) {
      context.toolkit().shader("passes/fill_z_buffer.glsl").use();
      glBindTextureUnit(1, context.target(TargetId::depth_map).texture());
      glDepthFunc(GL_ALWAYS);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    const glm::vec4 clear(0.0f);
    glClearBufferfv(GL_COLOR, 0, &clear.x);

    context.set_projection(context.viewport().projection);
    for (const BlendedDraw& item : context.items().blended) {
      context.draw_into(samples);
      glDepthMask(item.runs_again_for_depth ? GL_FALSE : GL_TRUE);
      item.draw(context.gl());
    }
    for (const BlendedDraw& item : context.items().blended) {
      if (!item.runs_again_for_depth || !options.finds_depth) continue;
      context.draw_into(samples);
      glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
      item.draw(context.gl());
    }
  };
  return {.name = "blend in order",
          .reads = {options.samples_hold_depth ? TargetId::sample_depths : TargetId::depth_map},
          .writes = {TargetId::samples, TargetId::sample_depths},
          .run = run};
}

}  // namespace tandem::engine
