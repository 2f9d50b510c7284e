// Says that no pixel of a viewport shows a surface whose edges are to be antialiased.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

void main() {
  if (is_in_viewport()) imageStore(surfaces, ivec3(scene_texel(), 0), uvec4(0));
}
#endif
