// Takes over what the rasterizer drew with SAMPLES a pixel. With none, it drew nothing and the scene is the
// background; with one, it drew into the scene itself.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

#if SAMPLES > 1
layout(binding = 1) uniform sampler2DMS colors;
layout(binding = 2) uniform sampler2DMS z_buffer;
#else
layout(binding = 2) uniform sampler2D z_buffer;
#endif
uniform vec4 background;

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
#if SAMPLES > 1
  vec4 sum = vec4(0);
  for (int i = 0; i < SAMPLES; ++i)
    sum += IS_CLEARED != 0 || texelFetch(z_buffer, at, i).r < 1.0 ? texelFetch(colors, at, i) : background;
  imageStore(scene, at, sum / SAMPLES);
#elif SAMPLES == 0
  imageStore(scene, at, background);
#endif
  if (MAPS_DEPTH != 0) imageStore(depth_map, at, SAMPLES == 0 ? vec4(1) : texelFetch(z_buffer, at, 0));
}
#endif
