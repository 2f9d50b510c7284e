#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass fill_depth_map_pass() {
  const auto run = [](PassContext& context) {
    glBindTextureUnit(1, context.target(TargetId::z_buffer).texture());
    context.toolkit().shader("passes/fill_depth_map.glsl").use();
    context.for_each_pixel();
  };
  return {
      .name = "fill depth map", .reads = {TargetId::z_buffer}, .writes = {TargetId::depth_map}, .run = run};
}

}  // namespace tandem::engine
