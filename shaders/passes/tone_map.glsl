// Turns the scene's linear light into sRGB, which is multiplied by its alpha. Only glowing light is tone mapped, so that a
// mapped colour is exactly the one on its colour bar.

#if defined(COMPUTE_STAGE)
#include "../compositor/surfaces.glsl"
#include "pixel_pass.glsl"
#include <tandem/view.glsl>

layout(binding = 0, rgba8) writeonly uniform image2D picture;
layout(binding = 1) uniform sampler2D scene;
layout(binding = 2) uniform sampler2D glow;
layout(binding = 3) uniform sampler2D halo;
uniform float halo_share;

vec4 light_at(ivec2 at) {
  return clamp(texelFetch(scene, clamp(at, ivec2(0), imageSize(picture) - 1), 0), 0.0, 1.0);
}

vec4 antialiased(ivec2 at) {
  vec4 light = light_at(at);
  for (int side = 0; side < 4; ++side) {
    ivec2 across = ((side & 1) * 2 - 1) * (side < 2 ? ivec2(1, 0) : ivec2(0, 1));
    float share = share_beyond_edge(at, across);
    if (share > 0.0) light = mix(light, light_at(at + across), share);
  }
  return light;
}

void main() {
  ivec2 size = imageSize(picture);
  ivec2 at = min(pixel(), size - 1);
  vec4 light = HAS_EDGES != 0 ? antialiased(at) : light_at(at);
  if (GLOWING != 0) {
    vec3 added = texelFetch(glow, at, 0).rgb + halo_share * textureLod(halo, pixel_centre(size), 0.0).rgb;
    added = clamp(added, 0.0, 60000.0);
    // A long shoulder keeps detail in dense regions, and a little of each channel leaks into the others so
    // that the brightest turn white.
    added += 0.02 * dot(added, vec3(1.0 / 3.0));
    added /= 1.0 + added;
    light += (1.0 - light) * vec4(added, max(added.r, max(added.g, added.b)));
  }
  float alpha = IS_TRANSPARENT != 0 ? light.a : 1.0;
  imageStore(picture, pixel(), vec4(linear_to_srgb(min(light.rgb / max(alpha, 1e-6), 1.0)), 1.0) * alpha);
}
#endif
