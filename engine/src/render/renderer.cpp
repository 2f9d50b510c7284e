#include "render/renderer.hpp"

#include <glad/gl.h>

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/engine/detail/team.hpp>
#include <tandem/interop/detail/gl/context.hpp>

#include "gpu/gl_state.hpp"
#include "render/checked_gl.hpp"
#include "render/gl_pick.hpp"
#include "scene/drawing_order.hpp"

namespace tandem::engine {
namespace {

Capabilities capabilities_of(const Bridge& bridge) {
  GLint color_samples = 1;
  GLint depth_samples = 1;
  glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &color_samples);
  glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depth_samples);
  return {.samples = std::min({4, color_samples, depth_samples}),
          .glow = bridge.gl_info().is_software ? GlowMethod::blending : GlowMethod::atomics};
}

/// What the same view is known by in every member of a team.
std::string key_in_team(const ViewportState& viewport, const ViewportState::PlacedView& placed) {
  const View& view = *placed.view;
  const std::string& name = placed.options.name;
  return to_message(
      std::tuple(viewport.name, name, name.empty() ? std::string(typeid(view).name()) : "", placed.place));
}

TeamFrame agree_on_layers(Team& team, const std::vector<const Items*>& viewports) {
  TeamFrame frame{.leads = team.leads()};
  for (const Items* items : viewports) frame.layers.emplace_back(*items);
  for (const std::vector<TeamLayers>& layers : team.gather("the plan of a picture", frame.layers)) {
    for (std::size_t i = 0; i < layers.size(); ++i) frame.layers.at(i) |= layers[i];
  }
  return frame;
}

/// The picture target is premultiplied, so that annotations can be blended into it, and a Picture is not.
void divide_by_alpha(Picture& picture) {
  for (Pixel& pixel : picture.pixels) {
    for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b})
      *channel = static_cast<std::uint8_t>(
          std::min((*channel * 255 + pixel.a / 2) / std::max<int>(pixel.a, 1), 255));
  }
}

}  // namespace

std::optional<Bounds> united(const std::optional<Bounds>& a, const std::optional<Bounds>& b) {
  if (!a || !b) return a ? a : b;
  return Bounds{glm::min(a->min, b->min), glm::max(a->max, b->max)};
}

Renderer::Renderer(Bridge& bridge, Team* team)
    : bridge_(bridge),
      team_(team),
      capabilities_(capabilities_of(bridge)),
      toolkit_(bridge),
      resources_(bridge, toolkit_),
      view_timer_(bridge, bridge.gl_info().is_software ? ViewTimer::Method::finishing
                                                       : ViewTimer::Method::timestamps) {}

ViewContext Renderer::context_for(const ViewportState& viewport, const ViewportState::PlacedView& view) {
  const auto draw_pixel = [this, &viewport](glm::vec2 pixel, const std::function<void(GlScope&)>& draw) {
    return pick_with_gl(resources_, viewport.scene, setup_, pixel, draw);
  };
  return {{.toolkit = toolkit_,
           .limit_checks = limit_checks_,
           .color_groups = color_groups_,
           .team_surveys = team_ != nullptr ? &team_surveys_ : nullptr,
           .transfer_edits = transfer_edits_,
           .has_ordered_views = viewport.has_ordered_views(),
           .draw_pixel = draw_pixel},
          bridge_,
          bridge_.device(),
          *view.memory,
          viewport.projection,
          viewport.scene,
          viewport.up,
          setup_.scale,
          setup_.exact,
          setup_.may_be_saved,
          unrefined_,
          [this, &viewport] { return bounds(viewport); }};
}

std::optional<Bounds> Renderer::bounds(const ViewportState& viewport) {
  std::optional<Bounds> all;
  for (const ViewportState::PlacedView& placed : viewport.views())
    all = united(all, placed.view->bounds(context_for(viewport, placed)));
  return all;
}

std::optional<Pick> Renderer::pick(const ViewportState& viewport, glm::vec2 pixel) {
  if (glm::floor(pixel / glm::vec2(viewport.rect.size)) != glm::vec2(0.0f)) return std::nullopt;
  const Ray ray = viewport.scene.projection.ray(pixel);
  const auto distance = [&](const Pick& pick) {
    return glm::dot(pick.position - viewport.scene.origin, glm::dvec3(ray.direction));
  };
  std::optional<Pick> nearest;
  for (std::size_t i = 0; i < viewport.views().size(); ++i) {
    const ViewportState::PlacedView& placed = viewport.views()[i];
    if (!placed.options.pickable) continue;
    std::optional<Pick> pick = placed.view->pick(context_for(viewport, placed), pixel);
    if (!pick || (nearest && distance(*pick) > distance(*nearest))) continue;
    pick->view = i;
    pick->name = placed.options.name;
    nearest = pick;
  }
  return nearest;
}

void Renderer::collect_items(ViewportState& viewport) {
  viewport.items = {};
  viewport.contexts.clear();
  // Items refer to their contexts, so the vector must not move them.
  viewport.contexts.reserve(viewport.views().size());
  for (const ViewportState::PlacedView& placed : in_drawing_order(viewport.views())) {
    const ViewContext& context = viewport.contexts.emplace_back(context_for(viewport, placed));
    if (team_ != nullptr) team_surveys_.begin_view(key_in_team(viewport, placed));
    view_timer_.add_items(placed, viewport.items, [&] {
      if (placed.is_built_in) {
        placed.view->add_items(context, viewport.items);
      } else {
        add_items_with_checked_gl(*placed.view, context, viewport.items);
      }
    });
  }
  view_timer_.end_items(viewport.items);
}

void Renderer::draw(ViewportList viewports, const Plots& plots, const std::function<bool()>& gives_up) {
  // An earlier error must not be blamed on a target or a uniform.
  gl::check_errors("run the program's own GL calls");
  color_groups_.clear();
  team_surveys_.clear();
  PlannedScene scene{.setup = setup_, .plots = &plots, .team = team_};
  ViewportState left_strip;
  left_strip.rect.size = {viewports.front()->rect.corner.x, setup_.size.y};
  if (left_strip.rect.size.x > 0) scene.viewports.push_back(&left_strip);
  for (ViewportState* viewport : viewports) {
    collect_items(*viewport);
    scene.viewports.push_back(viewport);
  }

  FrameItems items{.size = setup_.size, .has_text_or_plots = !plots.is_empty()};
  for (const ViewportState* viewport : scene.viewports) {
    items.viewports.push_back(&viewport->items);
    items.has_text_or_plots = items.has_text_or_plots || viewport->has_text();
  }
  if (team_ != nullptr) items.team = agree_on_layers(*team_, items.viewports);
  const FramePlan plan = plan_frame(items, capabilities_);

  do {
    run_plan(plan, scene);
  } while (runs_again(gives_up));
  if (team_ == nullptr || team_->leads()) glBindFramebuffer(GL_FRAMEBUFFER, picture_framebuffer());
  glViewport(0, 0, setup_.size.x, setup_.size.y);
  gl::check_errors("draw the frame");
  // The card draws the scene while the host builds the overlay.
  glFlush();
  setup_.exact ? limit_checks_.finish() : limit_checks_.poll();
}

bool Renderer::runs_again(const std::function<bool()>& gives_up) {
  if (team_ != nullptr)
    unrefined_ = std::ranges::any_of(team_->gather("the end of a picture", unrefined_), std::identity());
  if (!setup_.exact || !unrefined_) return false;
  return team_ != nullptr ? !team_->broadcast("an unfinished picture", gives_up()) : !gives_up();
}

void Renderer::run_plan(const FramePlan& plan, const PlannedScene& scene) {
  unrefined_ = false;
  color_groups_.forget_surveys();
  if (team_ != nullptr) team_surveys_.agree(*team_);
  reset_gl_state();
  try {
    resources_.targets.provide(bridge_, plan.targets);
    PassContext::run(plan, scene, resources_);
  } catch (...) {
    // A plan that broke off may have left glow counts, which the next one takes to be zeros.
    resources_.targets.provide(bridge_, {});
    throw;
  }
}

Picture Renderer::read_picture() {
  const auto watched = detail::watch_for_hang(bridge_.device(), "read the picture from OpenGL");
  const glm::ivec2 size = picture_size();
  Picture picture{size.x, size.y, std::vector<Pixel>(static_cast<std::size_t>(size.x) * size.y)};
  reset_gl_state();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, picture_framebuffer());
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
  gl::check_errors("read the picture");
  const auto row = [&](std::ptrdiff_t y) { return picture.pixels.begin() + y * size.x; };
  for (int y = 0; y < size.y / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size.y - 1 - y));
  if (setup_.background.alpha < 1.0f) divide_by_alpha(picture);
  return picture;
}

void Renderer::blend_picture(gl::Name framebuffer, glm::ivec2 corner) {
  reset_gl_state();
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glViewport(corner.x, corner.y, picture_size().x, picture_size().y);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glBindVertexArray(toolkit_.empty_vertex_array());
  glBindTextureUnit(1, resources_.targets.levels(TargetId::picture).front().texture());
  const ShaderProgram& shader = toolkit_.shader("passes/blend_picture.glsl");
  shader.use();
  shader.set("corner", corner);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  gl::check_errors("draw the picture into the program's framebuffer");
}

void Renderer::show_picture(glm::ivec2 corner, glm::ivec2 size) {
  const glm::ivec2 drawn = picture_size();
  glDisable(GL_SCISSOR_TEST);
  glBlitNamedFramebuffer(picture_framebuffer(), 0, 0, 0, drawn.x, drawn.y, corner.x, corner.y,
                         corner.x + size.x, corner.y + size.y, GL_COLOR_BUFFER_BIT,
                         drawn == size ? GL_NEAREST : GL_LINEAR);
}

}  // namespace tandem::engine
