// The samples of the opaque scene, for a shader that includes scene_pass.glsl. GL has SAMPLES of them in a pixel, and if
// that is 0, they are the scene itself. Unless their colours were cleared (IS_CLEARED), one at the far plane holds nothing,
// and counts as background. With HAS_KERNEL_SAMPLES, each of those replaces GL's if it is the nearer.

#include "layers.h"

layout(binding = 3) uniform usamplerBuffer kernel_samples;
uniform vec4 background;

#if SAMPLES > 0
layout(binding = 1) uniform sampler2DMS colors;
layout(binding = 2) uniform sampler2DMS z_buffer;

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

// Sample 0 gives a pixel its depth, which a kernel's fragment so does if it covers half of it.
int sample_index(int step) { return HAS_KERNEL_SAMPLES != 0 ? step ^ 1 : step; }

// Returns the sample at `sample_index(step)`. Steps must count down to 0, and `nearest` must start as all ones.
vec4 next_sample(int step, inout uvec2 nearest, out float depth) {
  vec4 color = rasterized(scene_texel(), sample_index(step), depth);
#if HAS_KERNEL_SAMPLES
  uvec2 fragment = texelFetch(kernel_samples, step * int(view.size.x) * int(view.size.y) + index_of(pixel())).xy;
  if (fragment.y < nearest.y || (fragment.y == nearest.y && fragment.x < nearest.x)) nearest = fragment;
  if (nearest.y < floatBitsToUint(1.0) && uintBitsToFloat(nearest.y) <= depth) {
    vec3 root = vec3(uvec3(nearest.x) >> uvec3(0, 10, 20) & 1023u) / 1023.0;
    color = vec4(BRIGHTEST_SAMPLE * root * root, 1.0);
    depth = uintBitsToFloat(nearest.y);
  }
#endif
  return color;
}
