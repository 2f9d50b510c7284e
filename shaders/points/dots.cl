// Draws points from the program's own arrays.

#include "point_arrays.cl"

kernel void draw_dots(RasterView view, global uint* colors, global uint* depths, POINT_ARRAYS) {
  const PointArrays arrays = POINT_ARRAYS_VALUE;
  const uint i = get_global_id(0);
  if (i >= point_count(&arrays)) return;
  const Target target = {colors, depths};
  const float4 point = project(transform(view.to_window[0], view.to_window[1], view.to_window[2],
                                         view.to_window[3], point_position(&arrays, i)));
  const float factor = point_factor(&arrays, i);
  if (!has_depth(point) || !(factor > 0.0f)) return;

  const float radius = radius_in_pixels(&view, factor, point.w);
  const bool is_disc = radius > ONE_PIXEL_RADIUS;
  if (!is_disc && !is_on_screen(&view, point)) return;
  const uint pixel = is_disc ? 0 : (int)point.y * view.size.x + (int)point.x;
  if (!is_disc && !may_show(target, pixel, as_uint(point.z))) return;
  const uint color = point_color(&arrays, i);
  if (run.paint == PAINT_MAPPED && is_clear(color)) return;
  if (is_disc) {
    draw_disc(&view, target, point, radius, color, (int2)(get_global_id(1), get_global_size(1)));
  } else {
    deposit(&view, target, pixel, as_uint(point.z), color);
  }
}
