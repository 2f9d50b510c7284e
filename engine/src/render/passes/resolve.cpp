#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass resolve_pass(OpaqueOptions options, bool fills_depth_map) {
  const auto run = [options, fills_depth_map](PassContext& context) {
    const Target& samples = context.target(TargetId::samples);
    glBindTextureUnit(1, samples.texture());
    glBindTextureUnit(2, context.target(TargetId::sample_depths).texture());
    const ShaderProgram& shader =
        context.toolkit().shader("passes/resolve.glsl", {{"SAMPLES", samples.spec().samples},
                                                         {"IS_CLEARED", options.clears_color},
                                                         {"FILLS_DEPTH_MAP", fills_depth_map}});
    shader.use();
    shader.set("background", context.scene().setup.background_light());
    context.for_each_pixel();
  };
  return {.name = "resolve",
          .reads = {TargetId::samples, TargetId::sample_depths},
          .writes = TargetSet{TargetId::scene}.with(TargetId::depth_map, fills_depth_map),
          .run = run};
}

}  // namespace tandem::engine
