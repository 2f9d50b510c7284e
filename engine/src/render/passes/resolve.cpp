#include "render/passes/samples.hpp"

namespace tandem::engine {

Pass resolve_pass(OpaqueOptions options, bool fills_depth_map) {
  const auto run = [options, fills_depth_map](PassContext& context) {
    run_over_samples(context, options, "passes/resolve.glsl", {{"FILLS_DEPTH_MAP", fills_depth_map}});
  };
  return {.name = "resolve",
          .reads = options.is_multisampled ? TargetSet{TargetId::samples, TargetId::sample_depths}
                                           : TargetSet{TargetId::scene, TargetId::depth_map},
          .writes = TargetSet{TargetId::scene}.with(TargetId::depth_map, fills_depth_map),
          .run = run};
}

}  // namespace tandem::engine
