#include "render/frame_plan.hpp"

#include <algorithm>

#include "render/depth_copies.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {
namespace {

/// Appends the passes of one viewport to a plan, each after the copies of depth that it needs.
class ViewportPasses {
 public:
  ViewportPasses(FramePlan& plan, std::size_t viewport) : plan_(plan), viewport_(viewport) {}

  void add(Pass pass) {
    for (Pass& copy : depth_.passes_before(pass)) append(std::move(copy));
    append(std::move(pass));
  }

 private:
  void append(Pass pass) {
    pass.viewport = viewport_;
    plan_.passes.push_back(std::move(pass));
  }

  FramePlan& plan_;
  std::size_t viewport_;
  DepthCopies depth_;
};

bool has_solid_translucency(const Items& items) {
  return std::ranges::any_of(items.translucent, &TranslucentDraw::writes_depth);
}

bool volumes_need_depth(const Items& items) {
  return !items.volumes.empty() &&
         (!items.opaque.empty() || !items.kernel_drawn.empty() || has_solid_translucency(items));
}

void plan_kernels(const Items& items, ViewportPasses passes) {
  if (!items.preparations.empty()) passes.add(prepare_pass());
  if (!items.kernel_drawn.empty()) passes.add(draw_layers_pass());
  if (!items.volumes.empty() && !volumes_need_depth(items)) passes.add(cast_volumes_pass(false));
}

/// Leaves the background and the opaque draws in the scene.
void plan_opaque(const Items& items, ViewportPasses& passes) {
  const bool needs_depth_later = !items.kernel_drawn.empty() || !items.translucent.empty() ||
                                 !items.glowing.empty() || volumes_need_depth(items);
  if (std::ranges::any_of(items.opaque, &OpaqueDraw::has_edges)) {
    const OpaqueOptions options{
        .is_multisampled = true,
        .clears_color = std::ranges::any_of(items.opaque, &OpaqueDraw::reads_background)};
    passes.add(opaque_pass(options));
    passes.add(resolve_pass(options, needs_depth_later));
  } else if (!items.opaque.empty() || !items.translucent.empty()) {
    passes.add(opaque_pass({}));
  } else {
    passes.add(background_pass(needs_depth_later));
  }
}

void plan_scene(const Items& items, GlowMethod glow, ViewportPasses& passes) {
  plan_opaque(items, passes);
  if (!items.kernel_drawn.empty()) passes.add(composite_layers_pass());
  if (!items.translucent.empty()) passes.add(translucent_pass(has_solid_translucency(items)));
  if (!items.glowing.empty()) passes.add(glow_pass(glow));
  if (volumes_need_depth(items)) passes.add(cast_volumes_pass(true));
  if (!items.volumes.empty()) passes.add(composite_volumes_pass());
}

std::vector<TargetSpec> specs_of(TargetSet used, glm::ivec2 size, const Capabilities& capabilities) {
  using enum TargetFormat;
  // Blended into half floats, faint light would be lost on a pixel that is already bright.
  const TargetFormat glow_format = capabilities.glow == GlowMethod::blending ? rgba32f : rgba16f;
  std::vector<TargetSpec> specs = {
      {TargetId::scene, "scene target", rgba16f, size},
      {TargetId::picture, "picture target", rgba8, size},
      {TargetId::samples, "multisampled target", rgba16f, size, capabilities.samples},
      {TargetId::sample_depths, "multisampled z-buffer", depth32f, size, capabilities.samples},
      {TargetId::z_buffer, "z-buffer", depth32f, size},
      {TargetId::depth_map, "depth map", r32f, size},
      {TargetId::shared_depth, "scene depth", shared_floats, size},
      {TargetId::glow_counts, "glow counts", r32ui_layers, size},
      {TargetId::glow, "glow target", glow_format, size}};
  // The last level has about the same few rows at any size, so the halo spans the same share of the picture.
  do {
    size = (size + 1) / 2;
    specs.push_back({TargetId::halo, "halo target", rgba16f, size});
  } while (size.y > 32);
  std::erase_if(specs, [&](const TargetSpec& spec) { return !used.has(spec.id); });
  return specs;
}

}  // namespace

Bytes FramePlan::bytes() const {
  Bytes total = 0;
  for (const TargetSpec& target : targets) total += target.bytes();
  return total;
}

FramePlan plan_frame(const FrameItems& frame, const Capabilities& capabilities) {
  FramePlan plan;
  const std::vector<const Items*>& viewports = frame.viewports;
  const bool has_glow =
      std::ranges::any_of(viewports, [](const Items* items) { return !items->glowing.empty(); });
  const bool has_annotations =
      std::ranges::any_of(viewports, [](const Items* items) { return !items->annotations.empty(); });

  // Each change between OpenCL and GL costs a GPU about a fifth of a millisecond. So the kernels of all
  // viewports run before any GL pass, except for rays that need the scene's depth.
  for (std::size_t i = 0; i < viewports.size(); ++i) plan_kernels(*viewports[i], {plan, i});

  // Counts start each frame as zeros, but a blended target still holds the glow of the frame before.
  bool holds_glow = has_glow && capabilities.glow == GlowMethod::blending;
  for (std::size_t i = 0; i < viewports.size(); ++i) {
    ViewportPasses passes(plan, i);
    if (holds_glow) passes.add(erase_glow_pass(capabilities.glow));
    plan_scene(*viewports[i], capabilities.glow, passes);
    holds_glow = holds_glow || !viewports[i]->glowing.empty();
  }

  if (has_glow && capabilities.glow == GlowMethod::atomics) plan.passes.push_back(gather_glow_pass());
  if (has_glow) plan.passes.push_back(bloom_pass());
  plan.passes.push_back(tone_map_pass(has_glow));
  if (has_annotations || frame.has_text_or_plots) plan.passes.push_back(annotate_pass());

  TargetSet used;
  Api previous = Api::opencl;  // The program's own kernels come before the first pass.
  for (std::size_t i = 0; i < plan.passes.size(); ++i) {
    const Pass& pass = plan.passes[i];
    used = used | pass.reads | pass.writes;
    if (pass.api == Api::gl && previous == Api::opencl) plan.hand_overs.push_back(i);
    previous = pass.api;
  }
  plan.targets = specs_of(used, frame.size, capabilities);
  return plan;
}

}  // namespace tandem::engine
