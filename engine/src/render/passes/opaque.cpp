#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass opaque_pass(OpaqueOptions options) {
  const TargetId color = options.is_multisampled ? TargetId::samples : TargetId::scene;
  const TargetId depth = options.is_multisampled ? TargetId::sample_depths : TargetId::z_buffer;
  const auto run = [color, depth, options](PassContext& context) {
    const glm::vec4 background = context.scene().setup.background_light();
    const float far_depth = 1.0f;
    context.draw_into({color, depth});
    if (options.clears_color) glClearBufferfv(GL_COLOR, 0, &background.x);
    glClearBufferfv(GL_DEPTH, 0, &far_depth);

    const ViewportState& viewport = context.viewport();
    const OpaqueDraw* previous = nullptr;
    for (const OpaqueDraw& item : context.items().opaque) {
      if (previous == nullptr || !previous->is_batched || !item.is_batched ||
          previous->is_in_world != item.is_in_world) {
        context.draw_into({color, depth});
        context.set_projection(item.is_in_world ? viewport.projection : viewport.scene.projection);
      }
      item.draw(context.gl());
      previous = &item;
    }
  };
  return {.name = "opaque", .writes = {color, depth}, .run = run};
}

}  // namespace tandem::engine
