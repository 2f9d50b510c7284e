#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/imgui_painter.hpp"
#include "gpu/toolkit.hpp"
#include "render/frame_plan.hpp"
#include "render/targets.hpp"
#include "render/view_uniforms.hpp"
#include "scene/plots.hpp"
#include "scene/viewport_state.hpp"

namespace tandem::engine {

class Team;

/// What passes keep from one frame to the next.
struct PassResources {
  PassResources(Bridge& owner, Toolkit& tools) : bridge(owner), toolkit(tools), view_uniforms(owner) {}

  Bridge& bridge;
  Toolkit& toolkit;
  Targets targets;
  ViewUniforms view_uniforms;
  /// Lays out and draws annotations. The first frame that has any makes it.
  std::optional<ImguiPainter> annotations;
};

/// What one run of a plan draws.
struct PlannedScene {
  FrameSetup setup;
  /// In the order of `FrameItems::viewports`.
  std::vector<const ViewportState*> viewports;
  const Plots* plots = nullptr;
  Team* team = nullptr;
};

/// Runs the passes of a plan, and gives each what it works with.
class PassContext {
 public:
  /// The layers that kernels have drawn for one viewport.
  struct Layers {
    /// One for each KernelDraw.
    std::vector<std::optional<Layer>> opaque;
    /// What all the SampleDraws have drawn into.
    SharedBuffer<glm::uvec2> samples;
    std::optional<Layer> volumes;
    /// The strongest eye-dome lighting of a team's opaque layers, once they are combined.
    float team_eye_dome = 0.0f;
  };

  /// Runs each pass once. `resources` must have the plan's targets.
  static void run(const FramePlan& plan, const PlannedScene& scene, PassResources& resources);

  const PlannedScene& scene() const { return scene_; }
  Toolkit& toolkit() const { return resources_.toolkit; }
  /// The renderer's own Dear ImGui context.
  ImguiPainter& annotations() const;
  bool declares(TargetId id) const { return (pass_->reads | pass_->writes).has(id); }
  /// These two throw `std::logic_error` for a target that the pass has not declared.
  std::span<const Target> levels(TargetId id) const;
  const Target& target(TargetId id) const { return levels(id).front(); }

  // The following are for a pass that has a viewport.

  const ViewportState& viewport() const { return *scene_.viewports[pass_->viewport.value()]; }
  const Items& items() const { return viewport().items; }
  Layers& layers() { return layers_[pass_->viewport.value()]; }
  /// The viewport as `glViewport` takes it: x and y from the bottom left, then width and height.
  glm::ivec4 gl_rect() const;

  // The following are for a GL pass. Each starts with GL's default state, and with view.glsl set up for its
  // viewport if it has one.

  GlScope& gl() const { return *gl_; }
  /// Readies the rasterizer to draw opaquely into the viewport, or into the whole picture if the pass has no
  /// viewport. It undoes whatever state an earlier item has set.
  void draw_into(Attachments attachments);
  /// Gives view.glsl another camera than that of the viewport's SceneSpace.
  void set_projection(const Projection& projection);
  /// Tells fragments.glsl what to do with the fragments that it is given from now on.
  void set_phase(FragmentPhase phase);
  /// Binds those of the scene's images that the pass has declared, where scene_images.glsl has them.
  void bind_scene_images() const;
  /// Runs the shader in use, which includes pixel_pass.glsl, once for each texel of `image`, its image 0.
  static void for_each_texel(const Target& image);
  /// Runs the shader in use, which includes scene_pass.glsl, once for each pixel of the viewport.
  void for_each_pixel() const;

 private:
  PassContext(const PlannedScene& scene, PassResources& resources)
      : scene_(scene), resources_(resources), layers_(scene.viewports.size()) {}

  void run_kernels(std::span<const Pass> passes);
  void run_gl(std::span<const Pass> passes);

  const PlannedScene& scene_;
  PassResources& resources_;
  std::vector<Layers> layers_;
  const Pass* pass_ = nullptr;
  GlScope* gl_ = nullptr;
};

}  // namespace tandem::engine
