// Averages the samples that were blended in order. The result goes over the scene or, with AS_FRAGMENTS, among the
// other translucent fragments.

#if defined(COMPUTE_STAGE)
#include "../compositor/fragments.glsl"
#include "scene_pass.glsl"

layout(binding = 1) uniform sampler2DMS colors;
layout(binding = 2) uniform sampler2DMS z_buffer;

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
  int count = textureSamples(colors);
  vec4 light = vec4(0);
  float depth = 1.0;
  for (int i = 0; i < count; ++i) {
    light += texelFetch(colors, at, i) / float(count);
    if (AS_FRAGMENTS != 0) depth = min(depth, texelFetch(z_buffer, at, i).r);
  }
  light.a = clamp(light.a, 0.0, 1.0);
  if (AS_FRAGMENTS != 0) {
    add_fragment(at, depth, vec4(light.rgb / light.a, light.a));
    // A fragment cannot hold light that was only added, so that goes straight into the scene.
    if (view.phase == phase_of_depths) blend_over_scene(at, vec4(max(light.rgb - light.a, 0.0), 0.0));
  } else if (light != vec4(0)) {
    blend_over_scene(at, light);
  }
}
#endif
