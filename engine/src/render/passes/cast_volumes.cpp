#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass cast_volumes_pass(bool stops_at_scene) {
  const auto run = [stops_at_scene](PassContext& context) {
    const SharedBuffer<float> depth =
        stops_at_scene ? context.target(TargetId::shared_depth).buffer().first(context.viewport().rect.area())
                       : SharedBuffer<float>();
    for (const VolumeDraw& item : context.items().volumes) {
      if (std::optional<Layer> layer = item.draw(depth))
        context.layers().volumes.push_back(std::move(*layer));
    }
  };
  return {.name = "cast volumes",
          .api = Api::opencl,
          .reads = TargetSet().with(TargetId::shared_depth, stops_at_scene),
          .run = run};
}

}  // namespace tandem::engine
