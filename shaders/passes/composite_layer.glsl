// Puts an opaque Layer of items.hpp into the scene, wherever it is the nearer.

#if defined(COMPUTE_STAGE)
#include "../compositor/layers.h"
#include "scene_pass.glsl"
#include "../compositor/opaque_layer.glsl"

// What its pixels put in `surfaces`. It is zero for a layer that has no outline to antialias.
uniform uint surface;

// Sets a bit for each of the next pixels along x and y that a silhouette separates from this one.
uint breaks(ivec2 pixel, float depth) {
  return (is_break(depth, depth_at(pixel + ivec2(1, 0))) ? 1u : 0u) |
         (is_break(depth, depth_at(pixel + ivec2(0, 1))) ? 2u : 0u);
}

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
  float depth = depth_at(pixel());
  if (depth == 1.0 || depth > imageLoad(depth_map, at).r) return;
  imageStore(scene, at, vec4(light_at(pixel(), depth), LEAVES_EYE_DOME != 0 ? AWAITS_EYE_DOME : 1.0));
  imageStore(depth_map, at, vec4(depth));
  if (MARKS_EDGES != 0) imageStore(surfaces, ivec3(at, 0), uvec4(surface != 0u ? surface | breaks(pixel(), depth) : 0u));
}
#endif
