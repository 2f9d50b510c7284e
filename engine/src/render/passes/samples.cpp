#include "render/passes/samples.hpp"

#include <glad/gl.h>

#include "gpu/texel_buffer.hpp"

namespace tandem::engine {

void run_over_samples(PassContext& context, OpaqueOptions options, std::string_view file,
                      Toolkit::Switches switches, const std::function<void(const ShaderProgram&)>& prepare) {
  int samples = 0;
  if (options.is_multisampled) {
    samples = context.target(TargetId::samples).spec().samples;
    glBindTextureUnit(1, context.target(TargetId::samples).texture());
    glBindTextureUnit(2, context.target(TargetId::sample_depths).texture());
  }
  const SharedBuffer<glm::uvec2>& from_kernels = context.layers().samples;
  const gl::Texture texels =
      from_kernels ? bind_texels(context.gl(), from_kernels, GL_RG32UI, 3) : gl::Texture();
  switches.insert(switches.end(), {{"SAMPLES", samples},
                                   {"HAS_KERNEL_SAMPLES", static_cast<bool>(from_kernels)},
                                   {"IS_CLEARED", options.clears_color}});
  const ShaderProgram& shader = context.toolkit().shader(file, switches);
  shader.use();
  shader.set("background", context.scene().setup.background_light());
  if (prepare) prepare(shader);
  context.for_each_pixel();
}

}  // namespace tandem::engine
