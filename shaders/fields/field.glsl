// Draws a Field: a grid of cells on a parallelogram. field_plane.hpp describes the uniforms.

#if defined(VERTEX_STAGE)
uniform mat4 corners;

void main() { gl_Position = corners[gl_VertexID]; }

#else
#include "field_cells.glsl"
#include <tandem/output.glsl>

uniform mat4 from_window;
// How many of the Field's cells one of those that are read stands for.
uniform vec2 block;

// The place under a point that is `offset` from the middle of this pixel.
vec2 place_at(vec2 offset) {
  vec3 place = mat3(from_window) * vec3(gl_FragCoord.xy - view.origin + offset, 1.0);
  return place.xy / (max(place.z, 1e-3) * block);
}

// The summary for a pixel that is no larger than a cell. A NaN fills its own cell, and does not spread to its
// neighbours.
vec4 magnified(vec2 place) {
  vec4 own = cell(ivec2(floor(place)));
  if (INTERPOLATE == 0) return own;
  ivec2 low = ivec2(floor(place - 0.5));
  vec2 share = place - 0.5 - vec2(low);
  vec4 blend = mix(mix(cell(low), cell(low + ivec2(1, 0)), share.x),
                   mix(cell(low + ivec2(0, 1)), cell(low + 1), share.x), share.y);
  if (paint_mode == paint_colors) return blend;
  return own.w != 0.0 ? own : vec4(blend.x / blend.y, 1, blend.x / blend.y, 0);
}

vec4 under_pixel() {
  vec2 middle = clamp(place_at(vec2(0)), vec2(0), extent);
  if (MAY_MINIFY == 0) return magnified(middle);

  mat4x2 around = mat4x2(place_at(vec2(-0.5, -0.5)), place_at(vec2(0.5, -0.5)), place_at(vec2(0.5, 0.5)),
                         place_at(vec2(-0.5, 0.5)));
  vec4 xs = transpose(around)[0];
  vec4 ys = transpose(around)[1];
  vec2 low = vec2(least(xs), least(ys));
  vec2 high = vec2(greatest(xs), greatest(ys));
  bvec2 minifies = greaterThan(high - low, vec2(1.001));
  if (!any(minifies) && ARE_BLOCKS == 0) return magnified(middle);

  if (IS_UPRIGHT != 0) {
    // A pixel whose middle is off the Field is not drawn, so its neighbour takes its cells.
    vec2 reach = 0.5 * (high - low);
    low = mix(low, vec2(0), lessThan(low, reach));
    high = mix(high, extent, greaterThan(high, extent - reach));
  }
  if (IS_UPRIGHT != 0 || !all(minifies)) {
    // Along an axis that is magnified, the average over one cell's width is linear interpolation.
    vec2 start = INTERPOLATE != 0 && MAXIMUM == 0 ? middle - 0.5 : min(floor(middle), vec2(cells - 1));
    low = mix(start, low, minifies);
    high = mix(start + 1.0, high, minifies);
    xs = vec4(low.x, high.xx, low.x);
    ys = vec4(low.yy, high.yy);
  }
  return sum_up(xs, ys);
}

vec4 color_of(vec4 summary) {
  if (paint_mode == paint_colors) return vec4(summary.rgb / max(summary.a, 1e-30), summary.a * paint_opacity);
  const float least_tint = 0.25;
  vec4 mapped = paint_end(paint_at(MAXIMUM != 0 ? summary.z : summary.x / max(summary.y, 1e-30)));
  vec4 nan = nan_color * vec4(1, 1, 1, paint_opacity);
  float tint = summary.w * max(1.0 - summary.y, least_tint);
  if (PAINT_OUTER_COLORS == 0) return mix(mapped, nan, tint);
  // A clear colour is a mask, and a category is never tinted. The pixel shows whichever covers most of it.
  if (PAINT_CATEGORIES != 0 || nan.a == 0.0 || mapped.a == 0.0) return summary.y < 0.5 ? nan : mapped;
  float alpha = mix(mapped.a, nan.a, tint);
  return vec4(mix(mapped.rgb, nan.rgb, tint * nan.a / alpha), alpha);
}

void main() { show(color_of(under_pixel())); }
#endif
