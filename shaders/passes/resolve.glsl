// Averages the SAMPLES of each pixel into the scene. Unless the colours were cleared (IS_CLEARED), a sample at the
// far plane holds nothing, and counts as background. With FILLS_DEPTH_MAP, the first sample gives the pixel's depth.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

layout(binding = 1) uniform sampler2DMS colors;
layout(binding = 2) uniform sampler2DMS z_buffer;
uniform vec4 background;

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
  vec4 sum = vec4(0);
  for (int i = 0; i < SAMPLES; ++i) {
    vec4 color = background;
    bool is_covered = texelFetch(z_buffer, at, i).r < 1.0;
    if (IS_CLEARED != 0 || is_covered) color = texelFetch(colors, at, i);
    if (is_covered) color.a = 1.0;
    sum += color;
  }
  imageStore(scene, at, sum / SAMPLES);
  if (FILLS_DEPTH_MAP != 0) imageStore(depth_map, at, texelFetch(z_buffer, at, 0));
}
#endif
