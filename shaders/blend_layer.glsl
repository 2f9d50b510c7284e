// Blends a translucent Layer, as drawing.hpp describes it, over one viewport of the scene.

#if defined(COMPUTE_STAGE)
#include "pixel_pass.glsl"
#include "view.glsl"

layout(binding = 0, rgba16f) uniform image2D scene;
layout(binding = 1) uniform usamplerBuffer colors;

void main() {
  ivec2 size = ivec2(view.size);
  if (any(greaterThanEqual(pixel(), size))) return;
  uvec2 texel = texelFetch(colors, pixel().y * size.x + pixel().x).xy;
  if (texel == uvec2(0)) return;
  vec4 light = vec4(unpackHalf2x16(texel.x), unpackHalf2x16(texel.y));
  ivec2 at = ivec2(view.origin) + pixel();
  imageStore(scene, at, light + (1.0 - light.a) * imageLoad(scene, at));
}
#endif
