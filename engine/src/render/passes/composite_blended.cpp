#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass composite_blended_pass() {
  const auto run = [](PassContext& context) {
    glBindTextureUnit(1, context.target(TargetId::samples).texture());
    context.toolkit().shader("passes/blended.glsl", {{"AS_FRAGMENTS", 0}}).use();
    context.for_each_pixel();
  };
  return {.name = "composite blended",
          .reads = {TargetId::samples, TargetId::scene},
          .writes = {TargetId::scene},
          .run = run};
}

}  // namespace tandem::engine
