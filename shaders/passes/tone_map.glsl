// Turns the scene's linear light into sRGB. Only glowing light is tone mapped, so that a mapped colour is
// exactly the one on its colour bar.

#if defined(COMPUTE_STAGE)
#include "pixel_pass.glsl"
#include <tandem/view.glsl>

layout(binding = 0, rgba8) writeonly uniform image2D picture;
layout(binding = 1) uniform sampler2D scene;
layout(binding = 2) uniform sampler2D glow;
layout(binding = 3) uniform sampler2D halo;
uniform float halo_share;

void main() {
  ivec2 size = imageSize(picture);
  ivec2 at = min(pixel(), size - 1);
  vec3 light = clamp(texelFetch(scene, at, 0).rgb, 0.0, 1.0);
  if (GLOWING != 0) {
    vec3 added = texelFetch(glow, at, 0).rgb + halo_share * textureLod(halo, pixel_centre(size), 0.0).rgb;
    added = clamp(added, 0.0, 60000.0);
    // A long shoulder keeps detail in dense regions, and a little of each channel leaks into the others so
    // that the brightest turn white.
    added += 0.02 * dot(added, vec3(1.0 / 3.0));
    light += (1.0 - light) * added / (1.0 + added);
  }
  imageStore(picture, pixel(), vec4(linear_to_srgb(light), 1.0));
}
#endif
