#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass composite_fragments_pass() {
  const auto run = [](PassContext& context) {
    context.toolkit().shader("passes/composite_fragments.glsl").use();
    context.for_each_pixel();
  };
  return {.name = "composite fragments",
          .reads = {TargetId::fragments, TargetId::scene},
          .writes = {TargetId::scene},
          .run = run};
}

}  // namespace tandem::engine
