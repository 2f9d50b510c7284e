#include "render/pass_context.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <stdexcept>

#include <tandem/compute/detail/device_calls.hpp>

#include "gpu/gl_state.hpp"

namespace tandem::engine {
namespace {

/// Groups the GL calls of its lifetime under a name, for a debugger.
struct DebugGroup {
  explicit DebugGroup(std::string_view name) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, static_cast<GLsizei>(name.size()), name.data());
  }
  ~DebugGroup() { glPopDebugGroup(); }
  DebugGroup(const DebugGroup&) = delete;
  DebugGroup& operator=(const DebugGroup&) = delete;
};

void dispatch_over(glm::ivec2 size) {
  const glm::uvec2 group(32, 8);  // The local size in pixel_pass.glsl.
  const glm::uvec2 groups = (glm::uvec2(size) + group - 1U) / group;
  glDispatchCompute(groups.x, groups.y, 1);
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                  GL_FRAMEBUFFER_BARRIER_BIT);
}

}  // namespace

void PassContext::run(const FramePlan& plan, const PlannedScene& scene, PassResources& resources) {
  PassContext context(scene, resources);
  auto next = plan.passes.begin();
  for (const std::size_t hand_over : plan.hand_overs) {
    const auto first_gl = plan.passes.begin() + static_cast<std::ptrdiff_t>(hand_over);
    context.run_kernels({next, first_gl});
    next = std::ranges::find(first_gl, plan.passes.end(), Api::opencl, &Pass::api);
    context.run_gl({first_gl, next});
  }
  // GL frees no texture that is still bound, so it could outlive its charge in the ledger.
  glBindTextures(0, 4, nullptr);
  glBindImageTextures(0, 5, nullptr);
}

void PassContext::run_kernels(std::span<const Pass> passes) {
  for (const Pass& pass : passes) {
    pass_ = &pass;
    pass.run(*this);
  }
}

void PassContext::run_gl(std::span<const Pass> passes) {
  const Journal::Span span(detail::journal_of(resources_.bridge.device()), Activity::draw);
  GlScope scope = detail::trusted(resources_.bridge.gl());
  gl_ = &scope;
  // A run that threw has left its buffers there.
  toolkit().vertex_inputs().release();
  for (const Pass& pass : passes) {
    pass_ = &pass;
    const DebugGroup group(pass.name);
    reset_gl_state();
    if (pass.viewport) set_projection(viewport().scene.projection);
    pass.run(*this);
  }
  toolkit().vertex_inputs().release();
  gl_ = nullptr;
}

ImguiPainter& PassContext::annotations() const {
  if (!resources_.annotations) resources_.annotations.emplace(resources_.bridge, toolkit(), "annotation");
  return *resources_.annotations;
}

std::span<const Target> PassContext::levels(TargetId id) const {
  if (!declares(id))
    throw std::logic_error(fmt::format("the pass '{}' uses a target that it has not declared", pass_->name));
  return resources_.targets.levels(id);
}

glm::ivec4 PassContext::gl_rect() const {
  const PixelRect& rect = viewport().rect;
  return {rect.corner.x, scene_.setup.size.y - rect.corner.y - rect.size.y, rect.size};
}

void PassContext::draw_into(Attachments attachments) {
  for (const std::optional<TargetId> id : {attachments.color, attachments.depth}) {
    if (id) target(*id);
  }
  const glm::ivec4 rect = pass_->viewport ? gl_rect() : glm::ivec4(0, 0, scene_.setup.size);
  reset_gl_state();
  glBindFramebuffer(GL_FRAMEBUFFER, resources_.targets.framebuffer(attachments));
  glViewport(rect.x, rect.y, rect.z, rect.w);
  glScissor(rect.x, rect.y, rect.z, rect.w);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glBindVertexArray(toolkit().empty_vertex_array());
}

void PassContext::set_projection(const Projection& projection) {
  resources_.view_uniforms.bind(projection, gl_rect(), scene_.setup, {});
}

void PassContext::set_phase(FragmentPhase phase) {
  resources_.view_uniforms.bind(viewport().scene.projection, gl_rect(), scene_.setup, phase);
}

void PassContext::for_each_texel(const Target& image) {
  image.bind_image(0);
  dispatch_over(image.spec().size);
}

void PassContext::bind_scene_images() const {
  if (declares(TargetId::scene)) target(TargetId::scene).bind_image(0);
  if (declares(TargetId::depth_map)) target(TargetId::depth_map).bind_image(2);
  if (declares(TargetId::fragments)) target(TargetId::fragments).bind_image(3);
  if (declares(TargetId::surfaces)) target(TargetId::surfaces).bind_image(4);
}

void PassContext::for_each_pixel() const {
  bind_scene_images();
  dispatch_over(viewport().rect.size);
}

}  // namespace tandem::engine
