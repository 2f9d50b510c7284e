// Puts an opaque Layer of items.hpp into the scene, wherever it is the nearer.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

uniform float eye_dome;
// What its pixels put in `surfaces`. It is zero for a layer that has no outline to antialias.
uniform uint surface;
layout(binding = 1) uniform usamplerBuffer colors;
layout(binding = 2) uniform usamplerBuffer depths;

// The bits are compared as an integer, so that anything from those of 1.0 up means that nothing was drawn.
float depth_at(ivec2 pixel) {
  uvec4 texel = texelFetch(depths, index_of(clamp(pixel, ivec2(0), ivec2(view.size) - 1)));
  return uintBitsToFloat(min(IS_SPLIT != 0 ? texel.x : texel.y, floatBitsToUint(1.0)));
}

float eye_z(float depth) { return eye_position_of(ivec2(0), depth).z; }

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

// Sets a bit for each of the next pixels along x and y that lies so far in front or behind that the surface has a
// silhouette between them.
uint breaks(ivec2 pixel, float depth) {
  float z = eye_z(depth);
  float most = 12.0 * pixel_size(vec3(0, 0, z));
  return (abs(eye_z(depth_at(pixel + ivec2(1, 0))) - z) > most ? 1u : 0u) |
         (abs(eye_z(depth_at(pixel + ivec2(0, 1))) - z) > most ? 2u : 0u);
}

void main() {
  if (!is_in_viewport()) return;
  ivec2 at = scene_texel();
  float depth = depth_at(pixel());
  if (depth == 1.0 || depth > imageLoad(depth_map, at).r) return;
  vec3 light = srgb_to_linear(unpackUnorm4x8(texelFetch(colors, index_of(pixel())).x).rgb);
  if (EYE_DOME != 0) light *= dome_light(pixel(), depth);
  imageStore(scene, at, vec4(light, 1.0));
  imageStore(depth_map, at, vec4(depth));
  if (MARKS_EDGES != 0) imageStore(surfaces, ivec3(at, 0), uvec4(surface != 0u ? surface | breaks(pixel(), depth) : 0u));
}
#endif
