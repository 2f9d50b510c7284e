// A grid of cells on a parallelogram.

#include "paint.glsl"

uniform ivec2 cells;

#if defined(VERTEX_STAGE)
uniform vec3 origin;
uniform vec3 x_step;
uniform vec3 y_step;
out vec2 place;

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * vec2(cells);
  gl_Position = view.world_to_clip * vec4(origin + place.x * x_step + place.y * y_step, 1.0);
}

#else
layout(binding = 1) uniform usamplerBuffer words;
// Stride and offset in words. Each cell is FLOATS floats or, if that is zero, four bytes of colour.
uniform ivec2 element;
in vec2 place;
out vec4 color;

// A colour is premultiplied, so that a clear cell adds none to its neighbours.
vec4 cell(ivec2 at) {
  at = clamp(at, ivec2(0), cells - 1);
  int first = (at.y * cells.x + at.x) * element.x + element.y;
  vec4 value = FLOATS == 0 ? unpackUnorm4x8(texelFetch(words, first).x) : vec4(0, 0, 0, 1);
  for (int i = 0; i < FLOATS; ++i) value[i] = uintBitsToFloat(texelFetch(words, first + i).x);
  value = paint_begin(value);
  return paint_mode == paint_colors ? vec4(value.rgb * value.a, value.a) : value;
}

vec4 color_at(vec2 at) {
  if (INTERPOLATE == 0) return paint_end(cell(ivec2(floor(at))));
  ivec2 low = ivec2(floor(at - 0.5));
  vec2 share = at - 0.5 - vec2(low);
  return paint_end(mix(mix(cell(low), cell(low + ivec2(1, 0)), share.x),
                       mix(cell(low + ivec2(0, 1)), cell(low + 1), share.x), share.y));
}

void main() {
  // Where several cells fall on one pixel, average over it.
  mat2 footprint = mat2(dFdx(place), dFdy(place));
  int taps = AVERAGE == 0 ? 1 : clamp(int(max(length(footprint[0]), length(footprint[1])) + 0.6), 1, 4);
  color = vec4(0);
  for (int i = 0; i < taps * taps; ++i) {
    color += color_at(place + footprint * ((vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5));
  }
  color /= float(taps * taps);
  if (paint_mode == paint_colors && color.a == 0.0) discard;
}
#endif
