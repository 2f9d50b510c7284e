#include <algorithm>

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
