// Draws an Exposure: sums of light with their weights, stretched over the viewport, at the far plane.

#if defined(VERTEX_STAGE)
out vec2 place;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  place = vec2(corner.x, 1.0 - corner.y);
  gl_Position = vec4(2.0 * corner - 1.0, 1.0, 1.0);
}

#else
#include <tandem/output.glsl>

in vec2 place;
layout(binding = 1) uniform samplerBuffer words;
// Stride and offset in words.
uniform ivec2 element;
uniform ivec2 pixels;
uniform float gain;

// The cases are in the order of ToneMap. The filmic curve is Narkowicz's fit to that of ACES.
vec3 tone_mapped(vec3 x) {
  if (TONE_MAP == 0) return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
  return TONE_MAP == 1 ? x / (1.0 + x) : x;
}

void main() {
  ivec2 at = clamp(ivec2(place * vec2(pixels)), ivec2(0), pixels - 1);
  vec4 sum;
  for (int i = 0; i < 4; ++i) sum[i] = texelFetch(words, (at.y * pixels.x + at.x) * element.x + element.y + i).x;
  if (sum.w == 0.0) discard;
  vec3 light = sum.rgb / sum.w * gain;
  // One NaN spoils a pixel's sum for good, so it is made plain, in the colour that it has in a Field.
  show(vec4(any(isnan(light)) ? vec3(1, 0, 1) : min(tone_mapped(clamp(light, 0.0, 1e6)), 1.0), 1.0));
}
#endif
