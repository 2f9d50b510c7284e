// Sampling one brick of a volume, from a 3D image (FROM_IMAGE) or from buffers whose elements have
// VOXEL_LAYOUT. Positions are in voxels from the brick's corner, so the middle of its first voxel is (0.5,
// 0.5, 0.5 + `first_slice`). With HAS_NAN, voxels may be missing. With RESCALED, they pass through the
// brick's `rescale`, which is linear unless that is 2. With OWN_FILTER, an image is interpolated here and not
// by the device's sampler. With CATEGORIES, nothing is interpolated. With HAS_NEIGHBOURS, some slices lie in
// the buffers of other bricks.

#ifndef TANDEM_VOXELS_CL
#define TANDEM_VOXELS_CL

#include "../arrays/value_colors.cl"
#include "rays.cl"

#ifndef RESCALED
#define RESCALED 0
#endif

#ifndef CATEGORIES
#define CATEGORIES 0
#endif

#ifndef HAS_NEIGHBOURS
#define HAS_NEIGHBOURS 0
#endif

#ifndef OWN_FILTER
#define OWN_FILTER 0
#endif

// Images cannot be put in a struct, so the arguments that make up a brick are passed on by these two names.
// A kernel that takes several bricks tells them apart by the `suffix`.
// The shape goes by address: NVIDIA's compiler makes an illegal access of a kernel's struct that is passed on
// by value to a large function.
#define BRICK_PARAMETERS const BrickShape *shape, VOXEL_PARAMETERS()
#define BRICK shape, VOXELS()

// Takes a position to one that counts from the first voxel that the brick can sample. This rounds nothing.
float3 in_brick(const BrickShape* shape, float3 at) {
  return FROM_IMAGE ? at : (float3)(at.xy, at.z - shape->first_slice);
}

// The same from the middle of that voxel, and no farther out than the middles of the outermost ones.
float3 among_centers(const BrickShape* shape, float3 at) {
  return clamp(in_brick(shape, at) - 0.5f, (float3)0.0f, convert_float3(shape->size.xyz - 1));
}

#if FROM_IMAGE

#define VOXEL_PARAMETERS(suffix) read_only image3d_t image##suffix
#define VOXELS(suffix) image##suffix

constant sampler_t nearest_voxel =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float rescaled(const BrickShape* shape, float value) {
  if (RESCALED == 2) return map_position(&shape->rescale, value);
  return RESCALED ? rescale_float(value, &shape->rescale.linear) : value;
}

float voxel_at(BRICK_PARAMETERS, int3 at) {
  return rescaled(shape, read_imagef(image, nearest_voxel, (int4)(at, 0)).x);
}

#if OWN_FILTER

float4 square_at(BRICK_PARAMETERS, int3 low) {
  return (float4)(voxel_at(BRICK, low), voxel_at(BRICK, low + (int3)(1, 0, 0)),
                  voxel_at(BRICK, low + (int3)(0, 1, 0)), voxel_at(BRICK, low + (int3)(1, 1, 0)));
}

float filter_at(BRICK_PARAMETERS, float3 at) {
  const float3 centered = among_centers(shape, at);
  const int3 low = convert_int3(centered);
  const float3 weight = centered - convert_float3(low);
  const float4 square = mix(square_at(BRICK, low), square_at(BRICK, low + (int3)(0, 0, 1)), weight.z);
  const float2 edge = mix(square.xy, square.zw, weight.y);
  return mix(edge.x, edge.y, weight.x);
}

#else

constant sampler_t between_voxels =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

float filter_at(BRICK_PARAMETERS, float3 at) {
  return rescaled(shape, read_imagef(image, between_voxels, (float4)(at, 0.0f)).x);
}

#endif

// The differences between the samples a voxel to either side, along each axis.
float3 differences_at(BRICK_PARAMETERS, float3 at) {
  const float2 step = (float2)(1.0f, 0.0f);
  return (float3)(filter_at(BRICK, at + step.xyy) - filter_at(BRICK, at - step.xyy),
                  filter_at(BRICK, at + step.yxy) - filter_at(BRICK, at - step.yxy),
                  filter_at(BRICK, at + step.yyx) - filter_at(BRICK, at - step.yyx));
}

#else

#define VOXEL_PARAMETERS(suffix) \
  global const uchar *before##suffix, global const uchar *own##suffix, global const uchar *after##suffix
#define VOXELS(suffix) before##suffix, own##suffix, after##suffix

// Finding addresses is much of a ray's work, so this is written without branches.
global const uchar* slice_at(BRICK_PARAMETERS, int z) {
  const ElementLayout layout = VOXEL_LAYOUT;
  const size_t slice = (size_t)shape->size.x * shape->size.y * layout.stride;
  const bool is_before = HAS_NEIGHBOURS && z < shape->own_begin;
  const bool is_after = HAS_NEIGHBOURS && z >= shape->own_end;
  const int first = is_before  ? shape->own_begin - shape->slices_before
                    : is_after ? shape->own_end
                               : shape->own_begin;
  return (is_before ? before : is_after ? after : own) + (uint)(z - first) * slice;
}

float load_voxel(const BrickShape* shape, global const uchar* slice, uint index) {
  const ElementLayout layout = VOXEL_LAYOUT;
  if (RESCALED == 2) return load_map_position(slice, layout, index, &shape->rescale);
  return RESCALED ? load_rescaled_value(slice, layout, index, &shape->rescale.linear)
                  : load_value(slice, layout, index);
}

float voxel_at(BRICK_PARAMETERS, int3 at) {
  return load_voxel(shape, slice_at(BRICK, at.z), at.y * shape->size.x + at.x);
}

// Interpolates between the voxels in two columns, two rows and two slices.
float filter_between(BRICK_PARAMETERS, int2 x, int2 y, int2 z, float3 weight) {
  const int4 index = y.xxyy * shape->size.x + x.xyxy;
  global const uchar* const front = slice_at(BRICK, z.x);
  global const uchar* const back = slice_at(BRICK, z.y);
  const float4 square = mix((float4)(load_voxel(shape, front, index.x), load_voxel(shape, front, index.y),
                                     load_voxel(shape, front, index.z), load_voxel(shape, front, index.w)),
                            (float4)(load_voxel(shape, back, index.x), load_voxel(shape, back, index.y),
                                     load_voxel(shape, back, index.z), load_voxel(shape, back, index.w)),
                            weight.z);
  const float2 edge = mix(square.xy, square.zw, weight.y);
  return mix(edge.x, edge.y, weight.x);
}

float filter_at(BRICK_PARAMETERS, float3 at) {
  const float3 centered = among_centers(shape, at);
  const int3 low = convert_int3(centered);
  const int3 high = min(low + 1, shape->size.xyz - 1);
  return filter_between(BRICK, (int2)(low.x, high.x), (int2)(low.y, high.y), (int2)(low.z, high.z),
                        centered - convert_float3(low));
}

// The differences between the samples a voxel to either side, along each axis. The six have the same weights,
// and a third of their voxels in common.
float3 differences_at(BRICK_PARAMETERS, float3 at) {
  const float3 centered = in_brick(shape, at) - 0.5f;
  const int3 low = convert_int3_rtn(centered);
  const float3 weight = centered - convert_float3(low);
  const int4 around = (int4)(-1, 0, 1, 2);
  const int4 x = clamp(low.x + around, 0, shape->size.x - 1);
  const int4 y = clamp(low.y + around, 0, shape->size.y - 1);
  const int4 z = clamp(low.z + around, 0, shape->size.z - 1);
  return (float3)(filter_between(BRICK, x.zw, y.yz, z.yz, weight) -
                      filter_between(BRICK, x.xy, y.yz, z.yz, weight),
                  filter_between(BRICK, x.yz, y.zw, z.yz, weight) -
                      filter_between(BRICK, x.yz, y.xy, z.yz, weight),
                  filter_between(BRICK, x.yz, y.yz, z.zw, weight) -
                      filter_between(BRICK, x.yz, y.yz, z.xy, weight));
}

#endif

float nearest_at(BRICK_PARAMETERS, float3 at) {
  return voxel_at(BRICK, clamp(convert_int3(in_brick(shape, at)), (int3)0, shape->size.xyz - 1));
}

float interpolate_at(BRICK_PARAMETERS, float3 at) {
  return CATEGORIES ? nearest_at(BRICK, at) : filter_at(BRICK, at);
}

// Plain interpolation gives NaN wherever a neighbour is missing or infinite. This is NaN only within a
// missing voxel, and elsewhere blends the neighbours that are there.
float interpolate_beside_nan(BRICK_PARAMETERS, float3 at) {
  if (CATEGORIES) return nearest_at(BRICK, at);
  const float3 centered = among_centers(shape, at);
  const int3 low = convert_int3(centered);
  float sum = 0.0f;
  float total = 0.0f;
  float2 span = (float2)(INFINITY, -INFINITY);
  bool is_present = false;
#pragma unroll 1
  for (int corner = 0; corner < 8; ++corner) {
    const int3 voxel = low + ((int3)(corner, corner >> 1, corner >> 2) & 1);
    const float3 nearness = 1.0f - fabs(centered - convert_float3(voxel));
    const float value = voxel_at(BRICK, min(voxel, shape->size.xyz - 1));
    if (isnan(value)) continue;
    const float weight = nearness.x * nearness.y * nearness.z;
    const float finite = clamp(value, -1e30f, 1e30f);
    sum += weight * finite;
    span = (float2)(fmin(span.x, finite), fmax(span.y, finite));
    total += weight;
    is_present |= fmin(nearness.x, fmin(nearness.y, nearness.z)) >= 0.5f;
  }
  // Rounding must not take a sample beyond the span of its cell, by which the cell is skipped.
  return is_present ? clamp(sum / total, span.x, span.y) : NAN;
}

float sample_at(BRICK_PARAMETERS, float3 at) {
  const float value = interpolate_at(BRICK, at);
  return HAS_NAN && isnan(value) ? interpolate_beside_nan(BRICK, at) : value;
}

// Two samples. Both are asked for before either is tested, so that a GPU waits for them only once.
float2 samples_at(BRICK_PARAMETERS, float3 first, float3 second) {
  const float2 values = (float2)(interpolate_at(BRICK, first), interpolate_at(BRICK, second));
  if (!HAS_NAN || !isnan(values.x + values.y)) return values;
  return (float2)(isnan(values.x) ? interpolate_beside_nan(BRICK, first) : values.x,
                  isnan(values.y) ? interpolate_beside_nan(BRICK, second) : values.y);
}

// Per voxel. Beside a missing voxel, the difference is taken to the other side only.
float3 gradient_at(BRICK_PARAMETERS, float3 at) {
  float3 gradient = 0.5f * differences_at(BRICK, at);
  if (!HAS_NAN || !isnan(gradient.x + gradient.y + gradient.z)) return gradient;
  const float here = interpolate_beside_nan(BRICK, at);
  gradient = 0.0f;
  float3 spans = 0.0f;
#pragma unroll 1
  for (int side = 0; side < 6; ++side) {
    const float3 way = convert_float3((int3)(side / 2) == (int3)(0, 1, 2)) * (side % 2 * 2 - 1);
    const float rise = interpolate_beside_nan(BRICK, at + way) - here;
    if (isnan(rise)) continue;
    gradient += way * rise;
    spans += fabs(way);
  }
  return gradient / fmax(spans, 1.0f);
}

// Points out of the region that has the category `value`. It is zero deep inside.
float3 outward_at(BRICK_PARAMETERS, float3 at, float value) {
  float3 sum = 0.0f;
#pragma unroll 1
  for (int i = 0; i < 27; ++i) {
    const float3 middle = floor(at) + (float3)(i % 3, i / 3 % 3, i / 9) - 0.5f;
    const float3 offset = middle - at;
    const float3 nearness = fmax(1.5f - fabs(offset), 0.0f);
    if (nearest_at(BRICK, middle) != value) sum += offset * (nearness.x * nearness.y * nearness.z);
  }
  return sum;
}

int3 cell_counts(const BrickShape* shape) { return (shape->size.xyz + CELL - 1) / CELL; }

int3 place_of(int index, int3 counts) {
  return (int3)(index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y);
}

// The least and greatest value that a sample within each cell can have. NaN is left out. Several work items
// share the rows of a cell, since a brick has too few cells to keep a GPU busy.
kernel __attribute__((reqd_work_group_size(CELLS_PER_GROUP, ITEMS_PER_CELL, 1))) void measure_cells(
    BrickShape given_shape, VOXEL_PARAMETERS(), global float2* cells) {
  local float2 spans[CELLS_PER_GROUP][ITEMS_PER_CELL];
  const BrickShape* const shape = &given_shape;
  const int3 counts = cell_counts(shape);
  const int3 cell = place_of(get_global_id(0), counts);
  const int side = CELL + 2;
  float2 span = (float2)(INFINITY, -INFINITY);
  for (int row = get_local_id(1); row < side * side; row += ITEMS_PER_CELL) {
// With a scale that is not linear, the unrolled kernel would take seconds to compile.
#if RESCALED == 2
#pragma unroll 1
#else
#pragma unroll
#endif
    for (int x = 0; x < side; ++x) {
      const int3 voxel = cell * CELL - 1 + (int3)(x, row % side, row / side);
      const float value = voxel_at(BRICK, clamp(voxel, (int3)0, shape->size.xyz - 1));
      span = (float2)(value < span.x ? value : span.x, value > span.y ? value : span.y);
    }
  }
  local float2* const shares = spans[get_local_id(0)];
  shares[get_local_id(1)] = span;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(1) != 0 || cell.z >= counts.z) return;
  for (int i = 1; i < ITEMS_PER_CELL; ++i)
    span = (float2)(fmin(span.x, shares[i].x), fmax(span.y, shares[i].y));
  cells[get_global_id(0)] = span;
}

// Copies the voxels at `first + stride * (x, y, z)`, for all (x, y, z) below `counts`, that are the brick's
// own.
kernel void gather_voxels(BrickShape given_shape, VOXEL_PARAMETERS(), int4 first, int4 stride, int4 counts,
                          global float* values) {
  const BrickShape* const shape = &given_shape;
  const int index = get_global_id(0);
  const int3 id = place_of(index, counts.xyz);
  const int3 at = first.xyz + stride.xyz * id;
  if (id.z < counts.z && at.z >= shape->own_begin && at.z < shape->own_end)
    values[index] = voxel_at(BRICK, at);
}

// Each work item writes the least and the greatest of its share of the voxels, then the same of the
// finite ones, and then the least positive one.
kernel void gather_extremes(BrickShape given_shape, VOXEL_PARAMETERS(), global float* extremes) {
  const BrickShape* const shape = &given_shape;
  float4 found = NAN;
  float positive = NAN;
  for (int row = get_global_id(1); row < shape->size.y * shape->size.z; row += get_global_size(1)) {
    for (int x = get_global_id(0); x < shape->size.x; x += get_global_size(0)) {
      const float value = voxel_at(BRICK, (int3)(x, row % shape->size.y, row / shape->size.y));
      const float2 both = (float2)(value, isfinite(value) ? value : NAN);
      found.even = fmin(found.even, both);
      found.odd = fmax(found.odd, both);
      if (value > 0.0f) positive = fmin(positive, value);
    }
  }
  extremes += 5 * (get_global_id(1) * get_global_size(0) + get_global_id(0));
  vstore4(found, 0, extremes);
  extremes[4] = positive;
}

// Each work item adds one of the brick's own rows to a checksum. `first` is the index of the brick's first
// own voxel in the whole grid.
kernel void sum_voxels(BrickShape given_shape, VOXEL_PARAMETERS(), uint first, global uint* checksum) {
  const BrickShape* const shape = &given_shape;
  const int row = get_global_id(0);
  const int y = row % shape->size.y;
  const int z = shape->own_begin + row / shape->size.y;
  if (z >= shape->own_end) return;
  uint sum = 0;
  for (int x = 0; x < shape->size.x; ++x)
    sum += checksum_term(voxel_at(BRICK, (int3)(x, y, z)), first + (uint)row * shape->size.x + x);
  atomic_add(checksum, sum);
}

#endif
