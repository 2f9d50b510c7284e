// Puts an opaque Layer into the scene, pixel for pixel. The forms are those in drawing.hpp.

#include "screen.glsl"

#if defined(FRAGMENT_STAGE)
const int packed_form = 0;

const int form = FORM;
uniform float eye_dome;
layout(binding = 1) uniform usamplerBuffer colors;
layout(binding = 2) uniform usamplerBuffer depths;

int index_of(ivec2 pixel) {
  pixel = clamp(pixel, ivec2(0), ivec2(view.size) - 1);
  return pixel.y * int(view.size.x) + pixel.x;
}

// Compared as integers, so that any bits from those of 1.0 up mean that nothing was drawn.
float depth_at(ivec2 pixel) {
  uvec4 texel = texelFetch(depths, index_of(pixel));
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
  ivec2 pixel = ivec2(gl_FragCoord.xy - view.origin);
  uvec4 texel = texelFetch(colors, index_of(pixel));
  float depth = depth_at(pixel);
  if (depth == 1.0) discard;
  gl_FragDepth = depth;
  color = vec4(srgb_to_linear(unpackUnorm4x8(texel.x).rgb), 1.0);
  if (EYE_DOME != 0) color.rgb *= dome_light(pixel, depth);
}
#endif
