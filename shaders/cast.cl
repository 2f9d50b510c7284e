// Casts rays through one brick, in the MODE that the host defines. Bricks are launched from front to back.
//
// A ray's samples are numbered along the whole of it, and each belongs to exactly one brick. So neither the
// borders of bricks nor the cells that are leapt over leave any trace in the picture.

#include "rays.cl"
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
  float level;  // Of a surface, as a position in the table.
  float unused;
} CastView;

// The host's CastBrick.
typedef struct {
  float4 core_min;
  float4 core_max;
  float4 corner;  // Of what the brick holds.
  int2 first_ray;
  int2 end_ray;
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
  const float least = 1e-7f * length(direction);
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

// Lit from above the viewer's left shoulder, and from either side, since a gradient has no outside.
float3 lit(const CastView* view, float3 color, float3 gradient, float3 to_viewer, float strength) {
  const float3 across = combine(view->normal_to_eye, gradient);
  const float steepness = dot(across, across);
  if (!(steepness > 1e-30f && steepness < 1e30f)) return color;
  const float3 normal = across * copysign(native_rsqrt(steepness), dot(across, to_viewer));
  const float3 to_light = (float3)(-0.45f, 0.6f, 0.66f);
  const float diffuse = 0.1f + 0.3f * dot(normal, to_viewer) + 0.75f * fmax(dot(normal, to_light), 0.0f);
  float gleam = fmax(dot(normal, fast_normalize(to_light + to_viewer)), 0.0f);
  for (int squarings = 0; squarings < 5; ++squarings) gleam *= gleam;
  return mix(color, color * diffuse + 0.18f * gleam, strength * view->shading);
}

// Whether a cell with this span of values can change the ray. `next_visible` gives, for each entry of the
// table, the first from there on that is not transparent.
bool matters(const CastView* view, float2 span, float highest, global const ushort* next_visible) {
  if (span.x > span.y) return false;
  const float2 ends = (float2)(table_position(view, span.x), table_position(view, span.y));
  const float high = fmax(ends.x, ends.y);
  if (MODE == MODE_MAXIMUM) return high > highest;
  if (MODE == MODE_SURFACE) return high >= view->level;
  return next_visible[table_index(fmin(ends.x, ends.y))] <= table_index(high);
}

// A fraction that differs as much as it can between neighbouring pixels. Shifting the samples by it turns the
// rings that even steps leave into grain too fine to see.
float dither(int2 pixel) { return (pixel.x * 49471u + pixel.y * 37345u & 0xFFFFu) / 65536.0f; }

typedef struct {
  float3 start;  // Of sample 0, in the brick.
  float3 step;
  float start_depth;
  float step_depth;
  float step_length;  // In lengths of the volume.
  float3 to_viewer;
} March;

// The surface lies between sample `k` and the one before, unless the ray began inside it.
RayState surface_hit(BRICK_PARAMETERS, const CastView* view, const March* march, int k, float3 face,
                     global const float4* table) {
  float outside = k - 1;
  float inside = k;
  for (int halvings = 0; halvings < 5 && k > 0; ++halvings) {
    const float middle = 0.5f * (outside + inside);
    const bool is_inside =
        table_position(view, sample_at(BRICK, march->start + middle * march->step)) >= view->level;
    inside = is_inside ? middle : inside;
    outside = is_inside ? outside : middle;
  }
  const float3 gradient =
      k > 0 ? gradient_at(BRICK, march->start + inside * march->step) * view->table_scale : face;
  const float3 color = table[table_index(view->level)].xyz;
  return ray_state((float4)(lit(view, color, gradient, march->to_viewer, 1.0f), 1.0f),
                   march->start_depth + inside * march->step_depth);
}

void cast_slice(BRICK_PARAMETERS, const CastView* view, const CastBrick* brick, VoxelRay ray, float2 within,
                global const float4* table, global RayState* state) {
  const float depth =
      -(dot(view->plane.xyz, ray.origin) + view->plane.w) / dot(view->plane.xyz, ray.direction);
  if (!(depth >= within.x && depth < within.y)) return;
  const float3 at = ray.origin + depth * ray.direction - brick->corner.xyz;
  const float value = view->interpolate
                          ? sample_at(BRICK, at)
                          : voxel_at(BRICK, clamp(convert_int3(at), (int3)0, shape.size.xyz - 1));
  // A coarser picture of the same slice may have been here, so NaN must clear it.
  const float4 color =
      isnan(value) ? 0.0f : (float4)(table[table_index(table_position(view, value))].xyz, 1.0f);
  *state = ray_state(color, depth);
}

kernel __attribute__((reqd_work_group_size(8, 8, 1))) void cast_rays(
    BRICK_PARAMETERS, CastView view, CastBrick brick, global const float2* cells, global const float4* table,
    global const ushort* next_visible, global const float* scene_depth, global RayState* states) {
  const int2 id = brick.first_ray + (int2)(get_global_id(0), get_global_id(1));
  if (id.x >= brick.end_ray.x || id.y >= brick.end_ray.y) return;
  global RayState* const state = states + id.y * view.size.x + id.x;
  const VoxelRay ray = ray_through(&view, (convert_float2(id) + 0.5f) * view.pixel_stride);

  float2 whole = crossing(ray, view.clip_min.xyz, view.clip_max.xyz);
  whole.x = fmax(whole.x, view.front);
  if (scene_depth) {
    const int2 pixel = min(id * view.pixel_stride + view.pixel_stride / 2, view.size - 1);
    const float depth = scene_depth[pixel.y * view.size.x + pixel.x];
    const float4 to = view.linearize;
    if (depth < 1.0f) whole.y = fmin(whole.y, (to.x + to.y * depth) / (to.z + to.w * depth));
  }
  const float2 core = crossing(ray, brick.core_min.xyz, brick.core_max.xyz);
  const float2 within = (float2)(fmax(whole.x, core.x), fmin(whole.y, core.y));
  if (!(within.x < within.y)) return;
  if (MODE == MODE_SLICE) {
    cast_slice(BRICK, &view, &brick, ray, within, table, state);
    return;
  }

  const float nearly_opaque = 0.995f;
  float4 light = MODE == MODE_MAXIMUM ? 0.0f : light_of(*state);
  if (light.w >= nearly_opaque) return;
  float highest = as_float(state->light[0]);
  float depth = state->depth;

  March march;
  const float shift = MODE == MODE_SURFACE ? 0.0f : dither(id);
  march.step_depth = view.step / length(ray.direction);
  march.step = ray.direction * march.step_depth;
  march.start_depth = whole.x + shift * march.step_depth;
  march.start = ray.origin + march.start_depth * ray.direction - brick.corner.xyz;
  march.step_length = length(combine(view.to_eye, march.step));
  march.to_viewer = combine(view.to_eye, march.step) / -march.step_length;
  const int2 samples = convert_int2_sat_rtp((within - whole.x) / march.step_depth - shift);

  const int3 counts = cell_counts(shape);
  const float3 steps_per_voxel = 1.0f / march.step;
  const float3 far_side = select((float3)0.0f, (float3)CELL, march.step > 0.0f);
  const float absorption = view.density * march.step_length;
  int k = samples.x;
  int cell_end = k;
  // One loop both leaps and samples, so that the rays of a group stay in step whichever they are doing.
  while (k < samples.y && light.w < nearly_opaque) {
    const float3 at = march.start + k * march.step;
    if (k >= cell_end) {
      const int3 cell = clamp(convert_int3(at * (1.0f / CELL)), (int3)0, counts - 1);
      const float3 steps_left = (convert_float3(cell * CELL) + far_side - at) * steps_per_voxel;
      cell_end = k + 1 + (int)clamp(fmin(steps_left.x, fmin(steps_left.y, steps_left.z)), 0.0f, 1e6f);
      if (!matters(&view, cells[(cell.z * counts.y + cell.y) * counts.x + cell.x], highest, next_visible)) {
        k = cell_end;
        continue;
      }
    }
    const float position = table_position(&view, sample_at(BRICK, at));
    const float here = march.start_depth + k * march.step_depth;
    if (MODE == MODE_MAXIMUM && position > highest) {
      highest = position;
      depth = here;
    }
    if (MODE == MODE_SURFACE && position >= view.level) {
      const float3 to_faces = fmin(fabs(at + brick.corner.xyz - view.clip_min.xyz),
                                   fabs(at + brick.corner.xyz - view.clip_max.xyz));
      const float3 face = step(to_faces, (float3)fmin(to_faces.x, fmin(to_faces.y, to_faces.z)));
      *state = surface_hit(BRICK, &view, &march, k, face, table);
      return;
    }
    const float4 entry = MODE == MODE_BLEND && !isnan(position) ? table[table_index(position)] : 0.0f;
    if (entry.w > 0.0f) {
      const float weight = (1.0f - light.w) * (1.0f - native_exp(-entry.w * absorption));
      float3 color = entry.xyz;
      // Faint samples are not worth six more. Where values hardly change, their gradient is only noise.
      if (view.shading > 0.0f && weight > 2e-4f) {
        const float3 gradient = gradient_at(BRICK, at) * view.table_scale;
        color = lit(&view, color, gradient, march.to_viewer,
                    fmin(fast_length(gradient) * (400.0f / TABLE_SIZE), 1.0f));
      }
      if (light.w < 0.5f && weight > 0.02f * light.w) depth = here;
      light += weight * (float4)(color, 1.0f);
    }
    ++k;
  }
  const RayState maximum = {{as_uint(highest), 0}, depth};
  *state = MODE == MODE_MAXIMUM ? maximum : ray_state(light, depth);
}
