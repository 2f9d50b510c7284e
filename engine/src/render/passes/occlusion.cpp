#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass occlusion_pass() {
  const auto run = [](PassContext& context) {
    const AmbientOcclusion& settings = context.items().occlusion.value();
    context.target(TargetId::occlusion).bind_image(1);
    for (const int applies : {0, 1}) {
      const ShaderProgram& shader = context.toolkit().shader("passes/occlusion.glsl", {{"APPLIES", applies}});
      shader.use();
      shader.set("strength", settings.strength);
      shader.set("reach", settings.reach);
      context.for_each_pixel();
    }
  };
  return {.name = "ambient occlusion",
          .reads = {TargetId::scene, TargetId::depth_map},
          .writes = {TargetId::scene, TargetId::occlusion},
          .run = run};
}

}  // namespace tandem::engine
