// Puts what kernels drew into the scene, pixel for pixel. The forms are those of Layer in items.hpp.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

const int packed_form = 0;
const int split_form = 1;
const int translucent_form = 2;

const int form = FORM;
uniform float eye_dome;
layout(binding = 1) uniform usamplerBuffer colors;
layout(binding = 2) uniform usamplerBuffer depths;

// The bits are compared as an integer, so that anything from those of 1.0 up means that nothing was drawn.
float depth_at(ivec2 pixel) {
  uvec4 texel = texelFetch(depths, index_of(clamp(pixel, ivec2(0), ivec2(view.size) - 1)));
  return uintBitsToFloat(min(form == packed_form ? texel.y : texel.x, floatBitsToUint(1.0)));
}

float eye_z(float depth) {
  vec4 position = view.clip_to_eye * vec4(0.0, 0.0, depth * 2.0 - 1.0, 1.0);
  return position.z / position.w;
}

// Eye-dome lighting gives shape to points that have no normals: a pixel darkens as its neighbours rise above it.
float dome_light(ivec2 pixel, float depth) {
  float z = eye_z(depth);
  float unit = pixel_size(vec3(0, 0, z)) * view.size.y / 200.0;
  int reach = int(view.scale + 0.5);
  float rise = 0.0;
  for (int i = 0; i < 9; ++i) {
    float neighbour = depth_at(pixel + reach * ivec2(i % 3 - 1, i / 3 - 1));
    if (neighbour < depth) rise += min((eye_z(neighbour) - z) / unit, 4.0);
  }
  return exp(-eye_dome * rise / 8.0);
}

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
  uvec2 texel = texelFetch(colors, index_of(pixel())).xy;
  if (form == translucent_form) {
    vec4 light = vec4(unpackHalf2x16(texel.x), unpackHalf2x16(texel.y));
    if (texel != uvec2(0)) imageStore(scene, at, light + (1.0 - light.a) * imageLoad(scene, at));
    return;
  }
  float depth = depth_at(pixel());
  if (depth == 1.0 || depth > imageLoad(depth_map, at).r) return;
  vec3 light = srgb_to_linear(unpackUnorm4x8(texel.x).rgb);
  if (EYE_DOME != 0) light *= dome_light(pixel(), depth);
  imageStore(scene, at, vec4(light, 1.0));
  imageStore(depth_map, at, vec4(depth));
}
#endif
