#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass tone_map_pass(ToneMapOptions options) {
  const bool has_glow = options.has_glow;
  const auto run = [has_glow, options](PassContext& context) {
    const bool is_transparent = context.scene().setup.background_light().a < 1.0f;
    const ShaderProgram& shader = context.toolkit().shader(
        "passes/tone_map.glsl",
        {{"GLOWING", has_glow}, {"HAS_EDGES", options.has_edges}, {"IS_TRANSPARENT", is_transparent}});
    shader.use();
    glBindTextureUnit(1, context.target(TargetId::scene).texture());
    if (options.has_edges) context.target(TargetId::surfaces).bind_image(4);
    if (has_glow) {
      // The first level of the halo is the sum of all of them.
      const std::span<const Target> halo = context.levels(TargetId::halo);
      glBindTextureUnit(2, context.target(TargetId::glow).texture());
      glBindTextureUnit(3, halo.front().texture());
      shader.set("halo_share", 0.3f / static_cast<float>(halo.size()));
    }
    PassContext::for_each_texel(context.target(TargetId::picture));
  };
  return {.name = "tone map",
          .reads = TargetSet{TargetId::scene}
                       .with(TargetId::glow, has_glow)
                       .with(TargetId::halo, has_glow)
                       .with(TargetId::surfaces, options.has_edges),
          .writes = {TargetId::picture},
          .run = run};
}

}  // namespace tandem::engine
