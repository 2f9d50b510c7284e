// Copies a viewport's depth from the z-buffer to the depth map.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

layout(binding = 1) uniform sampler2D z_buffer;

void main() {
  if (is_in_viewport()) imageStore(depth_map, scene_texel(), texelFetch(z_buffer, scene_texel(), 0));
}
#endif
