// Copies a viewport's depth into a buffer, since kernels can be given that on every transport.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

layout(std430, binding = 0) writeonly buffer Depths { float depths[]; };

void main() {
  if (is_in_viewport()) depths[index_of(pixel())] = imageLoad(depth_map, scene_texel()).r;
}
#endif
