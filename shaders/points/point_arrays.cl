// Reading one run of a Points view from the program's own arrays. The layouts are constants, so that reading
// a float is a plain load. IS_PLACED says whether the scene's space differs from the world.

#ifndef TANDEM_POINT_ARRAYS_CL
#define TANDEM_POINT_ARRAYS_CL

#include "../arrays/value_colors.cl"
#include "raster.cl"

typedef struct {
  DotRun run;
  global const uchar* positions;
  global const uchar* paint;
  global const uchar* radii;
  global const uint* map;
  global const uint* count;
  Placement placement;
} PointArrays;

// The parameters that a PointRun fills, and a PointArrays made of them.
#define POINT_ARRAYS                                                                               \
  DotRun run, global const uchar *positions, global const uchar *paint, global const uchar *radii, \
      global const uint *map, global const uint *count, Placement placement
#define POINT_ARRAYS_VALUE {run, positions, paint, radii, map, count, placement}

uint point_count(const PointArrays* arrays) {
  return counted_length(arrays->count, arrays->run.first, arrays->run.length);
}

// In the scene's space.
float3 point_position(const PointArrays* arrays, uint i) {
  const ElementLayout layout = POSITION_LAYOUT;
  const uint index = arrays->run.position_start + i;
  return IS_PLACED ? load_position(arrays->positions, layout, index, &arrays->placement)
                   : load_vector(arrays->positions, layout, index);
}

// What the view's radius is multiplied by.
float point_factor(const PointArrays* arrays, uint i) {
  const ElementLayout layout = RADIUS_LAYOUT;
  return arrays->radii ? load_value(arrays->radii, layout, arrays->run.radius_start + i) : 1.0f;
}

// Four sRGB bytes, or for PAINT_INDEX the point's index.
uint point_color(const PointArrays* arrays, uint i) {
  const ElementLayout layout = PAINT_LAYOUT;
  const DotRun* run = &arrays->run;
  if (run->paint == PAINT_UNIFORM) return run->color;
  if (run->paint == PAINT_INDEX) return (uint)run->first + i;
  if (run->paint == PAINT_COLORS) return load_color(arrays->paint, layout, run->paint_start + i);
  return load_mapped_color(arrays->paint, layout, run->paint_start + i, &run->colors, arrays->map);
}

#endif
