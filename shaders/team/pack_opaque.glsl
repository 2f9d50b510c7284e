// Packs a viewport's opaque samples. Those on the nearest surface become one fragment, and any others a second, so that
// another process can cover what shows through a cut in a mesh. With READS_BACKGROUND, a sample may have a colour and no
// depth.

#if defined(COMPUTE_STAGE)
#include "../passes/scene_pass.glsl"
#include "../compositor/samples.glsl"
#include "fragments.glsl"
#include "packed_layer.glsl"

vec3 lights[4];
float depths[4];

// Fills those two, and returns a bit for each sample that something covers.
uint read_samples() {
  uint covered = 0u;
  uvec2 nearest = uvec2(~0u);
  for (int step = 3; step >= 0; --step) {
    int index = sample_index(step);
    lights[index] = next_sample(step, nearest, depths[index]).rgb;
    bool is_painted = READS_BACKGROUND != 0 && distance(lights[index], background.rgb) > 2e-3 * length(background.rgb);
    if (depths[index] < 1.0 || is_painted) covered |= 1u << index;
  }
  return covered;
}

float least_depth(uint samples) {
  float least = 1.0;
  for (int i = 0; i < 4; ++i) least = min(least, (samples >> i & 1u) != 0u ? depths[i] : 1.0);
  return least;
}

uvec2 fragment_of(uint samples) {
  if (samples == 0u) return uvec2(0);
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; ++i) sum += (samples >> i & 1u) != 0u ? lights[i] : vec3(0);
  return opaque_fragment(sum / bitCount(samples), samples, (samples & 1u) != 0u ? depths[0] : least_depth(samples), 0u);
}

void main() {
  uvec2 first = uvec2(0);
  uvec2 second = uvec2(0);
  if (is_in_viewport()) {
    uint covered = read_samples();
    // The kernels' layers are in the scene, and one that is nearer than the first sample takes the whole pixel.
    float layer_depth = imageLoad(depth_map, scene_texel()).r;
    if (HAS_LAYERS != 0 && layer_depth < 1.0 && layer_depth <= depths[0]) {
      uint word = MARKS_EDGES != 0 ? imageLoad(surfaces, ivec3(scene_texel(), 0)).x >> 2 : 0u;
      vec4 light = imageLoad(scene, scene_texel());
      first = opaque_fragment(light.rgb, 15u, layer_depth, word != 0u ? (word >> 1 & 7u) % 3u + 1u : 0u);
      if (light.a == AWAITS_EYE_DOME) first.x |= eye_dome_bit;
    } else if (covered != 0u) {
      float front = eye_z(least_depth(covered));
      float back = front - 4.0 * pixel_size(vec3(0, 0, front));
      uint behind = 0u;
      for (int i = 0; i < 4; ++i) behind |= eye_z(depths[i]) < back ? 1u << i : 0u;
      first = fragment_of(covered & ~behind);
      second = fragment_of(covered & behind);
    }
  }
  store_fragments(first, second);
}
#endif
