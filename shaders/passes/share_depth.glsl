// Copies a viewport's depth from the depth map into a buffer, since every transport can share a buffer with kernels.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

layout(binding = 1, r32f) writeonly uniform imageBuffer depths;

void main() {
  if (is_in_viewport()) imageStore(depths, index_of(pixel()), imageLoad(depth_map, scene_texel()));
}
#endif
