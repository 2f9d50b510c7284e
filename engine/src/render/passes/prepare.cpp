#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass prepare_pass() {
  const auto run = [](PassContext& context) {
    for (const Preparation& item : context.items().preparations) item.launch();
  };
  return {.name = "prepare", .api = Api::opencl, .run = run};
}

}  // namespace tandem::engine
