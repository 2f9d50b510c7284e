#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass cast_volumes_pass(RayInputs inputs) {
  const auto run = [inputs](PassContext& context) {
    const std::size_t pixels = context.viewport().rect.area();
    RasterizedScene scene{.needs_order = context.scene().team != nullptr};
    if (inputs.depth) scene.depth = context.target(TargetId::shared_depth).floats().first(pixels);
    if (inputs.fragments)
      scene.fragments = context.target(TargetId::shared_fragments).pairs().first(pixels * FRAGMENT_SLOTS);
    context.layers().volumes = context.items().volumes.value().draw(scene);
  };
  return {.name = "cast volumes",
          .api = Api::opencl,
          .reads = TargetSet()
                       .with(TargetId::shared_depth, inputs.depth)
                       .with(TargetId::shared_fragments, inputs.fragments),
          .run = run};
}

}  // namespace tandem::engine
