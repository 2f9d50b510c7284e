#pragma once

// Every kind of pass. Each has a file in this folder. `plan_frame` puts them in order.

#include <tandem/engine/items.hpp>
#include "render/pass.hpp"

namespace tandem::engine {

/// Launches each Preparation.
Pass prepare_pass();
/// Has each KernelDraw draw its layer, and each SampleDraw its samples.
Pass draw_layers_pass();

/// Which parts of a RasterizedScene there are.
struct RayInputs {
  bool depth = false;
  bool fragments = false;
};
/// Has the VolumeDraw draw its layer.
Pass cast_volumes_pass(RayInputs inputs);

/// Starts a viewport that has nothing for the rasterizer to draw.
Pass background_pass(bool fills_depth_map);

struct OpaqueOptions {
  bool is_multisampled = false;
  /// Clearing every sample is slow. Without it, `resolve_pass` tells the background by its depth.
  bool clears_color = true;
};
/// Starts a viewport by clearing it, and runs each OpaqueDraw.
Pass opaque_pass(OpaqueOptions options);
/// Averages the samples that a multisampled `opaque_pass` with these options has left, and those of the
/// SampleDraws. If nothing was multisampled, it puts the latter into the scene.
Pass resolve_pass(OpaqueOptions options, bool fills_depth_map);

/// Puts the layers of `draw_layers_pass` into the scene, wherever they are nearer than it.
Pass composite_layers_pass(bool marks_edges);
/// Darkens the opaque scene where its surroundings hide the ambient light.
Pass occlusion_pass();

/// Which kinds of LineDraw a pass runs.
struct LineKinds {
  bool with_cores = false;
  bool without_cores = true;
};
Pass lines_pass(LineKinds kinds);

struct BlendOptions {
  /// Whether the multisampled z-buffer still holds the scene's depth.
  bool samples_hold_depth = false;
  /// Whether it must leave the depth of the nearest draw in that z-buffer.
  bool finds_depth = false;
};
/// Runs each BlendedDraw, into the multisampled targets.
Pass blend_in_order_pass(BlendOptions options);
/// Blends what that has left over the scene.
Pass composite_blended_pass();

struct FragmentOptions {
  /// Whether `blend_in_order_pass` has left one more fragment in each pixel.
  bool has_blended = false;
  bool marks_edges = false;
};
/// Runs each TranslucentDraw, and leaves each pixel's fragments in the order of their depths.
Pass sort_fragments_pass(FragmentOptions options);
/// Blends the fragments over the scene.
Pass composite_fragments_pass();
/// Copies the fragments to the buffer that kernels read.
Pass share_fragments_pass();
/// Blends the layer of `cast_volumes_pass` over the scene.
Pass composite_volumes_pass(bool marks_edges);
/// Clears a viewport's rectangle of the surfaces target.
Pass erase_edges_pass();

/// Copies the scene's depth from the z-buffer to the depth map.
Pass fill_depth_map_pass();
/// Copies it from the depth map to the z-buffer.
Pass fill_z_buffer_pass();
/// Copies it from the depth map to the buffer that kernels read.
Pass share_depth_pass();

/// Removes the glow that is in a viewport's rectangle.
Pass erase_glow_pass(GlowMethod method);
/// Runs each GlowDraw.
Pass glow_pass(GlowMethod method);
/// Turns the glow's counts into a texture that can be filtered, and zeroes them for the next frame.
Pass gather_glow_pass();
/// Blurs the glow into its halo.
Pass bloom_pass();

// The passes below join the pictures of a Team. Each `combine` pass waits for the GPU, and for the other
// members.

struct OpaqueSources {
  /// How `opaque_pass` has drawn.
  OpaqueOptions rasterized;
  /// Whether `composite_layers_pass` has run, and whether it has marked edges.
  bool has_layers = false;
  bool marks_edges = false;
};
/// Takes the place of `resolve_pass`. It leaves the opaque layer of the whole team with the leader, or with
/// all.
Pass combine_opaque_pass(OpaqueSources sources, bool is_for_all);

struct UnpackOptions {
  /// Whether `combine_opaque_pass` has run.
  bool has_layer = false;
  /// Whether the scene gets that layer and the background, rather than being cleared.
  bool shows_layer = false;
  bool marks_edges = false;
};
/// Starts a viewport afresh, with the depth of the whole team.
Pass unpack_opaque_pass(UnpackOptions options);

struct TranslucentSources {
  bool has_fragments = false;
  bool is_maximum = false;
  bool marks_edges = false;
};
/// Combines scenes that hold only what is translucent, for the leader.
Pass combine_translucent_pass(TranslucentSources sources);
/// Blends the result of that over the scene.
Pass unpack_translucent_pass(bool marks_edges);
/// Gives the leader the sum of the team's glow.
Pass combine_glow_pass();

struct ToneMapOptions {
  bool has_glow = false;
  bool has_edges = false;
};
/// Makes the sRGB picture from the scene and the glow, and antialiases the edges that passes have marked.
Pass tone_map_pass(ToneMapOptions options);
/// Draws the text and the annotations of all viewports, and then the plots.
Pass annotate_pass();

}  // namespace tandem::engine
