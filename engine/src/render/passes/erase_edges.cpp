#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass erase_edges_pass() {
  const auto run = [](PassContext& context) {
    context.toolkit().shader("passes/erase_edges.glsl").use();
    context.for_each_pixel();
  };
  return {.name = "erase edges", .writes = {TargetId::surfaces}, .run = run};
}

}  // namespace tandem::engine
