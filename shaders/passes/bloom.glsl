// One step of the bloom pyramid: a tent filter over the next larger level or, with ADD, over the next smaller one,
// whose result is added.

#if defined(COMPUTE_STAGE)
#include "pixel_pass.glsl"

layout(binding = 1) uniform sampler2D source;
layout(binding = 0, rgba16f) uniform image2D level;

void main() {
  vec2 uv = pixel_centre(imageSize(level));
  vec2 reach = 0.9 / vec2(textureSize(source, 0));
  vec4 light = vec4(0);
  for (int i = 0; i < 4; ++i) light += textureLod(source, uv + reach * vec2((i & 1) * 2 - 1, (i & 2) - 1), 0.0);
  // One point of infinite or undefined brightness must not flood the picture.
  light = mix(clamp(light * 0.25, 0.0, 1000.0), vec4(0), isnan(light));
  imageStore(level, pixel(), ADD != 0 ? light + imageLoad(level, pixel()) : light);
}
#endif
