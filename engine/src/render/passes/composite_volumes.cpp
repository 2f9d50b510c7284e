#include <glad/gl.h>

#include "gpu/texel_buffer.hpp"
#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass composite_volumes_pass(bool marks_edges) {
  const auto run = [marks_edges](PassContext& context) {
    const std::optional<Layer>& layer = context.layers().volumes;
    if (!layer) return;
    require_texel_for_each_pixel(context.viewport().rect.size);
    const gl::Texture colors = bind_texels(context.gl(), layer->color, GL_RG32UI, 1);
    const gl::Texture surfaces =
        layer->surfaces ? bind_texels(context.gl(), *layer->surfaces, GL_R32UI, 2) : gl::Texture();
    context.toolkit()
        .shader("passes/composite_volumes.glsl", {{"MARKS_EDGES", marks_edges && layer->surfaces}})
        .use();
    context.for_each_pixel();
  };
  const TargetSet changed = TargetSet{TargetId::scene}.with(TargetId::surfaces, marks_edges);
  return {.name = "composite volumes", .reads = changed, .writes = changed, .run = run};
}

}  // namespace tandem::engine
