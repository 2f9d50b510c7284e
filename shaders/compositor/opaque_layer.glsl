// Reading an opaque Layer of items.hpp. It needs the switches IS_SPLIT and EYE_DOME.

#include "viewport_pixels.glsl"

uniform float eye_dome;
layout(binding = 1) uniform usamplerBuffer colors;
layout(binding = 2) uniform usamplerBuffer depths;

// The bits are compared as an integer, so that anything from those of 1.0 up means that nothing was drawn.
float depth_at(ivec2 pixel) {
  uvec4 texel = texelFetch(depths, index_of(clamp(pixel, ivec2(0), ivec2(view.size) - 1)));
  return uintBitsToFloat(min(IS_SPLIT != 0 ? texel.x : texel.y, floatBitsToUint(1.0)));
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

vec3 light_at(ivec2 pixel, float depth) {
  vec3 light = srgb_to_linear(unpackUnorm4x8(texelFetch(colors, index_of(pixel)).x).rgb);
  return EYE_DOME != 0 ? light * dome_light(pixel, depth) : light;
}
