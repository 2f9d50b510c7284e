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

#if PAINT_OUTER_COLORS
uniform vec4 color_before;
uniform vec4 color_after;
uniform vec4 nan_color;
#else
const vec4 color_before = vec4(0);
const vec4 color_after = vec4(0);
const vec4 nan_color = vec4(1, 0, 1, 1);
#endif

// Qualifies a result of paint_begin on its way to the fragment stage. Between two categories lies no third.
#if PAINT_CATEGORIES
#define PAINT_INTERPOLATION flat
#else
#define PAINT_INTERPOLATION smooth
#endif

// What paint_end takes for a position in the map. Multisampling extrapolates x past a triangle's edge, so y and z say
// whether any corner really lies before the map or after it.
vec4 paint_at(float position) { return vec4(position, position < 0.0, position > 1.00001, 0.0); }

vec4 paint_begin(vec4 element) {
  if (paint_mode == paint_uniform) return paint_color;
  if (paint_mode == paint_colors) return vec4(srgb_to_linear(element.rgb), element.a);
  // GL gives w = 1 to a vector that has none.
  vec4 scaled = vec4(element.xyz, PAINT_COMPONENTS == 4 ? element.w : 0.0) * paint_rescale.x;
  precise float shifted = (PAINT_COMPONENTS == 1 ? scaled.x : length(scaled)) - paint_rescale.y - paint_rescale.z;
  float position = shifted * paint_rescale.w;
  // An infinity would become NaN when it is interpolated.
  return paint_at(isnan(position) ? position : clamp(position, -1e30, 1e30));
}

vec4 paint_end(vec4 begun) {
  if (paint_mode <= paint_colors) return begun;
  float width = float(textureSize(colormap, 0).x);
  float texel = clamp(begun.x, 0.0, 1.0) * (width - 1.0) + 0.5;
  vec4 mapped = PAINT_CATEGORIES != 0 ? texelFetch(colormap, ivec2(isnan(texel) ? 0.0 : texel, 0), 0)
                                      : textureLod(colormap, vec2(texel / width, 0.5), 0.0);
  if (PAINT_OUTER_COLORS != 0 && begun.x < 0.0 && begun.y != 0.0) mapped = color_before;
  if (PAINT_OUTER_COLORS != 0 && begun.x > 1.00001 && begun.z != 0.0) mapped = color_after;
  return (isnan(begun.x) ? nan_color : mapped) * vec4(1, 1, 1, paint_opacity);
}
