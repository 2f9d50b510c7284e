// The setting up and stepping of a ray, which all the modes of cast.cl share.

#ifndef TANDEM_MARCH_CL
#define TANDEM_MARCH_CL

// The switches that the host defines are constants, which are meant to be combined with && and ||.
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

#include "../common/reciprocal.cl"
#include "fragments.cl"
#include "voxels.cl"

typedef struct {
  float3 origin;
  float3 direction;
} VoxelRay;

float3 combine(const float4* columns, float3 weights) {
  return columns[0].xyz * weights.x + columns[1].xyz * weights.y + columns[2].xyz * weights.z;
}

VoxelRay ray_through(const CastView* view, float2 pixel) {
  const float3 direction = combine(view->direction, (float3)(1.0f, pixel));
  // With no component exactly zero, a ray along a brick's face falls on one side of it.
  const float least = 1e-7f * fast_length(direction);
  const VoxelRay ray = {combine(view->origin, (float3)(1.0f, pixel)),
                        copysign(fmax(fabs(direction), least), direction)};
  return ray;
}

// Where the ray enters and leaves a box. Two boxes get the very same number for the face that they share.
float2 crossing(VoxelRay ray, float3 low, float3 high) {
  const float3 inverse = 1.0f / ray.direction;
  const float3 a = (low - ray.origin) * inverse;
  const float3 b = (high - ray.origin) * inverse;
  const float3 enter = fmin(a, b);
  const float3 leave = fmax(a, b);
  return (float2)(fmax(enter.x, fmax(enter.y, enter.z)), fmin(leave.x, fmin(leave.y, leave.z)));
}

// SPACING is a Spacing. SHOWS_UNDER and SHOWS_NAN say that those entries of the table are not clear.
float table_position(const CastView* view, float value) {
  float position = value * view->table_scale + view->table_offset;
  if (SPACING == SPACING_SYMLOG) position = asinh(position) * view->spaced_scale + view->spaced_offset;
  if (SPACING == SPACING_LOG) {
    // A slice averages positions, which a zero must not swamp.
    const float below = MODE == MODE_SLICE ? -BELOW_LOG_RANGE * TABLE_SIZE : -1e30f;
    position = position <= 0.0f ? below : log(position) * view->spaced_scale + view->spaced_offset;
  }
  // A maximum of zero means that the ray has met nothing.
  if (MODE == MODE_MAXIMUM && SHOWS_UNDER && position < 0.5f) position = 0.5f;
  if (SHOWS_NAN) position = isnan(position) ? NAN_POSITION : fmin(position, 1e30f);
  return position;
}

// The gradient of the position in the table, at a place where the sample is about `value`.
float3 table_gradient(BRICK_PARAMETERS, const CastView* view, float3 at, float value) {
  if (CATEGORIES) return outward_at(BRICK, at, value) * (float)TABLE_SIZE;
  const float3 gradient = gradient_at(BRICK, at) * view->table_scale;
  if (SPACING == SPACING_LINEAR) return gradient;
  const float ratio = value * view->table_scale + view->table_offset;
  return gradient / (SPACING == SPACING_LOG ? ratio : hypot(ratio, 1.0f)) * view->spaced_scale;
}

// Shades a sample with a light above the viewer's left shoulder. Both sides are lit, since a gradient has no
// outside. `light` is premultiplied.
float4 lit(const CastView* view, float4 light, float3 gradient, float3 to_viewer, float strength) {
  const float3 across = combine(view->normal_to_eye, gradient);
  const float steepness = dot(across, across);
  if (!(steepness > 1e-30f && steepness < 1e30f)) return light;
  const float3 normal = across * copysign(native_rsqrt(steepness), dot(across, to_viewer));
  const float3 to_light = (float3)(-0.45f, 0.6f, 0.66f);
  const float diffuse = 0.1f + 0.3f * dot(normal, to_viewer) + 0.75f * fmax(dot(normal, to_light), 0.0f);
  float gleam = fmax(dot(normal, fast_normalize(to_light + to_viewer)), 0.0f);
  for (int squarings = 0; squarings < 5; ++squarings) gleam *= gleam;
  const float3 shaded = light.xyz * diffuse + 0.18f * gleam * light.w;
  return (float4)(mix(light.xyz, shaded, strength * view->shading), light.w);
}

// Whether a cell with this span of values can change the ray. `next_visible` gives, for each entry of the
// table, the first from there on that is not transparent.
bool matters(const CastView* view, float2 span, float highest, global const ushort* next_visible) {
  if (SHOWS_NAN) return true;
  if (span.x > span.y) return false;
  const float2 ends = (float2)(table_position(view, span.x), table_position(view, span.y));
  const float high = fmax(ends.x, ends.y);
  if (MODE == MODE_MAXIMUM) return high > highest;
  if (high < view->level) return false;
  const float low = fmin(ends.x, ends.y);
  return MODE == MODE_SURFACE && !CATEGORIES ? low < view->level
                                             : next_visible[table_index(low)] <= table_index(high);
}

// A fraction that differs as much as it can between neighbouring pixels. Shifting the samples by it turns the
// rings that even steps leave into grain too fine to see.
float dither(int2 pixel) { return (pixel.x * 49471u + pixel.y * 37345u & 0xFFFFu) / 65536.0f; }

// One ray, and the samples that it takes through the whole volume.
typedef struct {
  float2 pixel;
  VoxelRay ray;
  float2 whole;  // The depths between which it can see the volume.
  float shift;   // Of its samples, in steps.
  float3 step;
  float step_depth;
  float absorption;  // Of a step through what is wholly opaque in the table.
  float3 to_viewer;
} March;

// One ray's part of what the casts of a picture share. Its ROLE says which of these there are.
typedef struct {
  global Passage* passage;
  global const uint2* fragments_to_take;
  global uint2* fragments_to_add_to;
  global float4* bins;
} Shared;

March march_through(const CastView* view, int2 id, global const float* scene_depth) {
  March march;
  march.pixel = (convert_float2(id) + 0.5f) * view->pixel_stride;
  march.ray = ray_through(view, march.pixel);
  march.whole = crossing(march.ray, view->clip_min.xyz, view->clip_max.xyz);
  march.whole.x = fmax(march.whole.x, view->front);
  if (scene_depth) {
    const float depth = scene_depth[pixel_index(view, id)];
    if (depth < 1.0f) march.whole.y = fmin(march.whole.y, distance_of(view, depth));
  }
  march.shift = MODE == MODE_SURFACE ? 0.0f : dither(id);
  march.step_depth = view->step * rsqrt(dot(march.ray.direction, march.ray.direction));
  march.step = march.ray.direction * march.step_depth;
  const float3 step_in_eye = combine(view->to_eye, march.step);
  const float step_length = sqrt(dot(step_in_eye, step_in_eye));
  march.absorption = view->density * step_length;
  march.to_viewer = step_in_eye / -step_length;
  return march;
}

float depth_of(const March* march, float sample) {
  return march->whole.x + (sample + march->shift) * march->step_depth;
}

int samples_before(const March* march, float depth) {
  return convert_int_sat_rtp((depth - march->whole.x) / march->step_depth - march->shift);
}

typedef struct {
  int index;  // Among the brick's cells.
  int pairs;  // How many consecutive pairs of samples have their middles in it.
} CellAhead;

// The cell of the pair whose middle is `middle`. Its pairs are counted from that one on.
CellAhead cell_ahead(const BrickShape* shape, const March* march, float3 middle) {
  const int3 counts = cell_counts(shape);
  const float3 at = in_brick(shape, middle);
  const int3 cell = clamp(convert_int3(at * (1.0f / CELL)), (int3)0, counts - 1);
  const float3 far_side = convert_float3(cell * CELL + select((int3)0, (int3)CELL, march->step > 0.0f));
  const float3 pairs = (far_side - at) * RECIPROCAL(2.0f * march->step);
  const CellAhead ahead = {(cell.z * counts.y + cell.y) * counts.x + cell.x,
                           1 + (int)clamp(fmin(pairs.x, fmin(pairs.y, pairs.z)), 0.0f, 1e6f)};
  return ahead;
}

#endif
