#include "plain_gl.hpp"

#include <fmt/format.h>

#include <tandem/interop/detail/gl/context.hpp>
#include <tandem/interop/detail/gl/program.hpp>

#include "turntable.hpp"

namespace tandem::bench {

gl::VertexArray plain_vertex_array(gl::Name positions, gl::Name indices) {
  gl::VertexArray array = gl::create_vertex_array();
  glEnableVertexArrayAttrib(array.get(), 0);
  glVertexArrayVertexBuffer(array.get(), 0, positions, 0, sizeof(glm::vec3));
  glVertexArrayAttribFormat(array.get(), 0, 3, GL_FLOAT, GL_FALSE, 0);
  glVertexArrayElementBuffer(array.get(), indices);
  return array;
}

PlainFrames time_plain_turn(ViewerRig& rig, const Settings& settings, gl::Name program, PlainFormats formats,
                            const std::function<void()>& draw) {
  const glm::ivec2 size = rig.size();
  const std::array framebuffers = {gl::create_framebuffer(), gl::create_framebuffer()};
  const gl::Name drawn = framebuffers[0].get();
  const gl::Name resolved = framebuffers[1].get();
  const auto attach = [&](gl::Name framebuffer, GLenum point, GLenum format, int samples) {
    gl::Renderbuffer target = gl::create_renderbuffer();
    glNamedRenderbufferStorageMultisample(target.get(), samples, format, size.x, size.y);
    glNamedFramebufferRenderbuffer(framebuffer, point, GL_RENDERBUFFER, target.get());
    return target;
  };
  const std::array targets = {attach(drawn, GL_COLOR_ATTACHMENT0, formats.color, formats.samples),
                              attach(drawn, GL_DEPTH_ATTACHMENT, formats.depth, formats.samples),
                              attach(resolved, GL_COLOR_ATTACHMENT0, formats.color, 0)};
  glBindFramebuffer(GL_FRAMEBUFFER, drawn);
  glViewport(0, 0, size.x, size.y);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glUseProgram(program);
  const Milliseconds time = time_turn(settings, [&](const Camera& camera) {
    const Projection projection(camera, size);
    glUniformMatrix4fv(0, 1, GL_FALSE, &projection.view[0][0]);
    glUniformMatrix4fv(1, 1, GL_FALSE, &projection.projection[0][0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw();
    glBlitNamedFramebuffer(drawn, resolved, 0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glFinish();
  });
  std::vector<Pixel> pixels(static_cast<std::size_t>(size.x) * size.y);
  glBindFramebuffer(GL_FRAMEBUFFER, resolved);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  gl::check_errors("draw the baseline");
  return {time, count_covered(pixels)};
}

gl::Program plain_mesh_program(bool spare_varyings) {
  const std::string start = fmt::format("#version 450\n#define SPARE {}\n", spare_varyings ? 1 : 0);
  return gl::build_program("plain mesh", {.vertex = {"vertex", start + R"(
    layout(location = 0) uniform mat4 view;
    layout(location = 1) uniform mat4 projection;
    layout(location = 0) in vec3 position;
    out vec3 eye;
    #if SPARE
    out vec3 spare_normal;
    out vec4 spare_color;
    #endif
    void main() {
      eye = (view * vec4(position, 1)).xyz;
      gl_Position = projection * vec4(eye, 1);
    #if SPARE
      spare_normal = position * position;
      spare_color = abs(gl_Position);
    #endif
    })"},
                                          .fragment = {"fragment", start + R"(
    layout(location = 2) uniform vec4 color = vec4(1);
    in vec3 eye;
    #if SPARE
    in vec3 spare_normal;
    in vec4 spare_color;
    #endif
    out vec4 pixel;
    void main() {
      pixel = color * (0.2 + 0.8 * abs(normalize(cross(dFdx(eye), dFdy(eye))).z));
    #if SPARE
      pixel += 0.01 * (spare_color + vec4(spare_normal, 0));
    #endif
    })"}});
}

void require_cover_of(const Picture& picture, const PlainFrames& plain, double tolerance) {
  const double ratio =
      static_cast<double>(count_covered(picture.pixels)) / static_cast<double>(plain.covered);
  require(std::abs(ratio - 1) < tolerance,
          fmt::format("Tandem covers as many pixels as plain GL, not {} times", ratio));
}

}  // namespace tandem::bench
