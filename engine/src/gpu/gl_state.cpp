#include "gpu/gl_state.hpp"

#include <glad/gl.h>

#include <array>

namespace tandem::engine {

std::span<const gl::Enum> gl_capabilities() {
  static constexpr auto all = std::to_array<gl::Enum>({GL_MULTISAMPLE,
                                                       GL_BLEND,
                                                       GL_CULL_FACE,
                                                       GL_DEPTH_TEST,
                                                       GL_DEPTH_CLAMP,
                                                       GL_STENCIL_TEST,
                                                       GL_SCISSOR_TEST,
                                                       GL_POLYGON_OFFSET_FILL,
                                                       GL_PROGRAM_POINT_SIZE,
                                                       GL_SAMPLE_ALPHA_TO_COVERAGE,
                                                       GL_RASTERIZER_DISCARD,
                                                       GL_PRIMITIVE_RESTART,
                                                       GL_PRIMITIVE_RESTART_FIXED_INDEX,
                                                       GL_FRAMEBUFFER_SRGB,
                                                       GL_COLOR_LOGIC_OP,
                                                       GL_DITHER,
                                                       GL_POLYGON_SMOOTH,
                                                       GL_LINE_SMOOTH,
                                                       GL_SAMPLE_ALPHA_TO_ONE,
                                                       GL_SAMPLE_COVERAGE,
                                                       GL_SAMPLE_MASK,
                                                       GL_SAMPLE_SHADING,
                                                       GL_CLIP_DISTANCE0,
                                                       GL_CLIP_DISTANCE1,
                                                       GL_CLIP_DISTANCE2,
                                                       GL_CLIP_DISTANCE3,
                                                       GL_CLIP_DISTANCE4,
                                                       GL_CLIP_DISTANCE5,
                                                       GL_CLIP_DISTANCE6,
                                                       GL_CLIP_DISTANCE7});
  return all;
}

std::span<const gl::Enum> gl_pixel_settings() {
  static constexpr auto all =
      std::to_array<gl::Enum>({GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
                               GL_PACK_SWAP_BYTES, GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
                               GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES});
  return all;
}

void reset_gl_state() {
  for (const GLenum capability : gl_capabilities())
    capability == GL_MULTISAMPLE ? glEnable(capability) : glDisable(capability);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  glDepthRange(0.0, 1.0);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glFrontFace(GL_CCW);
  glBlendEquation(GL_FUNC_ADD);
  // llvmpipe lets a compute shader read a texture before the rasterizer has written it, unless the program
  // has changed since that shader's last dispatch.
  glUseProgram(0);
  glBindSamplers(0, 4, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (const GLenum setting : gl_pixel_settings())
    glPixelStorei(setting, setting == GL_PACK_ALIGNMENT || setting == GL_UNPACK_ALIGNMENT ? 4 : 0);
}

}  // namespace tandem::engine
