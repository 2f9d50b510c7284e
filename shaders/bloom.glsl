// One step down or up the pyramid that spreads glowing light: a tent filter over the level beside it.

#include "screen.glsl"

#if defined(FRAGMENT_STAGE)
layout(binding = 1) uniform sampler2D source;

void main() {
  vec2 reach = 0.9 / vec2(textureSize(source, 0));
  color = vec4(0);
  for (int i = 0; i < 4; ++i) color += textureLod(source, uv + reach * vec2((i & 1) * 2 - 1, (i & 2) - 1), 0.0);
  // One point of infinite or undefined brightness must not flood the picture.
  color = mix(clamp(color * 0.25, 0.0, 1000.0), vec4(0), isnan(color));
}
#endif
