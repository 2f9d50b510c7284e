// Casts rays through SLOTS bricks, in the MODE that the host defines. Bricks come from front to back.
//
// A ray's samples are numbered along the whole of it and taken in pairs, each of which belongs to exactly one
// brick. So neither the borders of bricks nor the cells that are leapt over leave any trace in the picture.
// A pair spans one voxel, which is as fine as a gradient gets, so it is lit once.

#include "rays.cl"
#include "reciprocal.cl"
#include "voxels.cl"

// The host's CastView. Positions are in voxels of the whole volume, and rays are measured along the view
// axis.
typedef struct {
  float4 origin[3];  // Each of these two is [0] + x * [1] + y * [2] for the pixel position (x, y).
  float4 direction[3];
  float4 to_eye[3];         // Columns that turn a step in voxels into eye space, in lengths of the volume,
  float4 normal_to_eye[3];  // and that turn a gradient likewise.
  float4 clip_min;
  float4 clip_max;
  float4 plane;       // Of a slice.
  float4 linearize;   // Window depth d is at (x + y * d) / (z + w * d) along the view axis.
  int2 size;          // Of the viewport.
  int pixel_stride;   // One ray stands for this many pixels each way.
  int interpolate;    // For a slice.
  float front;        // Where rays begin.
  float step;         // Between samples, in voxels.
  float table_scale;  // From a sample to a position in the table.
  float table_offset;
  float density;
  float shading;
  float level;  // The position in the table of a surface, or below which a blend shows nothing.
  float unused;
} CastView;

// The host's CastBrick.
typedef struct {
  float4 core_min;
  float4 core_max;
  float4 corner;  // Of what the brick holds.
} CastBrick;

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

float table_position(const CastView* view, float value) {
  return value * view->table_scale + view->table_offset;
}

// Lit from above the viewer's left shoulder, and from either side, since a gradient has no outside. `light`
// is premultiplied.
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
  if (span.x > span.y) return false;
  const float2 ends = (float2)(table_position(view, span.x), table_position(view, span.y));
  const float high = fmax(ends.x, ends.y);
  if (MODE == MODE_MAXIMUM) return high > highest;
  if (high < view->level) return false;
  const float low = fmin(ends.x, ends.y);
  return MODE == MODE_SURFACE ? low < view->level : next_visible[table_index(low)] <= table_index(high);
}

// A fraction that differs as much as it can between neighbouring pixels. Shifting the samples by it turns the
// rings that even steps leave into grain too fine to see.
float dither(int2 pixel) { return (pixel.x * 49471u + pixel.y * 37345u & 0xFFFFu) / 65536.0f; }

// One ray's way through the whole volume.
typedef struct {
  VoxelRay ray;
  float2 whole;  // The depths between which it can see the volume.
  float shift;   // Of its samples, in steps.
  float3 step;
  float step_depth;
  float absorption;  // Of a step through what is wholly opaque in the table.
  float3 to_viewer;
} March;

March march_through(const CastView* view, int2 id, global const float* scene_depth) {
  March march;
  march.ray = ray_through(view, (convert_float2(id) + 0.5f) * view->pixel_stride);
  march.whole = crossing(march.ray, view->clip_min.xyz, view->clip_max.xyz);
  march.whole.x = fmax(march.whole.x, view->front);
  if (scene_depth) {
    const int2 pixel = min(id * view->pixel_stride + view->pixel_stride / 2, view->size - 1);
    const float depth = scene_depth[pixel.y * view->size.x + pixel.x];
    const float4 to = view->linearize;
    if (depth < 1.0f) march.whole.y = fmin(march.whole.y, (to.x + to.y * depth) / (to.z + to.w * depth));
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

// How many pairs in a row, from the one whose middle is `at`, have theirs in `cell`.
int pairs_in_cell(const March* march, float3 at, int3 cell) {
  const float3 far_side = convert_float3(cell * CELL + select((int3)0, (int3)CELL, march->step > 0.0f));
  const float3 pairs = (far_side - at) * RECIPROCAL(2.0f * march->step);
  return 1 + (int)clamp(fmin(pairs.x, fmin(pairs.y, pairs.z)), 0.0f, 1e6f);
}

// Whether the surface lies between two positions in the table. A missing sample is on neither side of it.
bool crosses(const CastView* view, float a, float b) {
  return (a < view->level && b >= view->level) || (a >= view->level && b < view->level);
}

// The surface lies between the samples `from` and `to`, the first of which is at `position` in the table.
// Sample 0 is at `start` in the brick.
RayState surface_hit(BRICK_PARAMETERS, const CastView* view, const March* march, float3 start, float from,
                     float to, float position, global const float4* table) {
  for (int halvings = 0; halvings < 5; ++halvings) {
    const float middle = 0.5f * (from + to);
    const bool is_past =
        crosses(view, position, table_position(view, sample_at(BRICK, start + middle * march->step)));
    to = is_past ? middle : to;
    from = is_past ? from : middle;
  }
  const float3 gradient = gradient_at(BRICK, start + to * march->step) * view->table_scale;
  const float4 color = (float4)(table[table_index(view->level)].xyz, 1.0f);
  return ray_state(lit(view, color, gradient, march->to_viewer, 1.0f), depth_of(march, to));
}

// Finds where the values first cross the level, upward or downward. A pair answers for the voxel's length of
// ray around its first sample, all of which the span of that sample's cell holds.
RayState cast_surface(BRICK_PARAMETERS, const CastView* view, const March* march, float3 start, int k,
                      int end, global const float2* cells, global const float4* table, RayState state) {
  const int3 counts = cell_counts(shape);
  const float farthest = (march->whole.y - march->whole.x) / march->step_depth;
  int cell_end = k;
  float at_from = NAN;
  bool knows_from = false;
  while (k < end) {
    const float3 middle = start + (float)k * march->step;
    if (k >= cell_end) {
      const int3 cell = clamp(convert_int3(middle * (1.0f / CELL)), (int3)0, counts - 1);
      cell_end = k + 2 * pairs_in_cell(march, middle, cell);
      if (!matters(view, cells[(cell.z * counts.y + cell.y) * counts.x + cell.x], 0.0f, 0)) {
        k = cell_end;
        knows_from = false;
        continue;
      }
    }
    const float from = fmax(k - 1.0f, 0.0f);
    const float to = fmin(k + 1.0f, farthest);
    if (!knows_from) at_from = table_position(view, sample_at(BRICK, start + from * march->step));
    const float2 values = samples_at(BRICK, middle, start + to * march->step);
    const float at_middle = table_position(view, values.x);
    const float at_to = table_position(view, values.y);
    const bool is_first_half = crosses(view, at_from, at_middle);
    if (is_first_half || crosses(view, at_middle, at_to)) {
      return surface_hit(BRICK, view, march, start, is_first_half ? from : k, is_first_half ? k : to,
                         is_first_half ? at_from : at_middle, table);
    }
    at_from = at_to;
    knows_from = true;
    k += 2;
  }
  return state;
}

// The premultiplied light of one step through this position in the table.
float4 light_at(const March* march, float position, global const float4* table) {
  const float4 entry = table[table_index(position)];
  return (float4)(entry.xyz, 1.0f) * (1.0f - native_exp(-entry.w * march->absorption));
}

RayState cast_slice(BRICK_PARAMETERS, const CastView* view, const CastBrick* brick, VoxelRay ray,
                    float2 within, global const float4* table, RayState state) {
  const float depth =
      -(dot(view->plane.xyz, ray.origin) + view->plane.w) / dot(view->plane.xyz, ray.direction);
  if (!(depth >= within.x && depth < within.y)) return state;
  // Rounding must not scatter a plane that lies between two layers of voxels over both of them.
  const float3 near_plane = ray.origin + depth * ray.direction;
  const float3 normal = view->plane.xyz;
  const float3 at = near_plane - normal * ((dot(normal, near_plane) + view->plane.w) / dot(normal, normal)) -
                    brick->corner.xyz;
  float value = view->interpolate ? interpolate_at(BRICK, at)
                                  : voxel_at(BRICK, clamp(convert_int3(at), (int3)0, shape.size.xyz - 1));
  if (HAS_NAN && isnan(value)) value = interpolate_beside_nan(BRICK, at);
  // A coarser picture of the same slice may have been here, so NaN must clear it.
  const float4 color =
      isnan(value) ? 0.0f : (float4)(table[table_index(table_position(view, value))].xyz, 1.0f);
  return ray_state(color, depth);
}

// The state is rounded after every brick, so it does not matter which bricks share a launch.
RayState cast_through(BRICK_PARAMETERS, const CastView* view, const CastBrick* brick, const March* march,
                      global const float2* cells, global const float4* table,
                      global const ushort* next_visible, RayState state) {
  const float nearly_opaque = 0.995f;
#if MODE == MODE_MAXIMUM || MODE == MODE_SLICE
  float4 light = 0.0f;
#else
  float4 light = light_of(state);
#endif
  if (light.w >= nearly_opaque) return state;
  const float2 core = crossing(march->ray, brick->core_min.xyz, brick->core_max.xyz);
  const float2 within = (float2)(fmax(march->whole.x, core.x), fmin(march->whole.y, core.y));
  if (!(within.x < within.y)) return state;
  if (MODE == MODE_SLICE) return cast_slice(BRICK, view, brick, march->ray, within, table, state);

  float highest = as_float(state.light[0]);
  float depth = state.depth;

  const float3 start = march->ray.origin + depth_of(march, 0) * march->ray.direction - brick->corner.xyz;
  const int3 counts = cell_counts(shape);
  const int last = samples_before(march, march->whole.y) - 1;
  const int end = samples_before(march, within.y);
  int k = add_sat(samples_before(march, within.x), 1) & ~1;  // The first sample of a pair.
  if (MODE == MODE_SURFACE) return cast_surface(BRICK, view, march, start, k, end, cells, table, state);
  int cell_end = k;
  // One loop both leaps and samples, so that the rays of a group stay in step whichever they are doing.
  while (k < end && light.w < nearly_opaque) {
    const float3 middle = start + (k + 0.5f) * march->step;
    if (k >= cell_end) {
      const int3 cell = clamp(convert_int3(middle * (1.0f / CELL)), (int3)0, counts - 1);
      cell_end = k + 2 * pairs_in_cell(march, middle, cell);
      if (!matters(view, cells[(cell.z * counts.y + cell.y) * counts.x + cell.x], highest, next_visible)) {
        k = cell_end;
        continue;
      }
    }
    const float2 values = samples_at(BRICK, middle - 0.5f * march->step, middle + 0.5f * march->step);
    const float near = table_position(view, values.x);
    const float far = k < last ? table_position(view, values.y) : NAN;
    if (MODE == MODE_MAXIMUM) {
      if (fmax(near, far) > highest) {
        highest = fmax(near, far);
        depth = depth_of(march, near == highest ? k : k + 1);
      }
    } else if (near >= view->level || far >= view->level) {
      const int first_shown = near >= view->level ? k : k + 1;
      float4 added = isnan(near) ? 0.0f : light_at(march, near, table);
      if (!isnan(far)) added += (1.0f - added.w) * light_at(march, far, table);
      added *= 1.0f - light.w;
      // Faint pairs are not worth six more samples. Where values hardly change, their gradient is only noise.
      if (view->shading > 0.0f && added.w > 4e-4f) {
        // The middle of a pair may be missing if one of its samples is.
        const float aside = !HAS_NAN ? 0.0f : isnan(values.x) ? 0.5f : isnan(values.y) ? -0.5f : 0.0f;
        const float3 gradient =
            gradient_at(BRICK, HAS_NAN ? middle + aside * march->step : middle) * view->table_scale;
        added = lit(view, added, gradient, march->to_viewer,
                    fmin(fast_length(gradient) * (400.0f / TABLE_SIZE), 1.0f));
      }
      if (light.w < 0.5f && added.w > 0.04f * light.w) depth = depth_of(march, first_shown);
      light += added;
    }
    k += 2;
  }
  const RayState maximum = {{as_uint(highest), 0}, depth};
  return MODE == MODE_MAXIMUM ? maximum : ray_state(light, depth);
}

// A launch lasts as long as its slowest ray, which leaves most of a GPU idle if it holds only one brick.
// Images cannot be indexed, so each slot has parameters of its own.
#if SLOTS == 8
#define EACH_SLOT(visit) visit(0) visit(1) visit(2) visit(3) visit(4) visit(5) visit(6) visit(7)
#else
#define EACH_SLOT(visit) visit(0)
#endif
#define SLOT_PARAMETERS(slot) \
  , VOXEL_PARAMETERS(slot), CastBrick brick##slot, global const float2 *cells##slot
#define CAST_SLOT(slot)                                                                                      \
  if (slot < count)                                                                                          \
    state = cast_through(shape, VOXELS(slot), &view, &brick##slot, &march, cells##slot, table, next_visible, \
                         state);

// Casts the rays from `rays.xy` up to `rays.zw` through the first `count` slots, whose bricks have one shape.
kernel __attribute__((reqd_work_group_size(8, 8, 1))) void cast_rays(
    CastView view, int4 rays, global const float4* table, global const ushort* next_visible,
    global const float* scene_depth, global RayState* states, int count,
    BrickShape shape EACH_SLOT(SLOT_PARAMETERS)) {
  const int2 id = rays.xy + (int2)(get_global_id(0), get_global_id(1));
  if (id.x >= rays.z || id.y >= rays.w) return;
  const March march = march_through(&view, id, scene_depth);
  if (!(march.whole.x < march.whole.y)) return;
  RayState state = states[id.y * view.size.x + id.x];
  EACH_SLOT(CAST_SLOT)
  states[id.y * view.size.x + id.x] = state;
}
