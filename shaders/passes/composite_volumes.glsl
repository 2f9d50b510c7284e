// Blends a translucent Layer of items.hpp over the scene, pixel for pixel.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

layout(binding = 1) uniform usamplerBuffer colors;
layout(binding = 2) uniform usamplerBuffer surface_words;

void main() {
  if (!is_in_viewport()) return;
  uvec2 texel = texelFetch(colors, index_of(pixel())).xy;
  if (texel == uvec2(0)) return;
  blend_over_scene(scene_texel(), vec4(unpackHalf2x16(texel.x), unpackHalf2x16(texel.y)));
  if (MARKS_EDGES != 0)
    imageAtomicAdd(surfaces, ivec3(scene_texel(), 0), texelFetch(surface_words, index_of(pixel())).x << 2);
}
#endif
