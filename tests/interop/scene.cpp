#include "scene.hpp"

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::test {
namespace {

constexpr const char* scene_kernel = R"(
  kernel void advance(global uint* frames, global uint* state, read_only image2d_t picture,
                      write_only image2d_t colors, write_only image2d_t heights) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const uint i = at.y * get_global_size(0) + at.x;
    const uint word = state[i] * 1664525u + read_imageui(picture, at).x + i + ++frames[i];
    state[i] = word;
    write_imagef(colors, at, convert_float4(as_uchar4(word)) / 255.0f);
    write_imagef(heights, at, (float4)(word >> 20));
  })";

constexpr const char* scene_vertex = R"(#version 450
  void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";

constexpr const char* scene_fragment = R"(#version 450
  layout(std430, binding = 0) readonly buffer State { uint state[]; };
  layout(binding = 0) uniform sampler2D colors;
  layout(binding = 1) uniform sampler2D heights;
  out uint pixel;
  void main() {
    const ivec2 at = ivec2(gl_FragCoord.xy);
    pixel = state[at.y * textureSize(colors, 0).x + at.x] * 5u + packUnorm4x8(texelFetch(colors, at, 0)) * 3u +
            uint(texelFetch(heights, at, 0).x);
  })";

}  // namespace

Scene::Scene(Bridge& bridge)
    : bridge_(bridge),
      step_(bridge.device().program_from_text({"scene.cl", scene_kernel})["advance"]),
      managed_(bridge.device().buffer<std::uint32_t>("frames", extent.count())),
      state_(bridge.shared_buffer<std::uint32_t>("state", extent.count())),
      colors_(bridge.shared_texture("colors", {extent, TexelFormat::rgba8})),
      heights_(bridge.shared_texture("heights", {extent, TexelFormat::r32f})),
      picture_(bridge.shared_texture("picture", {extent, TexelFormat::r32ui})),
      shaders_(gl::build_program(
          "scene", {.vertex = {"scene.vert", scene_vertex}, .fragment = {"scene.frag", scene_fragment}})) {}

Words Scene::run(int frames) {
  Words pixels(extent.count());
  for (int frame = 0; frame < frames; ++frame) {
    step_.run({extent.width, extent.height}, managed_, state_, picture_, overwrite(colors_),
              overwrite(heights_));
    {
      GlScope gl = bridge_.gl();
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, gl.read(state_));
      glBindTextureUnit(0, gl.read(colors_));
      glBindTextureUnit(1, gl.read(heights_));
      glNamedFramebufferTexture(target_.get(), GL_COLOR_ATTACHMENT0, gl.overwrite(picture_), 0);
      glBindFramebuffer(GL_FRAMEBUFFER, target_.get());
      glViewport(0, 0, extent.width, extent.height);
      glUseProgram(shaders_.get());
      glBindVertexArray(vertices_.get());
      glDrawArrays(GL_TRIANGLES, 0, 3);
      if (frame + 1 == frames)
        glReadPixels(0, 0, extent.width, extent.height, GL_RED_INTEGER, GL_UNSIGNED_INT, pixels.data());
    }
    bridge_.end_frame();
  }
  gl::check_errors("draw the scene");
  return pixels;
}

Words Scene::expected(int frames) {
  Words pixels(extent.count());
  for (std::uint32_t i = 0; i < pixels.size(); ++i) {
    std::uint32_t word = 0;
    for (int frame = 1; frame <= frames; ++frame) {
      word = word * 1664525U + pixels[i] + i + frame;
      pixels[i] = word * 8U + (word >> 20);
    }
  }
  return pixels;
}

}  // namespace tandem::test
