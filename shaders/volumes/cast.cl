// Casts rays through SLOTS bricks, in the MODE and the ROLE that the host defines. Bricks come from front to
// back.
//
// A ray's samples are numbered along its whole length and taken in pairs, each of which belongs to exactly
// one brick. So neither the borders of bricks nor the cells that are skipped leave any trace in the picture.
// A pair spans one voxel, which is as fine as a gradient gets, so it is lit only once.

#include "cast_slice.cl"
#include "cast_surface.cl"
#include "march.cl"

// A ray ends at this opacity.
#define NEARLY_OPAQUE 0.995f

// The premultiplied light of one step through this position in the table.
float4 light_at(const March* march, float position, global const float4* table) {
  const float4 entry = table[SHOWS_NAN ? index_or_nan(position) : table_index(position)];
  return (float4)(entry.xyz, 1.0f) * (1.0f - native_exp(-entry.w * march->absorption));
}

// A bin holds the sum of its samples' optical thicknesses, and of their colours weighted by those.
void add_to_bin(const CastView* view, const Shared* shared, float depth, float4 light) {
  if (!(light.w > 0.0f)) return;
  const int index = clamp(convert_int_sat((depth - view->slab.x) / view->slab.z), 0, SLAB_BINS - 1);
  global float4* bin = shared->bins + index * plane_size(view);
  const float4 weighted = light * (-log1p(-fmin(light.w, 0.9999f)) / light.w);
  *bin = (shared->passage->used_bins >> index & 1) != 0 ? *bin + weighted : weighted;
  shared->passage->used_bins |= 1 << index;
}

// Rounds the light to what a RayState can hold, after the pair that begins with sample `k`. If it were
// rounded only where a brick ends, the picture would depend on how a grid is cut. The threshold varies from
// pair to pair, so that the errors cancel and faint fog is not rounded away.
float4 rounded_light(float4 light, int k) {
  if (FROM_IMAGE) return light;  // No budget decides where an image ends, and rounding takes time.
  const float offset = (int)(k / 2 * 0x9E3779B9u) * (0.98f * 0x1p-32f);
  return rint(light * 65535.0f + offset) * LIGHT_STEP;
}

// The state is rounded after every brick, so it does not matter which bricks share a launch.
RayState cast_through(BRICK_PARAMETERS, const CastView* view, const CastBrick* brick, const March* march,
                      global const float2* cells, global const float4* table,
                      global const ushort* next_visible, const Shared* shared, RayState state) {
  if (MODE == MODE_SLICE) return cast_slice(BRICK, view, brick, march, state);
  float4 light = MODE == MODE_MAXIMUM ? (float4)0.0f : light_of(state);
  if (ROLE != CAST_ADDING_FRAGMENTS && light.w >= NEARLY_OPAQUE) return state;
  const float2 core = crossing(march->ray, brick->core_min.xyz, brick->core_max.xyz);
  float2 within = (float2)(fmax(march->whole.x, core.x), fmin(march->whole.y, core.y));
  if (ROLE == CAST_INTO_BINS) within = (float2)(fmax(within.x, view->slab.x), fmin(within.y, view->slab.y));
  if (!(within.x < within.y)) return state;

  float highest = as_float(state.light[0]);
  float depth = state.depth;

  const float3 start = march->ray.origin + depth_of(march, 0) * march->ray.direction - brick->corner.xyz;
  const int last = samples_before(march, march->whole.y) - 1;
  const int end = samples_before(march, within.y);
  int k = add_sat(samples_before(march, within.x), 1) & ~1;  // The first sample of a pair.
  if (MODE == MODE_SURFACE)
    return cast_surface(BRICK, view, march, start, k, end, cells, table, next_visible, shared, state);
  int cell_end = k;
  float next_fragment = ROLE == CAST_TAKING_FRAGMENTS
                            ? fragment_distance(view, shared->fragments_to_take, shared->passage->taken)
                            : INFINITY;
  // One loop both skips empty cells and samples, so that the rays of a work-group stay in step whichever they
  // are doing.
  while (k < end && light.w < NEARLY_OPAQUE) {
    const float3 middle = start + (k + 0.5f) * march->step;
    if (k >= cell_end) {
      const CellAhead cell = cell_ahead(shape, march, middle);
      cell_end = k + 2 * cell.pairs;
      if (!matters(view, cells[cell.index], highest, next_visible)) {
        k = cell_end;
        continue;
      }
    }
    const float2 values = samples_at(BRICK, middle - 0.5f * march->step, middle + 0.5f * march->step);
    float near = table_position(view, values.x);
    float far = k < last ? table_position(view, values.y) : NAN;
    // A category that is not shown hides no other from a maximum, and has no say in the shading.
    if (CATEGORIES && (isnan(near) || table[index_or_nan(near)].w == 0.0f)) near = NAN;
    if (CATEGORIES && (isnan(far) || table[index_or_nan(far)].w == 0.0f)) far = NAN;
    if (MODE == MODE_MAXIMUM) {
      if (fmax(near, far) > highest) {
        highest = fmax(near, far);
        depth = depth_of(march, near == highest ? k : k + 1);
      }
    } else if (near >= view->level || far >= view->level) {
      const int first_shown = near >= view->level ? k : k + 1;
      float4 added = isnan(near) ? 0.0f : light_at(march, near, table);
      if (!isnan(far)) added += (1.0f - added.w) * light_at(march, far, table);
      // A clear pair must leave no trace, as it may be skipped with its cell.
      if (ROLE == CAST_TAKING_FRAGMENTS && added.w > 0.0f && next_fragment < depth_of(march, k + 0.5f)) {
        light = take_fragments(view, shared->fragments_to_take, shared->passage, light,
                               depth_of(march, k + 0.5f));
        next_fragment = fragment_distance(view, shared->fragments_to_take, shared->passage->taken);
      }
      added *= 1.0f - light.w;
      // A gradient costs six more samples, which faint pairs are not worth. Weak gradients are mostly noise,
      // so they are lit less.
      if (view->shading > 0.0f && added.w > 4e-4f) {
        // The middle of a pair may be missing if one of its samples is.
        const float aside = !HAS_NAN ? 0.0f : isnan(values.x) ? 0.5f : isnan(values.y) ? -0.5f : 0.0f;
        const float value = !CATEGORIES ? fmax(values.x, values.y) : isnan(near) ? values.y : values.x;
        const float3 gradient =
            table_gradient(BRICK, view, HAS_NAN ? middle + aside * march->step : middle, value);
        added = lit(view, added, gradient, march->to_viewer,
                    fmin(fast_length(gradient) * (400.0f / TABLE_SIZE), 1.0f));
      }
      if (ROLE == CAST_INTO_BINS) add_to_bin(view, shared, depth_of(march, k), added / (1.0f - light.w));
      if (light.w < 0.5f && added.w > 0.04f * light.w) depth = depth_of(march, first_shown);
      light = rounded_light(light + added, k);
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
#define CAST_SLOT(slot)                                                                         \
  if (slot < count)                                                                             \
    state = cast_through(&shape, VOXELS(slot), &view, &brick##slot, &march, cells##slot, table, \
                         next_visible, &shared, state);

// Casts the rays from `rays.xy` up to `rays.zw` through the first `count` slots, whose bricks have one shape.
// `joint` is the light that all volumes have gathered before this slab.
kernel __attribute__((reqd_work_group_size(8, 8, 1))) void cast_rays(
    CastView view, int4 rays, global const float4* table, global const ushort* next_visible,
    global const float* scene_depth, global RayState* states, global Passage* passages,
    global const uint2* fragments_to_take, global uint2* fragments_to_add_to, global float4* bins,
    global const RayState* joint, int count, BrickShape shape EACH_SLOT(SLOT_PARAMETERS)) {
  const int2 id = rays.xy + (int2)(get_global_id(0), get_global_id(1));
  if (id.x >= rays.z || id.y >= rays.w) return;
  const March march = march_through(&view, id, scene_depth);
  if (!(march.whole.x < march.whole.y)) return;
  const uint ray = ray_index(&view, id);
  if (ROLE == CAST_INTO_BINS && light_of(joint[ray]).w >= NEARLY_OPAQUE) return;
  const Shared shared = {ROLE != CAST_ALONE ? passages + ray : 0,
                         ROLE == CAST_TAKING_FRAGMENTS ? fragments_to_take + pixel_index(&view, id) : 0,
                         ROLE == CAST_ADDING_FRAGMENTS ? fragments_to_add_to + pixel_index(&view, id) : 0,
                         ROLE == CAST_INTO_BINS ? bins + ray : 0};
  RayState state = states[ray];
  EACH_SLOT(CAST_SLOT)
  states[ray] = state;
}
