// Blends each pixel's sorted fragments over the scene.

#if defined(COMPUTE_STAGE)
#include "../compositor/fragments.glsl"
#include "scene_pass.glsl"

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
  vec4 light = vec4(0);
  for (int slot = 0; slot < FRAGMENT_SLOTS && fragment_depth(at, slot) != no_fragment; ++slot)
    light += (1.0 - light.a) * unpack_fragment(fragment_color(at, slot));
  if (light.a > 0.0) blend_over_scene(at, light);
}
#endif
