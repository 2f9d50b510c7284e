// Packs a viewport's scene, which holds only what is translucent. A pixel's order is the distance of the nearest of its
// lines, its fragments (HAS_FRAGMENTS) and its volumes (HAS_VOLUMES). With IS_MAXIMUM, the highest value comes first.

#if defined(COMPUTE_STAGE)
#include "../passes/scene_pass.glsl"
#include "fragments.glsl"
#include "packed_layer.glsl"

layout(binding = 1) uniform samplerBuffer volume_order;
uniform float target_depth;

uint order_here() {
  float nearest = HAS_VOLUMES != 0 ? texelFetch(volume_order, index_of(pixel())).x : 1e30;
  if (IS_MAXIMUM != 0) return last_order - uint(clamp(-nearest * 500.0, 0.0, float(last_order)));
  uint depth = floatBitsToUint(imageLoad(depth_map, scene_texel()).r);
  if (HAS_FRAGMENTS != 0) depth = min(depth, imageLoad(fragments, ivec3(scene_texel(), 0)).x);
  if (depth < floatBitsToUint(1.0)) nearest = min(nearest, -eye_z(uintBitsToFloat(depth)));
  // The steps are finest at the camera's target.
  float beyond = clamp(nearest / target_depth - 1.0, -1e6, 1e6);
  return uint((0.5 + 0.5 * beyond / (1.0 + abs(beyond))) * float(last_order));
}

void main() {
  uvec2 fragment = uvec2(0);
  if (is_in_viewport()) {
    uint crossed = MARKS_EDGES != 0 ? imageLoad(surfaces, ivec3(scene_texel(), 0)).x >> 2 : 0u;
    fragment = translucent_fragment(imageLoad(scene, scene_texel()), crossed, order_here());
  }
  store_fragments(fragment, uvec2(0));
}
#endif
