#include "renderer.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace embed {
namespace {

constexpr int oversampling = 2;
constexpr GLsizei vertex_bytes = 4 * sizeof(float);

GLuint build_shaders(const std::string& name) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, extension] :
       {std::pair{GL_VERTEX_SHADER, ".vert"}, {GL_FRAGMENT_SHADER, ".frag"}}) {
    const std::string source(tandem::find_embedded(files(), name + extension).value());
    const char* const text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_TRUE) return program;
  std::array<char, 4096> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw std::runtime_error("the shaders '" + name + "' do not build: " + log.data());
}

}  // namespace

Renderer::Renderer(std::size_t particles)
    : particles_(particles), glow_(build_shaders("glow")), tone_(build_shaders("tone")) {
  glCreateBuffers(1, &vertices_);
  glCreateVertexArrays(1, &layout_);
  glCreateFramebuffers(1, &target_);
  glNamedBufferStorage(vertices_, static_cast<GLsizeiptr>(particles) * vertex_bytes, nullptr, 0);
  glVertexArrayVertexBuffer(layout_, 0, vertices_, 0, vertex_bytes);
  glVertexArrayAttribFormat(layout_, 0, 4, GL_FLOAT, GL_FALSE, 0);
  glEnableVertexArrayAttrib(layout_, 0);
}

tandem::Bytes Renderer::target_bytes(Size size) {
  constexpr tandem::Bytes texel_bytes = 8;
  return texel_bytes * oversampling * size.width * oversampling * size.height;
}

void Renderer::resize(Size size) {
  size_ = size;
  glNamedFramebufferTexture(target_, GL_COLOR_ATTACHMENT0, 0, 0);
  glDeleteTextures(1, &light_);
  glCreateTextures(GL_TEXTURE_2D, 1, &light_);
  glTextureStorage2D(light_, 1, GL_RGBA16F, oversampling * size.width, oversampling * size.height);
  glTextureParameteri(light_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glNamedFramebufferTexture(target_, GL_COLOR_ATTACHMENT0, light_, 0);
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("GL cannot allocate the render target.");
}

void Renderer::draw() const {
  const auto width = static_cast<float>(size_.width);
  const auto height = static_cast<float>(size_.height);
  const float side = oversampling * std::min(width, height);
  glBindVertexArray(layout_);

  glBindFramebuffer(GL_FRAMEBUFFER, target_);
  glViewport(0, 0, oversampling * size_.width, oversampling * size_.height);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glUseProgram(glow_);
  glUniform1f(0, width / height);
  glUniform1f(1, 0.25f * side * side / static_cast<float>(particles_));
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(particles_));

  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, size_.width, size_.height);
  glDisable(GL_BLEND);
  glUseProgram(tone_);
  glBindTextureUnit(0, light_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace embed
