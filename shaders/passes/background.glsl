// Fills a viewport with the background, and with FILLS_DEPTH_MAP its depth with that of the far plane.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

uniform vec4 background;

void main() {
  if (!is_in_viewport()) return;
  imageStore(scene, scene_texel(), background);
  if (FILLS_DEPTH_MAP != 0) imageStore(depth_map, scene_texel(), vec4(1));
}
#endif
