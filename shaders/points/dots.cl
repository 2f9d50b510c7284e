// Draws points from the user's own arrays. The layouts are constants, so that reading a float is a plain
// load. IS_PLACED says whether the scene's space differs from the world.

#include "../arrays/elements.cl"
#include "raster.cl"

uint dot_color(const DotRun* run, global const uchar* paint, global const uint* map, uint i) {
  const ElementLayout layout = PAINT_LAYOUT;
  if (run->paint == PAINT_UNIFORM) return run->color;
  if (run->paint == PAINT_INDEX) return (uint)run->first + i;
  if (run->paint == PAINT_COLORS) return load_color(paint, layout, run->paint_start + i);
  const float position = load_rescaled_value(paint, layout, run->paint_start + i, &run->to_map);
  const uint magenta = 0xFFFF00FFu;
  return isnan(position) ? magenta : mapped_color(map, position);
}

kernel void draw_dots(RasterView view, global uint* colors, global uint* depths, DotRun run,
                      global const uchar* positions, global const uchar* paint, global const uchar* radii,
                      global const uint* map, global const uint* count, Placement placement) {
  const uint i = get_global_id(0);
  if (i >= counted_length(count, run.first, run.length)) return;
  const Target target = {colors, depths};
  const ElementLayout layout = POSITION_LAYOUT;
  const ElementLayout radius_layout = RADIUS_LAYOUT;
  const float3 position = IS_PLACED ? load_position(positions, layout, run.position_start + i, &placement)
                                    : load_vector(positions, layout, run.position_start + i);
  const float4 point = project(
      transform(view.to_window[0], view.to_window[1], view.to_window[2], view.to_window[3], position));
  const float factor = radii ? load_value(radii, radius_layout, run.radius_start + i) : 1.0f;
  if (!has_depth(point) || !(factor > 0.0f)) return;

  const float radius = radius_in_pixels(&view, factor, point.w);
  if (radius > ONE_PIXEL_RADIUS) {
    draw_disc(&view, target, point, radius, dot_color(&run, paint, map, i));
  } else if (is_on_screen(&view, point)) {
    const uint pixel = (int)point.y * view.size.x + (int)point.x;
    const uint depth = as_uint(point.z);
    if (may_show(target, pixel, depth)) deposit(&view, target, pixel, depth, dot_color(&run, paint, map, i));
  }
}
