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
  if (radius > ONE_PIXEL_RADIUS) {
    draw_disc(&view, target, point, radius, point_color(&arrays, i));
  } else if (is_on_screen(&view, point)) {
    const uint pixel = (int)point.y * view.size.x + (int)point.x;
    const uint depth = as_uint(point.z);
    if (may_show(target, pixel, depth)) deposit(&view, target, pixel, depth, point_color(&arrays, i));
  }
}
