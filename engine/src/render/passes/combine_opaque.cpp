#include <algorithm>

#include <tandem/engine/detail/team.hpp>

#include "render/passes/packed_target.hpp"
#include "render/passes/samples.hpp"

namespace tandem::engine {

Pass combine_opaque_pass(OpaqueSources sources, bool is_for_all) {
  const auto run = [sources, is_for_all](PassContext& context) {
    const PackedTarget layer(context, TargetId::packed_opaque, context.viewport().rect.size);
    run_over_samples(
        context, sources.rasterized, "team/pack_opaque.glsl",
        {{"READS_BACKGROUND", std::ranges::any_of(context.items().opaque, &OpaqueDraw::reads_background)},
         {"HAS_LAYERS", sources.has_layers},
         {"MARKS_EDGES", sources.marks_edges}},
        [&](const ShaderProgram& shader) { layer.bind(shader); });
    float eye_dome = 0.0f;
    for (const std::optional<Layer>& drawn : context.layers().opaque)
      eye_dome = std::max(eye_dome, drawn ? drawn->eye_dome : 0.0f);
    context.layers().team_eye_dome =
        std::ranges::max(context.scene().team->gather("the lighting of points", eye_dome));
    layer.combine(PackedLayer::Kind::opaque, is_for_all);
  };
  return {.name = "combine opaque",
          .reads = TargetSet{TargetId::scene, TargetId::depth_map}
                       .with(TargetId::samples, sources.rasterized.is_multisampled)
                       .with(TargetId::sample_depths, sources.rasterized.is_multisampled)
                       .with(TargetId::surfaces, sources.marks_edges),
          .writes = {TargetId::packed_opaque},
          .run = run};
}

}  // namespace tandem::engine
