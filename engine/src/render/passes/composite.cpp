#include <glad/gl.h>

#include <tandem/core/detail/make_error.hpp>

#include "gpu/texel_buffer.hpp"
#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {
namespace {

// Past this limit, GL reads zeros from a buffer texture and reports no error.
void require_texel_for_each_pixel(const PixelRect& rect) {
  const std::size_t most = most_buffer_texels();
  if (rect.area() <= most) return;
  throw make_error(
      ErrorCode::too_large, "--size",
      "this driver shows what kernels draw in at most {} pixels, not {}x{}. Use a smaller --size.", most,
      rect.size.x, rect.size.y);
}

void composite(PassContext& context, const std::vector<Layer>& layers) {
  for (const Layer& layer : layers) {
    require_texel_for_each_pixel(context.viewport().rect);
    const bool is_split = layer.form == Layer::Form::split;
    const GLenum format = is_split ? GL_R32UI : GL_RG32UI;
    const gl::Texture colors = bind_texels(context.gl(), layer.color, format, 1);
    const gl::Texture depths = bind_texels(context.gl(), is_split ? layer.depth : layer.color, format, 2);
    const ShaderProgram& shader = context.toolkit().shader(
        "passes/composite.glsl",
        {{"FORM", static_cast<int>(layer.form)}, {"EYE_DOME", layer.eye_dome > 0.0f}});
    shader.use();
    shader.set("eye_dome", layer.eye_dome);
    context.for_each_pixel();
  }
}

}  // namespace

Pass composite_layers_pass() {
  return {.name = "composite layers",
          .reads = {TargetId::depth_map},
          .writes = {TargetId::scene, TargetId::depth_map},
          .run = [](PassContext& context) { composite(context, context.layers().opaque); }};
}

Pass composite_volumes_pass() {
  return {.name = "composite volumes",
          .reads = {TargetId::scene},
          .writes = {TargetId::scene},
          .run = [](PassContext& context) { composite(context, context.layers().volumes); }};
}

}  // namespace tandem::engine
