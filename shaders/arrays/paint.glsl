// Colours a view's elements. The vertex stage calls paint_begin and the fragment stage paint_end, so that the value is
// interpolated across a triangle, and not its colour.

#include <tandem/view.glsl>

const int paint_uniform = 0;
const int paint_colors = 1;
const int paint_values = 2;

const int paint_mode = PAINT_MODE;
uniform vec4 paint_color;
uniform float paint_opacity;
// Takes a value to a position in the map. `as_uniform` in rescale.hpp describes it.
uniform vec4 paint_rescale;
layout(binding = 0) uniform sampler2D colormap;

// Magenta is in no built-in map, so a simulation that has blown up is plain to see.
const vec4 nan_color = vec4(1, 0, 1, 1);

vec4 paint_begin(vec4 element) {
  if (paint_mode == paint_uniform) return paint_color;
  if (paint_mode == paint_colors) return vec4(srgb_to_linear(element.rgb), element.a);
  // GL gives w = 1 to a vector that has none.
  vec4 scaled = vec4(element.xyz, PAINT_COMPONENTS == 4 ? element.w : 0.0) * paint_rescale.x;
  precise float shifted = (PAINT_COMPONENTS == 1 ? scaled.x : length(scaled)) - paint_rescale.y - paint_rescale.z;
  float position = shifted * paint_rescale.w;
  // An infinity would become NaN when it is interpolated.
  return vec4(isnan(position) ? position : clamp(position, -1e30, 1e30));
}

vec4 paint_end(vec4 begun) {
  if (paint_mode <= paint_colors) return begun;
  float width = float(textureSize(colormap, 0).x);
  vec4 mapped = textureLod(colormap, vec2((clamp(begun.x, 0.0, 1.0) * (width - 1.0) + 0.5) / width, 0.5), 0.0);
  return (isnan(begun.x) ? nan_color : mapped) * vec4(1, 1, 1, paint_opacity);
}
