#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass background_pass(bool fills_depth_map) {
  const auto run = [fills_depth_map](PassContext& context) {
    const ShaderProgram& shader =
        context.toolkit().shader("passes/background.glsl", {{"FILLS_DEPTH_MAP", fills_depth_map}});
    shader.use();
    shader.set("background", context.scene().setup.background_light());
    context.for_each_pixel();
  };
  return {.name = "background",
          .writes = TargetSet{TargetId::scene}.with(TargetId::depth_map, fills_depth_map),
          .run = run};
}

}  // namespace tandem::engine
