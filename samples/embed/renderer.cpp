#include "renderer.hpp"

#include <glad/gl.h>

#include <algorithm>

#include <tandem/interop/gl/context.hpp>
#include <tandem/interop/gl/program.hpp>

namespace embed {
namespace {

constexpr int oversampling = 2;
constexpr GLsizei vertex_bytes = 4 * sizeof(float);

tandem::gl::Program build_shaders(const std::string& name) {
  const auto stage = [](const std::string& file) {
    return tandem::gl::ShaderSource{file, std::string(*tandem::find_embedded(files(), file))};
  };
  return tandem::gl::build_program(name,
                                   {.vertex = stage(name + ".vert"), .fragment = stage(name + ".frag")});
}

}  // namespace

Renderer::Renderer(std::size_t particles)
    : particles_(particles), glow_(build_shaders("glow")), tone_(build_shaders("tone")) {
  glNamedBufferStorage(vertices_.get(), static_cast<GLsizeiptr>(particles) * vertex_bytes, nullptr, 0);
  glVertexArrayVertexBuffer(layout_.get(), 0, vertices_.get(), 0, vertex_bytes);
  glVertexArrayAttribFormat(layout_.get(), 0, 4, GL_FLOAT, GL_FALSE, 0);
  glEnableVertexArrayAttrib(layout_.get(), 0);
}

tandem::Bytes Renderer::target_bytes(Size size) {
  constexpr tandem::Bytes texel_bytes = 8;
  return texel_bytes * oversampling * size.width * oversampling * size.height;
}

void Renderer::resize(Size size) {
  size_ = size;
  glNamedFramebufferTexture(target_.get(), GL_COLOR_ATTACHMENT0, 0, 0);
  light_ = tandem::gl::create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(light_.get(), 1, GL_RGBA16F, oversampling * size.width, oversampling * size.height);
  glTextureParameteri(light_.get(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glNamedFramebufferTexture(target_.get(), GL_COLOR_ATTACHMENT0, light_.get(), 0);
  tandem::gl::check_errors("allocate the render target");
}

void Renderer::draw() const {
  const auto width = static_cast<float>(size_.width);
  const auto height = static_cast<float>(size_.height);
  const float side = oversampling * std::min(width, height);
  glBindVertexArray(layout_.get());

  glBindFramebuffer(GL_FRAMEBUFFER, target_.get());
  glViewport(0, 0, oversampling * size_.width, oversampling * size_.height);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glUseProgram(glow_.get());
  glUniform1f(0, width / height);
  glUniform1f(1, 0.25f * side * side / static_cast<float>(particles_));
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(particles_));

  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, size_.width, size_.height);
  glDisable(GL_BLEND);
  glUseProgram(tone_.get());
  glBindTextureUnit(0, light_.get());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace embed
