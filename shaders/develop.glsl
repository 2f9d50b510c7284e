// Turns the scene's linear light into sRGB. Only glowing light is tone mapped, so that a mapped colour is
// exactly the one on its colour bar.

#include "screen.glsl"

#if defined(FRAGMENT_STAGE)
layout(binding = 1) uniform sampler2D scene;
layout(binding = 2) uniform sampler2D glow;
layout(binding = 3) uniform sampler2D halo;
uniform float halo_share;

void main() {
  vec3 light = clamp(texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb, 0.0, 1.0);
  if (GLOWING != 0) {
    vec3 added = texelFetch(glow, ivec2(gl_FragCoord.xy), 0).rgb + halo_share * textureLod(halo, uv, 0.0).rgb;
    added = clamp(added, 0.0, 60000.0);
    // A long shoulder keeps detail in dense regions, and a little of each channel leaks into the others so
    // that the brightest turn white.
    added += 0.02 * dot(added, vec3(1.0 / 3.0));
    light += (1.0 - light) * added / (1.0 + added);
  }
  color = vec4(linear_to_srgb(light), 1.0);
}
#endif
