#pragma once

// Every kind of pass. Each has a file in this folder, which the two kinds of composite share. `plan_frame`
// puts them in order.

#include "render/pass.hpp"
#include "scene/items.hpp"

namespace tandem::engine {

/// Launches each Preparation.
Pass prepare_pass();
/// Has each KernelDraw draw its layer.
Pass draw_layers_pass();
/// Has each VolumeDraw draw its layer.
Pass cast_volumes_pass(bool stops_at_scene);

/// Starts a viewport that has nothing for the rasterizer to draw.
Pass background_pass(bool fills_depth_map);

struct OpaqueOptions {
  bool is_multisampled = false;
  /// Clearing every sample is slow. Without it, `resolve_pass` tells the background by its depth.
  bool clears_color = true;
};
/// Starts a viewport by clearing it, and runs each OpaqueDraw.
Pass opaque_pass(OpaqueOptions options);
/// Averages the samples that a multisampled `opaque_pass` with these options has left.
Pass resolve_pass(OpaqueOptions options, bool fills_depth_map);

/// Puts the layers of `draw_layers_pass` into the scene, wherever they are nearer than it.
Pass composite_layers_pass();
/// Runs each TranslucentDraw.
Pass translucent_pass(bool writes_depth);
/// Blends the layers of `cast_volumes_pass` over the scene.
Pass composite_volumes_pass();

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

/// Makes the sRGB picture from the scene and the glow.
Pass tone_map_pass(bool has_glow);
/// Draws the text and the annotations of all viewports, and then the plots.
Pass annotate_pass();

}  // namespace tandem::engine
