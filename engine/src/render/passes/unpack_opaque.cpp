#include "render/passes/packed_target.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass unpack_opaque_pass(UnpackOptions options) {
  const auto run = [options](PassContext& context) {
    const float eye_dome = options.shows_layer ? context.layers().team_eye_dome : 0.0f;
    const ShaderProgram& shader =
        context.toolkit().shader("team/unpack_opaque.glsl", {{"HAS_LAYER", options.has_layer},
                                                             {"SHOWS_LAYER", options.shows_layer},
                                                             {"EYE_DOME", eye_dome > 0.0f},
                                                             {"MARKS_EDGES", options.marks_edges}});
    shader.use();
    shader.set("eye_dome", eye_dome);
    shader.set("background", context.scene().setup.background_light());
    if (options.has_layer)
      PackedTarget(context, TargetId::packed_opaque, context.viewport().rect.size).bind(shader);
    context.for_each_pixel();
  };
  return {
      .name = "unpack opaque",
      .reads = TargetSet().with(TargetId::packed_opaque, options.has_layer),
      .writes = TargetSet{TargetId::scene, TargetId::depth_map}.with(TargetId::surfaces, options.marks_edges),
      .run = run};
}

}  // namespace tandem::engine
