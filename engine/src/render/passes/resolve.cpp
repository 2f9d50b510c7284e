#include <glad/gl.h>

#include "gpu/texel_buffer.hpp"
#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass resolve_pass(OpaqueOptions options, bool fills_depth_map) {
  const auto run = [options, fills_depth_map](PassContext& context) {
    int samples = 0;
    if (options.is_multisampled) {
      samples = context.target(TargetId::samples).spec().samples;
      glBindTextureUnit(1, context.target(TargetId::samples).texture());
      glBindTextureUnit(2, context.target(TargetId::sample_depths).texture());
    }
    const SharedBuffer<glm::uvec2>& from_kernels = context.layers().samples;
    const gl::Texture texels =
        from_kernels ? bind_texels(context.gl(), from_kernels, GL_RG32UI, 3) : gl::Texture();
    const ShaderProgram& shader = context.toolkit().shader(
        "passes/resolve.glsl", {{"SAMPLES", samples},
                                {"HAS_KERNEL_SAMPLES", static_cast<bool>(from_kernels)},
                                {"IS_CLEARED", options.clears_color},
                                {"FILLS_DEPTH_MAP", fills_depth_map}});
    shader.use();
    shader.set("background", context.scene().setup.background_light());
    context.for_each_pixel();
  };
  return {.name = "resolve",
          .reads = options.is_multisampled ? TargetSet{TargetId::samples, TargetId::sample_depths}
                                           : TargetSet{TargetId::scene, TargetId::depth_map},
          .writes = TargetSet{TargetId::scene}.with(TargetId::depth_map, fills_depth_map),
          .run = run};
}

}  // namespace tandem::engine
