// Averages the SAMPLES of each pixel into the scene. Unless the colours were cleared (IS_CLEARED), a sample at the
// far plane holds nothing, and counts as background. With FILLS_DEPTH_MAP, the first sample gives the pixel's depth.
// With HAS_KERNEL_SAMPLES, each of those replaces GL's if it is the nearer. If SAMPLES is 0, GL's are the scene itself.

#if defined(COMPUTE_STAGE)
#include "../compositor/layers.h"
#include "scene_pass.glsl"

layout(binding = 3) uniform usamplerBuffer kernel_samples;

#if SAMPLES > 0
layout(binding = 1) uniform sampler2DMS colors;
layout(binding = 2) uniform sampler2DMS z_buffer;
uniform vec4 background;

vec4 rasterized(ivec2 at, int index, out float depth) {
  depth = texelFetch(z_buffer, at, index % SAMPLES).r;
  vec4 color = background;
  if (IS_CLEARED != 0 || depth < 1.0) color = texelFetch(colors, at, index % SAMPLES);
  if (depth < 1.0) color.a = 1.0;
  return color;
}
#else
vec4 rasterized(ivec2 at, int index, out float depth) {
  depth = imageLoad(depth_map, at).r;
  return imageLoad(scene, at);
}
#endif

void main() {
  if (!is_in_viewport()) return;
  const int count = HAS_KERNEL_SAMPLES != 0 ? KERNEL_SAMPLES : SAMPLES;
  ivec2 at = scene_texel();
  vec4 sum = vec4(0);
  float pixel_depth = 1.0;
  uvec2 nearest = uvec2(~0u);
  for (int i = count - 1; i >= 0; --i) {
    // So a kernel's fragment gives the pixel its depth if it covers half of it.
    int index = HAS_KERNEL_SAMPLES != 0 ? i ^ 1 : i;
    float depth;
    vec4 color = rasterized(at, index, depth);
#if HAS_KERNEL_SAMPLES
    uvec2 fragment = texelFetch(kernel_samples, i * int(view.size.x) * int(view.size.y) + index_of(pixel())).xy;
    if (fragment.y < nearest.y || (fragment.y == nearest.y && fragment.x < nearest.x)) nearest = fragment;
    if (nearest.y < floatBitsToUint(1.0) && uintBitsToFloat(nearest.y) <= depth) {
      vec3 root = vec3(uvec3(nearest.x) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
      color = vec4(BRIGHTEST_SAMPLE * root * root, 1.0);
      depth = uintBitsToFloat(nearest.y);
    }
#endif
    sum += color;
    if (index == 0) pixel_depth = depth;
  }
  imageStore(scene, at, sum / count);
  if (FILLS_DEPTH_MAP != 0) imageStore(depth_map, at, vec4(pixel_depth));
}
#endif
