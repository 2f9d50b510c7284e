#include "gpu/texel_buffer.hpp"

#include <glad/gl.h>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {

gl::Texture bind_texels(GlScope& gl, const Arg& buffer, gl::Enum format, unsigned unit) {
  gl::Texture texture = gl::create_texture(GL_TEXTURE_BUFFER);
  glTextureBuffer(texture.get(), format, gl.read(buffer));
  glBindTextureUnit(unit, texture.get());
  return texture;
}

gl::Texture bind_image_to_overwrite(GlScope& gl, const Arg& buffer, gl::Enum format, unsigned unit) {
  gl::Texture texture = gl::create_texture(GL_TEXTURE_BUFFER);
  glTextureBuffer(texture.get(), format, gl.overwrite(buffer));
  glBindImageTexture(unit, texture.get(), 0, GL_FALSE, 0, GL_WRITE_ONLY, format);
  return texture;
}

std::size_t most_buffer_texels() {
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
  return most;
}

void require_texel_for_each_pixel(glm::ivec2 size) {
  const std::size_t most = most_buffer_texels();
  if (static_cast<std::size_t>(size.x) * size.y <= most) return;
  throw make_error(
      ErrorCode::too_large, "--size",
      "this driver shows what kernels draw in at most {} pixels, not {}x{}. Use a smaller --size.", most,
      size.x, size.y);
}

}  // namespace tandem::engine
