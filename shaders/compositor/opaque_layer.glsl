// Reading an opaque Layer of items.hpp. It needs the switches IS_SPLIT and EYE_DOME.

#include "viewport_pixels.glsl"

layout(binding = 1) uniform usamplerBuffer colors;
layout(binding = 2) uniform usamplerBuffer depths;

// The bits are compared as an integer, so that anything from those of 1.0 up means that nothing was drawn.
float depth_at(ivec2 pixel) {
  uvec4 texel = texelFetch(depths, index_of(clamp(pixel, ivec2(0), ivec2(view.size) - 1)));
  return uintBitsToFloat(min(IS_SPLIT != 0 ? texel.x : texel.y, floatBitsToUint(1.0)));
}

#include "eye_dome.glsl"

vec3 light_at(ivec2 pixel, float depth) {
  vec3 light = srgb_to_linear(unpackUnorm4x8(texelFetch(colors, index_of(pixel)).x).rgb);
  return EYE_DOME != 0 ? light * dome_light(pixel, depth) : light;
}
