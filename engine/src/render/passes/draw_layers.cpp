#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass draw_layers_pass() {
  const auto run = [](PassContext& context) {
    for (const KernelDraw& item : context.items().kernel_drawn)
      context.layers().opaque.push_back(item.draw());
    for (const SampleDraw& item : context.items().sampled) item.draw(context.layers().samples);
  };
  return {.name = "draw layers", .api = Api::opencl, .run = run};
}

}  // namespace tandem::engine
