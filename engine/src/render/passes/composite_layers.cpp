#include <glad/gl.h>

#include "gpu/texel_buffer.hpp"
#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass composite_layers_pass(bool marks_edges) {
  const auto run = [marks_edges](PassContext& context) {
    require_texel_for_each_pixel(context.viewport().rect.size);
    const Items& items = context.items();
    for (std::size_t i = 0; i < items.kernel_drawn.size(); ++i) {
      const std::optional<Layer>& layer = context.layers().opaque[i];
      if (!layer) continue;
      const bool is_split = layer->form == Layer::Form::split;
      const GLenum format = is_split ? GL_R32UI : GL_RG32UI;
      const gl::Texture colors = bind_texels(context.gl(), layer->color, format, 1);
      const gl::Texture depths = bind_texels(context.gl(), is_split ? layer->depth : layer->color, format, 2);
      const bool has_eye_dome = layer->eye_dome > 0.0f;
      const bool is_in_team = context.scene().team != nullptr;
      const ShaderProgram& shader = context.toolkit().shader("passes/composite_layer.glsl",
                                                             {{"IS_SPLIT", is_split},
                                                              {"EYE_DOME", has_eye_dome && !is_in_team},
                                                              {"LEAVES_EYE_DOME", has_eye_dome && is_in_team},
                                                              {"MARKS_EDGES", marks_edges}});
      shader.use();
      shader.set("eye_dome", layer->eye_dome);
      shader.set("surface",
                 items.kernel_drawn[i].has_edges ? surface_word(items.translucent.size() + i) : 0U);
      context.for_each_pixel();
    }
  };
  return {.name = "composite layers",
          .reads = {TargetId::depth_map},
          .writes = TargetSet{TargetId::scene, TargetId::depth_map}.with(TargetId::surfaces, marks_edges),
          .run = run};
}

}  // namespace tandem::engine
