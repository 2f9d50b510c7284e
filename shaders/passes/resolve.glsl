// Averages the samples of each pixel into the scene. With FILLS_DEPTH_MAP, the first sample gives the pixel's depth.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"
#include "../compositor/samples.glsl"

void main() {
  if (!is_in_viewport()) return;
  const int count = HAS_KERNEL_SAMPLES != 0 ? KERNEL_SAMPLES : SAMPLES;
  vec4 sum = vec4(0);
  float pixel_depth = 1.0;
  uvec2 nearest = uvec2(~0u);
  for (int step = count - 1; step >= 0; --step) {
    float depth;
    sum += next_sample(step, nearest, depth);
    if (sample_index(step) == 0) pixel_depth = depth;
  }
  imageStore(scene, scene_texel(), sum / count);
  if (FILLS_DEPTH_MAP != 0) imageStore(depth_map, scene_texel(), vec4(pixel_depth));
}
#endif
