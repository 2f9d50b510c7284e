#include <glad/gl.h>

#include "gpu/texel_buffer.hpp"
#include "render/passes/packed_target.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass combine_translucent_pass(TranslucentSources sources) {
  const auto run = [sources](PassContext& context) {
    const std::optional<Layer>& volumes = context.layers().volumes;
    const gl::Texture order =
        volumes && volumes->order ? bind_texels(context.gl(), *volumes->order, GL_R32F, 1) : gl::Texture();
    const ShaderProgram& shader =
        context.toolkit().shader("team/pack_translucent.glsl", {{"HAS_VOLUMES", static_cast<bool>(order)},
                                                                {"HAS_FRAGMENTS", sources.has_fragments},
                                                                {"IS_MAXIMUM", sources.is_maximum},
                                                                {"MARKS_EDGES", sources.marks_edges}});
    shader.use();
    shader.set("target_depth", context.viewport().scene.target_depth);
    const PackedTarget layer(context, TargetId::packed_light, context.viewport().rect.size);
    layer.bind(shader);
    context.for_each_pixel();
    layer.combine(sources.is_maximum ? PackedLayer::Kind::maximum : PackedLayer::Kind::translucent, false);
  };
  return {.name = "combine translucent",
          .reads = TargetSet{TargetId::scene, TargetId::depth_map}
                       .with(TargetId::fragments, sources.has_fragments)
                       .with(TargetId::surfaces, sources.marks_edges),
          .writes = {TargetId::packed_light},
          .run = run};
}

}  // namespace tandem::engine
