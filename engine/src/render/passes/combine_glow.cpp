#include <tandem/engine/detail/team.hpp>

#include "render/passes/packed_target.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass combine_glow_pass() {
  const auto run = [](PassContext& context) {
    const Target& glow = context.target(TargetId::glow);
    const PackedTarget layer(context, TargetId::packed_light, glow.spec().size);
    const auto run_shader = [&](bool unpacks) {
      const ShaderProgram& shader = context.toolkit().shader(
          "team/glow.glsl", {{"IS_HALF", glow.spec().format == TargetFormat::rgba16f}, {"UNPACKS", unpacks}});
      shader.use();
      layer.bind(shader);
      PassContext::for_each_texel(glow);
    };
    run_shader(false);
    layer.combine(PackedLayer::Kind::glow, false);
    if (context.scene().team->leads()) run_shader(true);
  };
  return {.name = "combine glow",
          .reads = {TargetId::glow},
          .writes = {TargetId::glow, TargetId::packed_light},
          .run = run};
}

}  // namespace tandem::engine
