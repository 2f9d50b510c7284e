#include "render/frame_plan.hpp"

#include <algorithm>

#include <tandem/core/error.hpp>

#include "gpu/kernel_types.hpp"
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

bool has_line_cores(const Items& items) { return std::ranges::any_of(items.lines, &LineDraw::has_cores); }

/// Blended draws become fragments only if something else that is translucent may lie in front of them.
bool has_fragments(const Items& items) {
  return !items.translucent.empty() || (!items.blended.empty() && items.volumes);
}

bool has_depth(const Items& items) {
  return !items.opaque.empty() || !items.kernel_drawn.empty() || !items.sampled.empty() ||
         has_line_cores(items);
}

/// Whether the multisampled z-buffer of the opaque pass has all of the scene's depth.
bool samples_hold_depth(const Items& items) {
  return std::ranges::any_of(items.opaque, &OpaqueDraw::has_edges) && items.kernel_drawn.empty() &&
         items.sampled.empty() && !has_line_cores(items);
}

/// What GL leaves for a viewport's rays, if it has any.
RayInputs ray_inputs(const Items& items) { return {has_depth(items), has_fragments(items)}; }

/// In a team, fragments also give the blended draws their place in the order.
RayInputs ray_inputs(const Items& items, const TeamLayers& team) {
  return {team.opaque || has_line_cores(items), !items.translucent.empty() || !items.blended.empty()};
}

bool volumes_wait_for_gl(const Items& items, RayInputs inputs) {
  return items.volumes && (inputs.depth || inputs.fragments);
}

/// Whether anything has edges that neither multisampling nor its own shader antialiases.
bool has_jagged_edges(const Items& items) {
  return std::ranges::any_of(items.kernel_drawn, &KernelDraw::has_edges) ||
         std::ranges::any_of(items.translucent, &TranslucentDraw::has_edges) ||
         (items.volumes && items.volumes->has_edges);
}

void plan_kernels(const Items& items, RayInputs inputs, ViewportPasses passes) {
  if (!items.preparations.empty()) passes.add(prepare_pass());
  if (!items.kernel_drawn.empty() || !items.sampled.empty()) passes.add(draw_layers_pass());
  if (items.volumes && !volumes_wait_for_gl(items, inputs)) passes.add(cast_volumes_pass({}));
}

OpaqueOptions opaque_options(const Items& items) {
  if (std::ranges::none_of(items.opaque, &OpaqueDraw::has_edges)) return {};
  return {.is_multisampled = true,
          .clears_color = std::ranges::any_of(items.opaque, &OpaqueDraw::reads_background)};
}

/// Leaves the background, the opaque draws and the kernels' samples in the scene.
void plan_opaque(const Items& items, ViewportPasses& passes) {
  const bool needs_depth_later = !items.kernel_drawn.empty() || items.occlusion || !items.lines.empty() ||
                                 (!items.blended.empty() && !samples_hold_depth(items)) ||
                                 has_fragments(items) || !items.glowing.empty() ||
                                 volumes_wait_for_gl(items, ray_inputs(items));
  if (const OpaqueOptions options = opaque_options(items); options.is_multisampled) {
    passes.add(opaque_pass(options));
    passes.add(resolve_pass(options, needs_depth_later));
  } else if (!items.sampled.empty()) {
    passes.add(items.opaque.empty() ? background_pass(true) : opaque_pass({}));
    passes.add(resolve_pass({}, true));
  } else if (!items.opaque.empty() || !items.lines.empty()) {
    passes.add(opaque_pass({}));
  } else {
    passes.add(background_pass(needs_depth_later));
  }
}

struct TranslucentOptions {
  RayInputs inputs;
  bool samples_hold_depth = false;
  bool marks_edges = false;
};

/// Puts everything that is translucent over the opaque scene, from front to back.
void plan_translucent(const Items& items, TranslucentOptions options, ViewportPasses& passes) {
  const bool sorts = options.inputs.fragments;
  if (!items.blended.empty()) {
    passes.add(blend_in_order_pass({.samples_hold_depth = options.samples_hold_depth, .finds_depth = sorts}));
    if (!sorts) passes.add(composite_blended_pass());
  }
  if (sorts) {
    passes.add(
        sort_fragments_pass({.has_blended = !items.blended.empty(), .marks_edges = options.marks_edges}));
    passes.add(items.volumes ? share_fragments_pass() : composite_fragments_pass());
  }
  if (volumes_wait_for_gl(items, options.inputs)) passes.add(cast_volumes_pass(options.inputs));
  if (items.volumes) passes.add(composite_volumes_pass(items.volumes->has_edges));
}

void plan_scene(const Items& items, GlowMethod glow, ViewportPasses& passes) {
  const bool marks_edges = has_jagged_edges(items);
  plan_opaque(items, passes);
  if (!items.kernel_drawn.empty()) passes.add(composite_layers_pass(marks_edges));
  if (items.occlusion) passes.add(occlusion_pass());
  if (!items.lines.empty()) passes.add(lines_pass({.with_cores = has_line_cores(items)}));
  if (!items.glowing.empty()) passes.add(glow_pass(glow));
  plan_translucent(items, {ray_inputs(items), samples_hold_depth(items), marks_edges}, passes);
}

/// Combines the opaque items of a whole team.
void plan_team_opaque(const Items& items, bool is_for_all, ViewportPasses& passes) {
  const OpaqueSources sources{.rasterized = opaque_options(items),
                              .has_layers = !items.kernel_drawn.empty(),
                              .marks_edges = std::ranges::any_of(items.kernel_drawn, &KernelDraw::has_edges)};
  if (!items.opaque.empty()) passes.add(opaque_pass(sources.rasterized));
  if (items.opaque.empty() || sources.rasterized.is_multisampled) passes.add(background_pass(true));
  if (sources.has_layers) passes.add(composite_layers_pass(sources.marks_edges));
  passes.add(combine_opaque_pass(sources, is_for_all));
}

/// The opaque items are combined first, since their depth hides the others' glow, fragments and rays. Those
/// are then drawn into a clear scene, and combined. Last, the leader puts the two layers together.
void plan_team_scene(const Items& items, const TeamLayers& team, bool leads, GlowMethod glow,
                     ViewportPasses& passes) {
  if (team.maximum && team.translucent) {
    throw Error(
        ErrorCode::unsupported, "Volume",
        "a maximum that several processes draw cannot be combined with lines, translucent views or other "
        "volumes. Give it a viewport of its own.");
  }
  const bool marks_edges = team.has_jagged_edges;
  const bool has_light = team.translucent || team.maximum;
  if (team.opaque) plan_team_opaque(items, has_light || team.glow, passes);
  if (has_light || !items.glowing.empty())
    passes.add(unpack_opaque_pass({.has_layer = team.opaque, .marks_edges = marks_edges}));
  if (has_line_cores(items)) passes.add(lines_pass({.with_cores = true, .without_cores = false}));
  if (!items.glowing.empty()) passes.add(glow_pass(glow));
  if (has_light) {
    const RayInputs inputs = ray_inputs(items, team);
    plan_translucent(items, {.inputs = inputs, .marks_edges = marks_edges}, passes);
    passes.add(combine_translucent_pass({inputs.fragments, team.maximum, marks_edges}));
  }
  if (!leads) return;
  passes.add(unpack_opaque_pass({.has_layer = team.opaque, .shows_layer = true, .marks_edges = marks_edges}));
  if (items.occlusion) passes.add(occlusion_pass());
  if (!std::ranges::all_of(items.lines, &LineDraw::has_cores)) passes.add(lines_pass({}));
  if (has_light) passes.add(unpack_translucent_pass(marks_edges));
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
      {TargetId::occlusion, "ambient occlusion", r32f, size},
      {TargetId::fragments, "translucent fragments", r32ui, size, 0, FRAGMENT_WORDS},
      {TargetId::shared_fragments, "fragments for rays", shared_pairs, size, 0, FRAGMENT_SLOTS},
      {TargetId::surfaces, "edges to antialias", r32ui, size},
      {TargetId::glow_counts, "glow counts", r32ui, size, 0, 3},
      {TargetId::glow, "glow target", glow_format, size}};
  // The last level has about the same few rows at any size, so the halo spans the same share of the picture.
  do {
    size = (size + 1) / 2;
    specs.push_back({TargetId::halo, "halo target", rgba16f, size});
  } while (size.y > 32);
  specs.push_back({TargetId::packed_opaque, "opaque layer of the team", packed, specs.front().size, 0, 2});
  specs.push_back({TargetId::packed_light, "translucent layer of the team", packed, specs.front().size});
  std::erase_if(specs, [&](const TargetSpec& spec) { return !used.has(spec.id); });
  return specs;
}

}  // namespace

TeamLayers::TeamLayers(const Items& items)
    : opaque(!items.opaque.empty() || !items.kernel_drawn.empty() || !items.sampled.empty()),
      maximum(items.volumes && items.volumes->has_maximum),
      glow(!items.glowing.empty()),
      has_jagged_edges(engine::has_jagged_edges(items)) {
  translucent = !items.translucent.empty() || !items.blended.empty() || has_line_cores(items) ||
                (items.volumes && (!maximum || items.volumes->views > 1));
}

TeamLayers& TeamLayers::operator|=(const TeamLayers& other) {
  opaque |= other.opaque;
  translucent |= other.translucent;
  maximum |= other.maximum;
  glow |= other.glow;
  has_jagged_edges |= other.has_jagged_edges;
  return *this;
}

Bytes FramePlan::bytes() const {
  Bytes total = 0;
  for (const TargetSpec& target : targets) total += target.bytes();
  return total;
}

FramePlan plan_frame(const FrameItems& frame, const Capabilities& capabilities) {
  FramePlan plan;
  const std::vector<const Items*>& viewports = frame.viewports;
  const std::optional<TeamFrame>& team = frame.team;
  TeamLayers all;
  for (std::size_t i = 0; i < viewports.size(); ++i)
    all |= team ? team->layers[i] : TeamLayers(*viewports[i]);
  const bool has_glow = all.glow;
  const bool has_edges = all.has_jagged_edges;
  const bool has_annotations =
      std::ranges::any_of(viewports, [](const Items* items) { return !items->annotations.empty(); });

  // Each change between OpenCL and GL costs a GPU about a fifth of a millisecond. So the kernels of all
  // viewports run before any GL pass, except for rays that need what GL has drawn.
  for (std::size_t i = 0; i < viewports.size(); ++i) {
    const Items& items = *viewports[i];
    plan_kernels(items, team ? ray_inputs(items, team->layers[i]) : ray_inputs(items), {plan, i});
  }

  // Counts start each frame as zeros, but a blended target still holds the glow of the frame before.
  bool holds_glow = has_glow && capabilities.glow == GlowMethod::blending;
  for (std::size_t i = 0; i < viewports.size(); ++i) {
    ViewportPasses passes(plan, i);
    if (holds_glow) passes.add(erase_glow_pass(capabilities.glow));
    if (has_edges) passes.add(erase_edges_pass());
    if (team) {
      plan_team_scene(*viewports[i], team->layers[i], team->leads, capabilities.glow, passes);
    } else {
      plan_scene(*viewports[i], capabilities.glow, passes);
    }
    holds_glow = holds_glow || !viewports[i]->glowing.empty();
  }

  if (has_glow && capabilities.glow == GlowMethod::atomics) plan.passes.push_back(gather_glow_pass());
  if (has_glow && team) plan.passes.push_back(combine_glow_pass());
  if (!team || team->leads) {
    if (has_glow) plan.passes.push_back(bloom_pass());
    plan.passes.push_back(tone_map_pass({.has_glow = has_glow, .has_edges = has_edges}));
    if (has_annotations || frame.has_text_or_plots) plan.passes.push_back(annotate_pass());
  }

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
