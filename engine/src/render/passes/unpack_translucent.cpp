#include "render/passes/packed_target.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass unpack_translucent_pass(bool marks_edges) {
  const auto run = [marks_edges](PassContext& context) {
    const ShaderProgram& shader =
        context.toolkit().shader("team/unpack_translucent.glsl", {{"MARKS_EDGES", marks_edges}});
    shader.use();
    PackedTarget(context, TargetId::packed_light, context.viewport().rect.size).bind(shader);
    context.for_each_pixel();
  };
  const TargetSet changed = TargetSet{TargetId::scene}.with(TargetId::surfaces, marks_edges);
  return {.name = "unpack translucent",
          .reads = changed | TargetSet{TargetId::packed_light},
          .writes = changed,
          .run = run};
}

}  // namespace tandem::engine
