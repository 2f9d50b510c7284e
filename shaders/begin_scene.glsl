// Takes over what was RASTERIZED, into a target with SAMPLES a pixel or else into the scene itself. If nothing was,
// the scene is the background.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

#if SAMPLES > 0
layout(binding = 1) uniform sampler2DMS colors;
layout(binding = 2) uniform sampler2DMS z_buffer;
#else
layout(binding = 2) uniform sampler2D z_buffer;
#endif
uniform vec4 background;

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
#if SAMPLES > 0
  vec4 sum = vec4(0);
  for (int i = 0; i < SAMPLES; ++i) {
    vec4 color = background;
    if (IS_CLEARED != 0 || texelFetch(z_buffer, at, i).r < 1.0) color = texelFetch(colors, at, i);
    sum += color;
  }
  imageStore(scene, at, sum / SAMPLES);
#elif RASTERIZED == 0
  imageStore(scene, at, background);
#endif
  if (MAPS_DEPTH != 0) imageStore(depth_map, at, RASTERIZED == 0 ? vec4(1) : texelFetch(z_buffer, at, 0));
}
#endif
