#include "render/gl_pick.hpp"

#include <glad/gl.h>

#include <array>

#include <glm/matrix.hpp>

#include <tandem/interop/detail/gl/context.hpp>

#include "gpu/gl_state.hpp"
#include "gpu/kept_gl_state.hpp"
#include "util/screen_box.hpp"

namespace tandem::engine {

std::optional<Pick> pick_with_gl(PassResources& resources, const SceneSpace& scene, const FrameSetup& setup,
                                 glm::vec2 pixel, const std::function<void(GlScope&)>& draw) {
  const KeptGlState kept;
  Targets targets;
  targets.provide(resources.bridge,
                  std::array{TargetSpec{TargetId::scene, "picked pixel", TargetFormat::rgba32f},
                             TargetSpec{TargetId::z_buffer, "picked depth", TargetFormat::depth32f}});
  // The viewport is moved so that the pixel falls on the target.
  const glm::ivec2 size = scene.projection.size;
  const glm::ivec2 at(pixel.x, size.y - 1 - static_cast<int>(pixel.y));
  reset_gl_state();
  glBindFramebuffer(GL_FRAMEBUFFER, targets.framebuffer({TargetId::scene, TargetId::z_buffer}));
  glViewport(-at.x, -at.y, size.x, size.y);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  glBindVertexArray(resources.toolkit.empty_vertex_array());
  resources.view_uniforms.bind(scene.projection, {-at, size}, setup, {});

  // <tandem/output.glsl> writes the two halves of the index, the depth, and a 1.
  glm::vec4 found(0.0f);
  const float far_depth = 1.0f;
  glClearBufferfv(GL_COLOR, 0, &found.x);
  glClearBufferfv(GL_DEPTH, 0, &far_depth);
  GlScope gl = resources.bridge.gl();
  draw(gl);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, &found.x);
  gl::check_errors("pick a view");
  if (found.w == 0.0f) return std::nullopt;
  const glm::dvec4 position =
      glm::inverse(window_matrix(scene.projection)) * glm::dvec4(glm::dvec2(at) + 0.5, found.z, 1);
  return Pick{.index = static_cast<std::size_t>(found.x) << 16 | static_cast<std::size_t>(found.y),
              .position = scene.to_world(glm::dvec3(position) / position.w)};
}

}  // namespace tandem::engine
