// Blends a combined translucent layer over a viewport's scene.

#if defined(COMPUTE_STAGE)
#include "../passes/scene_pass.glsl"
#include "fragments.glsl"
#include "packed_layer.glsl"

void main() {
  uvec2 fragment = is_in_viewport() ? load_fragment(pixel()) : uvec2(0);
  if (fragment == uvec2(0)) return;
  blend_over_scene(scene_texel(), translucent_light(fragment));
  if (MARKS_EDGES != 0) imageAtomicAdd(surfaces, ivec3(scene_texel(), 0), translucent_surfaces(fragment) << 2);
}
#endif
