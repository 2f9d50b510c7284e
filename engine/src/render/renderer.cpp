#include "render/renderer.hpp"

#include <glad/gl.h>
#include <imgui.h>

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/interop/detail/gl/context.hpp>

#include "render/gl_state.hpp"
#include "render/pixel_pass.hpp"
#include "views/staging.hpp"

namespace tandem::engine {
namespace {

/// The block in view.glsl.
struct ViewBlock {
  glm::mat4 world_to_eye;
  glm::mat4 eye_to_clip;
  glm::mat4 world_to_clip;
  glm::mat4 clip_to_eye;
  glm::vec4 origin_and_size;
  float time;
  float scale;
  std::uint32_t perspective;
  std::uint32_t padding;
};

bool has_pass(const ViewportState& viewport, Drawing::Pass pass) {
  return std::ranges::any_of(
      viewport.views, [pass](const ViewportState::View& view) { return view.drawing->pass() == pass; });
}

bool wants_multisampling(const ViewportState& viewport) {
  return std::ranges::any_of(viewport.views, [&](const ViewportState::View& view) {
    return view.drawing->pass() == Drawing::Pass::opaque && view.drawing->has_edges(viewport.projection);
  });
}

bool has_occluding_blend(const ViewportState& viewport) {
  return std::ranges::any_of(viewport.views,
                             [](const ViewportState::View& view) { return view.drawing->occludes(); });
}

// Past its limit, GL reads zeros from a buffer and reports nothing.
void require_texel_for_each_pixel(glm::ivec2 size) {
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
  if (std::int64_t{size.x} * size.y <= most) return;
  throw make_error(
      ErrorCode::too_large, "--size",
      "this driver shows what kernels draw in at most {} pixels, not {}x{}. Use a smaller --size.", most,
      size.x, size.y);
}

bool needs_z_buffer(const ViewportState& viewport) {
  return has_pass(viewport, Drawing::Pass::blended) ||
         (has_pass(viewport, Drawing::Pass::opaque) && !wants_multisampling(viewport));
}

bool needs_depth_map(const ViewportState& viewport) {
  return has_pass(viewport, Drawing::Pass::none) || has_pass(viewport, Drawing::Pass::glow) ||
         has_pass(viewport, Drawing::Pass::over_scene) ||
         (has_pass(viewport, Drawing::Pass::blended) && wants_multisampling(viewport));
}

}  // namespace

std::optional<Bounds> united(const std::optional<Bounds>& a, const std::optional<Bounds>& b) {
  if (!a || !b) return a ? a : b;
  return Bounds{glm::min(a->min, b->min), glm::max(a->max, b->max)};
}

Renderer::Renderer(Bridge& bridge)
    : bridge_(bridge),
      toolkit_(bridge),
      view_block_charge_(bridge.reserve("view uniforms", sizeof(ViewBlock))),
      view_block_(gl::create_buffer()) {
  glNamedBufferStorage(view_block_.get(), sizeof(ViewBlock), nullptr, GL_DYNAMIC_STORAGE_BIT);
}

ViewContext Renderer::context_for(const ViewportState& viewport, const ViewportState::View& view) {
  return {.bridge = bridge_,
          .device = bridge_.device(),
          .toolkit = toolkit_,
          .memory = *view.memory,
          .transfer_edits = transfer_edits_,
          .projection = viewport.projection,
          .scene = viewport.scene,
          .up = viewport.up,
          .scale = setup_.scale,
          .exact = setup_.exact,
          .may_be_saved = setup_.may_be_saved,
          .unrefined = unrefined_,
          .scene_bounds = [this, &viewport] { return bounds(viewport); }};
}

std::optional<Bounds> Renderer::bounds(const ViewportState& viewport) {
  std::optional<Bounds> all;
  for (const ViewportState::View& view : viewport.views)
    all = united(all, view.drawing->bounds(context_for(viewport, view)));
  return all;
}

std::optional<Pick> Renderer::pick(const ViewportState& viewport, glm::vec2 pixel) {
  if (glm::floor(pixel / glm::vec2(viewport.rect.size)) != glm::vec2(0.0f)) return std::nullopt;
  const Ray ray = viewport.scene.projection.ray(pixel);
  const auto distance = [&](const Pick& pick) {
    return glm::dot(pick.position - viewport.scene.origin, glm::dvec3(ray.direction));
  };
  std::optional<Pick> nearest;
  for (std::size_t i = 0; i < viewport.views.size(); ++i) {
    std::optional<Pick> pick =
        viewport.views[i].drawing->pick(context_for(viewport, viewport.views[i]), pixel);
    if (!pick || (nearest && distance(*pick) > distance(*nearest))) continue;
    pick->view = i;
    nearest = pick;
  }
  return nearest;
}

void Renderer::annotate(const ViewportState& viewport, Canvas& canvas) {
  for (const LegendEntry& entry : viewport.corner_text) canvas.corner_text(entry);
  for (const ViewportState::View& view : viewport.views)
    view.drawing->annotate(context_for(viewport, view), canvas);
  canvas.draw_color_bars();
}

void Renderer::controls(const ViewportState& viewport) {
  for (const ViewportState::View& view : viewport.views) {
    ImGui::PushID(view.memory);
    view.drawing->controls(context_for(viewport, view));
    ImGui::PopID();
  }
}

void Renderer::provide_targets(ViewportList viewports) {
  Targets::Needs needs{.size = setup_.size};
  bool glows = false;
  for (const ViewportState* viewport : viewports) {
    needs.z_buffer = needs.z_buffer || needs_z_buffer(*viewport);
    needs.multisampling = needs.multisampling || wants_multisampling(*viewport);
    needs.depth_map = needs.depth_map || needs_depth_map(*viewport);
    glows = glows || has_pass(*viewport, Drawing::Pass::glow);
  }
  if (glow_ && (!glows || glow_->size() != setup_.size)) glow_.reset();
  targets_.provide(bridge_, needs);
  if (glows && !glow_) glow_.emplace(bridge_, setup_.size);
}

void Renderer::draw(ViewportList viewports, const std::function<bool()>& gives_up) {
  // An earlier error must not be blamed on a target or a uniform.
  gl::check_errors("run the program's own GL calls");
  const bool needs_depth = std::ranges::any_of(
      viewports, [](const ViewportState* v) { return has_pass(*v, Drawing::Pass::over_scene); });
  const std::size_t pixels = static_cast<std::size_t>(setup_.size.x) * setup_.size.y;
  if (!needs_depth || scene_depth_.size() != pixels) scene_depth_ = {};
  reset_gl_state();
  provide_targets(viewports);

  do {
    unrefined_ = false;
    draw_once(viewports);
  } while (setup_.exact && unrefined_ && !gives_up());
  develop();
  gl::check_errors("draw the frame");
  setup_.exact ? finish_checks() : toolkit_.limit_checks().poll();
}

// Each change between OpenCL and GL costs a GPU a fifth of a millisecond, so all kernels come first, but for
// those that need the scene's depth.
void Renderer::draw_once(ViewportList viewports) {
  struct Computed {
    std::vector<Layer> opaque;
    std::optional<std::vector<Layer>> over_scene;
  };
  std::vector<Computed> computed;
  for (const ViewportState* viewport : viewports) {
    Computed& layers = computed.emplace_back();
    for (const ViewportState::View& view : viewport->views) {
      if (std::optional<Layer> layer = view.drawing->compute(context_for(*viewport, view)))
        layers.opaque.push_back(std::move(*layer));
    }
    const bool has_depth = !layers.opaque.empty() || has_pass(*viewport, Drawing::Pass::opaque) ||
                           has_occluding_blend(*viewport);
    if (!has_depth || !has_pass(*viewport, Drawing::Pass::over_scene))
      layers.over_scene = compute_over_scene(*viewport, {});
  }

  if (glow_) glow_->clear();
  if (const int margin = viewports.front()->rect.corner.x; margin > 0) {
    draw_viewport({.rect = {.size = {margin, setup_.size.y}}}, {});
  }
  for (std::size_t i = 0; i < viewports.size(); ++i) {
    const ViewportState& viewport = *viewports[i];
    Computed& layers = computed[i];
    // A viewport covers those before it.
    if (glow_ && i > 0) glow_->erase(gl_rect(viewport));
    draw_viewport(viewport, layers.opaque);
    if (!layers.over_scene) layers.over_scene = compute_over_scene(viewport, export_depth(viewport));
    if (layers.over_scene->empty()) continue;
    const Journal::Span span(detail::journal_of(bridge_.device()), Activity::draw);
    GlScope gl = detail::trusted(bridge_.gl());
    for (const Layer& layer : *layers.over_scene) composite(viewport, layer, gl);
  }
}

glm::ivec4 Renderer::gl_rect(const ViewportState& viewport) const {
  const PixelRect& rect = viewport.rect;
  return {rect.corner.x, setup_.size.y - rect.corner.y - rect.size.y, rect.size};
}

void Renderer::set_view_block(const ViewportState& viewport, const Projection& projection) {
  const ViewBlock block{projection.view,
                        projection.projection,
                        projection.view_projection,
                        glm::inverse(glm::dmat4(projection.projection)),
                        gl_rect(viewport),
                        static_cast<float>(setup_.time),
                        setup_.scale,
                        projection.perspective ? 1U : 0U,
                        0};
  glNamedBufferSubData(view_block_.get(), 0, sizeof(block), &block);
}

void Renderer::enter(const ViewportState& viewport, const Target& target) {
  const glm::ivec4 rect = gl_rect(viewport);
  reset_gl_state();
  target.bind();
  glViewport(rect.x, rect.y, rect.z, rect.w);
  glScissor(rect.x, rect.y, rect.z, rect.w);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, view_block_.get());
  glBindVertexArray(toolkit_.empty_vertex_array());
}

void Renderer::draw_viewport(const ViewportState& viewport, const std::vector<Layer>& layers) {
  const Journal::Span span(detail::journal_of(bridge_.device()), Activity::draw);
  GlScope gl = detail::trusted(bridge_.gl());
  set_view_block(viewport, viewport.scene.projection);
  begin_scene(viewport, gl);
  for (const Layer& layer : layers) composite(viewport, layer, gl);
  if (has_pass(viewport, Drawing::Pass::blended) && (wants_multisampling(viewport) || !layers.empty()))
    restore_z_buffer(viewport);
  draw_pass(viewport, Drawing::Pass::blended, *targets_.scene, gl);
  if (has_occluding_blend(viewport) &&
      (has_pass(viewport, Drawing::Pass::glow) || has_pass(viewport, Drawing::Pass::over_scene)))
    map_z_buffer(viewport);
  draw_pass(viewport, Drawing::Pass::glow, *targets_.scene, gl);
}

void Renderer::begin_scene(const ViewportState& viewport, GlScope& gl) {
  const Target& opaque = wants_multisampling(viewport) ? *targets_.multisampled : *targets_.scene;
  const bool rasterizes = wants_multisampling(viewport) || needs_z_buffer(viewport);
  const glm::vec4 background = setup_.background.linear();
  // Resolving can tell by the depth which samples are background, and clearing them all is slow.
  const bool clears_color =
      opaque.samples() == 0 || std::ranges::any_of(viewport.views, [](const ViewportState::View& view) {
        return view.drawing->needs_cleared_samples();
      });
  if (rasterizes) {
    const float far_depth = 1.0f;
    enter(viewport, opaque);
    if (clears_color) glClearBufferfv(GL_COLOR, 0, &background.x);
    glClearBufferfv(GL_DEPTH, 0, &far_depth);
    draw_pass(viewport, Drawing::Pass::opaque, opaque, gl);
    if (&opaque == &*targets_.scene && !needs_depth_map(viewport)) return;
  }
  enter(viewport, *targets_.scene);
  glBindTextureUnit(1, opaque.color());
  glBindTextureUnit(2, opaque.z_buffer());
  const ShaderProgram& shader =
      toolkit_.shader("begin_scene.glsl", {{"RASTERIZED", rasterizes},
                                           {"SAMPLES", opaque.samples()},
                                           {"IS_CLEARED", clears_color},
                                           {"MAPS_DEPTH", needs_depth_map(viewport)}});
  shader.use();
  shader.set("background", background);
  run_scene_pass(viewport);
}

void Renderer::run_scene_pass(const ViewportState& viewport) const {
  if (targets_.depth_map)
    glBindImageTexture(2, targets_.depth_map->color(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
  run_pixel_pass(*targets_.scene, viewport.rect.size);
}

void Renderer::map_z_buffer(const ViewportState& viewport) {
  enter(viewport, *targets_.scene);
  glBindTextureUnit(2, targets_.scene->z_buffer());
  toolkit_.shader("begin_scene.glsl", {{"RASTERIZED", 1}, {"SAMPLES", 0}, {"MAPS_DEPTH", 1}}).use();
  run_scene_pass(viewport);
}

void Renderer::restore_z_buffer(const ViewportState& viewport) {
  enter(viewport, *targets_.scene);
  toolkit_.shader("restore_z.glsl").use();
  glBindTextureUnit(1, targets_.depth_map->color());
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glDepthFunc(GL_ALWAYS);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::draw_pass(const ViewportState& viewport, Drawing::Pass pass, const Target& target,
                         GlScope& gl) {
  for (const ViewportState::View& view : viewport.views) {
    if (view.drawing->pass() != pass) continue;
    enter(viewport, target);
    if (pass == Drawing::Pass::blended) {
      glEnable(GL_BLEND);
      glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
      glDepthMask(GL_FALSE);
    } else if (pass == Drawing::Pass::glow) {
      glow_->open();
      glBindTextureUnit(1, targets_.depth_map->color());
    }
    const bool changes_space = view.drawing->draws_in_world() && !viewport.scene.is_world();
    if (changes_space) set_view_block(viewport, viewport.projection);
    view.drawing->draw(context_for(viewport, view), gl);
    if (changes_space) set_view_block(viewport, viewport.scene.projection);
  }
}

SharedBuffer<float> Renderer::export_depth(const ViewportState& viewport) {
  const auto area = [](glm::ivec2 size) { return static_cast<std::size_t>(size.x) * size.y; };
  if (!scene_depth_) scene_depth_ = bridge_.shared_buffer<float>("scene depth", area(setup_.size));
  SharedBuffer<float> depth = scene_depth_.first(area(viewport.rect.size));
  const Journal::Span span(detail::journal_of(bridge_.device()), Activity::draw);
  GlScope gl = detail::trusted(bridge_.gl());
  enter(viewport, *targets_.scene);
  toolkit_.shader("export_depth.glsl").use();
  const gl::Texture texels = gl::create_texture(GL_TEXTURE_BUFFER);
  glTextureBuffer(texels.get(), GL_R32F, gl.overwrite(depth));
  glBindImageTexture(1, texels.get(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
  run_scene_pass(viewport);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  return depth;
}

std::vector<Layer> Renderer::compute_over_scene(const ViewportState& viewport,
                                                const SharedBuffer<float>& depth) {
  std::vector<Layer> layers;
  for (const ViewportState::View& view : viewport.views) {
    if (view.drawing->pass() != Drawing::Pass::over_scene) continue;
    if (std::optional<Layer> layer = view.drawing->compute_over_scene(context_for(viewport, view), depth))
      layers.push_back(std::move(*layer));
  }
  return layers;
}

void Renderer::composite(const ViewportState& viewport, const Layer& layer, GlScope& gl) {
  require_texel_for_each_pixel(viewport.rect.size);
  const bool is_split = layer.form == Layer::Form::split;
  const GLenum format = is_split ? GL_R32UI : GL_RG32UI;
  enter(viewport, *targets_.scene);
  const gl::Texture colors = bind_texels(gl, layer.color, format, 1);
  const gl::Texture depths = bind_texels(gl, is_split ? layer.depth : layer.color, format, 2);
  const ShaderProgram& shader = toolkit_.shader(
      "composite.glsl", {{"FORM", static_cast<int>(layer.form)}, {"EYE_DOME", layer.eye_dome > 0.0f}});
  shader.use();
  shader.set("eye_dome", layer.eye_dome);
  run_scene_pass(viewport);
}

void Renderer::develop() {
  const Journal::Span span(detail::journal_of(bridge_.device()), Activity::draw);
  reset_gl_state();
  targets_.picture->bind();
  if (glow_) {
    glow_->spread(toolkit_);
    glBindTextureUnit(2, glow_->light());
    glBindTextureUnit(3, glow_->halo());
  }
  const ShaderProgram& shader = toolkit_.shader("develop.glsl", {{"GLOWING", glow_.has_value()}});
  shader.use();
  if (glow_) shader.set("halo_share", 0.3f / static_cast<float>(glow_->halo_count()));
  glBindTextureUnit(1, targets_.scene->color());
  run_pixel_pass(*targets_.picture);
  // A texture that stays bound would outlive its charge.
  glBindTextures(0, 4, nullptr);
  glBindImageTextures(0, 3, nullptr);
}

Picture Renderer::read_picture() const {
  const glm::ivec2 size = targets_.picture->size();
  Picture picture{size.x, size.y, std::vector<Pixel>(static_cast<std::size_t>(size.x) * size.y)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, targets_.picture->framebuffer());
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
  gl::check_errors("read the picture");
  const auto row = [&](std::ptrdiff_t y) { return picture.pixels.begin() + y * size.x; };
  for (int y = 0; y < size.y / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size.y - 1 - y));
  return picture;
}

void Renderer::show_picture(glm::ivec2 corner) const {
  const glm::ivec2 size = targets_.picture->size();
  glBlitNamedFramebuffer(targets_.picture->framebuffer(), 0, 0, 0, size.x, size.y, corner.x, corner.y,
                         corner.x + size.x, corner.y + size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace tandem::engine
