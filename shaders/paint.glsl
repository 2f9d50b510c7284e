// A view's colouring. The vertex stage calls paint_begin and the fragment stage paint_end, so that what is
// interpolated across a triangle is the value and not its colour.

#include "view.glsl"

const int paint_uniform = 0;
const int paint_colors = 1;
const int paint_scalars = 2;
const int paint_lengths = 3;

const int paint_mode = PAINT_MODE;
uniform vec4 paint_color;
uniform vec2 paint_range;
uniform float paint_row;
layout(binding = 0) uniform sampler2D colormaps;

vec4 paint_begin(vec4 element) {
  if (paint_mode == paint_uniform) return paint_color;
  if (paint_mode == paint_colors) return vec4(srgb_to_linear(element.rgb), element.a);
  float value = paint_mode == paint_scalars ? element.x : length(element.xyz);
  return vec4((value - paint_range.x) / (paint_range.y - paint_range.x));
}

vec4 paint_end(vec4 begun) {
  if (paint_mode <= paint_colors) return begun;
  // Magenta is in no map, so a simulation that has blown up is plain to see.
  if (isnan(begun.x)) return vec4(1, 0, 1, 1);
  float width = float(textureSize(colormaps, 0).x);
  return textureLod(colormaps, vec2((clamp(begun.x, 0.0, 1.0) * (width - 1.0) + 0.5) / width, paint_row), 0.0);
}
