// Traces streamlines through a grid of vectors, one chunk at a time. A line takes the same steps however the
// grid is divided, so it does not depend on the chunks.

#include "vectors.cl"

// A step is at most this many voxels long, so it reads only the voxels next to the one that it starts in.
#define LONGEST_STEP 0.5f
// This bounds the work where a grid's voxels are far thinner one way than another.
#define MOST_STEPS_IN_SEGMENT 256

int3 voxel_of(const VectorGrid* grid, float3 place) {
  return clamp(convert_int3_sat(place), (int3)0, grid->size.xyz - 1);
}

uint chunk_of(const VectorGrid* grid, int3 voxel) { return (uint)(index_of(grid, voxel) / grid->chunk_size); }

// `waiting` has a word for each chunk, which is set if a line has to go on in it. It is null for a single
// chunk.
void start_lines(const VectorGrid* grid, const Tracing* tracing, size_t seed, float3 place,
                 global Tracer* tracers, global uint* waiting) {
  if (grid->size.z == 1) place.z = 0.5f;
  const bool is_inside = all(place >= 0.0f && place <= convert_float3(grid->size.xyz));
  const Tracer tracer = {(float4)(place, 0.0f), 0, 0, is_inside ? TRACER_RUNNING : TRACER_ENDED, 0};
  for (uint way = 0; way < tracing->ways; ++way) tracers[seed * tracing->ways + way] = tracer;
  if (is_inside && waiting) atomic_or(waiting + chunk_of(grid, voxel_of(grid, place)), 1);
}

// Starts lines from one chunk of the program's seeds. `to_places` takes those to the grid's places.
kernel void start_at_seeds(VectorGrid grid, Tracing tracing, global const uchar* seeds, ElementLayout layout,
                           uint length, ulong first, Placement to_places, global Tracer* tracers,
                           global uint* waiting) {
  const size_t i = get_global_id(0);
  if (i < length)
    start_lines(&grid, &tracing, first + i, load_position(seeds, layout, i, &to_places), tracers, waiting);
}

// Spreads seeds by Martin Roberts' additive sequences, which cover a square or a cube evenly for any count.
// Their steps are fractions of 2^32.
kernel void start_evenly(VectorGrid grid, Tracing tracing, global Tracer* tracers, global uint* waiting) {
  const uint i = get_global_id(0);
  if (i >= tracing.count / tracing.ways) return;
  const uint3 steps = grid.size.z == 1 ? (uint3)(3242174889u, 2447445414u, 0)
                                       : (uint3)(3518319155u, 2882110345u, 2360945575u);
  const float3 share = convert_float3(steps * (i + 1) + 0x80000000u) * 0x1p-32f;
  start_lines(&grid, &tracing, i, share * convert_float3(grid.size.xyz), tracers, waiting);
}

// A chunk with its neighbours.
typedef struct {
  global const uchar* before;
  global const uchar* own;
  global const uchar* after;
  ulong first;
} Window;

float3 vector_of(const VectorGrid* grid, const Window* window, int3 voxel) {
  const ulong index = index_of(grid, voxel) + grid->chunk_size - window->first;
  if (index < grid->chunk_size) return load_vector(window->before, grid->layout, index);
  const bool is_own = index < 2 * grid->chunk_size;
  return load_vector(is_own ? window->own : window->after, grid->layout,
                     index - (is_own ? 1 : 2) * grid->chunk_size);
}

// The direction of the flow at a place near `voxel`, as a step one voxel long, and its speed in w. The
// direction is NaN where the flow is still or missing.
float4 flow_at(const VectorGrid* grid, const Window* window, int3 voxel, float3 place) {
  // Between the outermost voxels' middles and the grid's edge, the vectors are those of the middles.
  const float3 centered = clamp(place - 0.5f, (float3)0.0f, convert_float3(grid->size.xyz - 1));
  const int3 low = clamp(convert_int3_sat(centered), max(voxel - 1, (int3)0), voxel);
  const float3 share = centered - convert_float3(low);
  float3 vector = 0.0f;
#pragma unroll 1
  for (int corner = 0; corner < 8; ++corner) {
    const int3 side = (int3)(corner, corner >> 1, corner >> 2) & 1;
    const float3 nearness = select(1.0f - share, share, side != 0);
    const float weight = nearness.x * nearness.y * nearness.z;
    if (weight > 0.0f) vector += weight * vector_of(grid, window, min(low + side, grid->size.xyz - 1));
  }
  // A line stays within a grid that is one voxel thick. Scaling first keeps the squares within floats.
  const float3 along = select(vector, (float3)0.0f, grid->size.xyz == 1);
  const float largest = fmax(fabs(along.x), fmax(fabs(along.y), fabs(along.z)));
  const float3 direction = largest > 0.0f ? normalize(along / largest / grid->spacing.xyz) : (float3)NAN;
  return (float4)(direction, length(vector));
}

// Takes one step from a place in `voxel`, where the flow has the direction `k1`.
void step_along(const VectorGrid* grid, const Window* window, int3 voxel, float3 k1, float way,
                Tracer* tracer) {
  const float3 from = tracer->at.xyz;
  const float to_finish = tracer->at.w / length(k1 * grid->spacing.xyz);
  const float h = way * fmin(to_finish, LONGEST_STEP);
  float3 k = k1;
  float3 sum = k1;
#pragma unroll 1
  for (int stage = 0; stage < 3 && !isnan(sum.x + sum.y + sum.z); ++stage) {
    k = flow_at(grid, window, voxel, from + (stage < 2 ? 0.5f : 1.0f) * h * k).xyz;
    sum += (stage < 2 ? 2.0f : 1.0f) * k;
  }
  // Directions that cancel mean that the step would pass a point where the flow stands still.
  if (!(length(sum) > 3.0f && dot(k, k1) > 0.0f)) {
    tracer->state = TRACER_ENDED;
    return;
  }

  const float3 step = sum * (h / 6.0f);
  const float3 size = convert_float3(grid->size.xyz);
  const float3 room = select(from, size - from, step > 0.0f);
  const float3 shares = select((float3)1.0f, room / fabs(step), fabs(step) > room);
  const float share = fmin(shares.x, fmin(shares.y, shares.z));
  if (share < 1.0f) tracer->state = TRACER_AT_EDGE;
  const bool finishes = to_finish <= LONGEST_STEP || ++tracer->steps == MOST_STEPS_IN_SEGMENT;
  tracer->at = (float4)(clamp(from + share * step, (float3)0.0f, size),
                        finishes ? 0.0f : tracer->at.w * (1.0f - LONGEST_STEP / to_finish));
}

// Advances the lines that are in the chunk `own` until they end or leave it. Each point is a position with
// the speed in w, and those that a line never reaches are left as they are.
kernel void trace_lines(VectorGrid grid, Tracing tracing, uint chunk, global const uchar* before,
                        global const uchar* own, global const uchar* after, global Tracer* tracers,
                        global uint* waiting, global float4* points) {
  const size_t line = get_global_id(0);
  if (line >= tracing.count) return;
  const Window window = {before, own, after, chunk * grid.chunk_size};
  const float way = line % tracing.ways == 0 ? tracing.first_way : -tracing.first_way;
  Tracer tracer = tracers[line];
  while (tracer.state != TRACER_ENDED) {
    const int3 voxel = voxel_of(&grid, tracer.at.xyz);
    if (waiting && chunk_of(&grid, voxel) != chunk) {
      atomic_or(waiting + chunk_of(&grid, voxel), 1);
      break;
    }
    const float4 flow = flow_at(&grid, &window, voxel, tracer.at.xyz);
    if (isfinite(flow.w))
      points[line * (tracing.segments + 1) + tracer.point] =
          (float4)(position_of(&grid, tracer.at.xyz), flow.w);
    if (tracer.at.w <= 0.0f) {
      tracer.at.w = tracing.segment_length;
      tracer.steps = 0;
      ++tracer.point;
    }
    if (tracer.state == TRACER_AT_EDGE || tracer.point > tracing.segments) {
      tracer.state = TRACER_ENDED;
    } else {
      step_along(&grid, &window, voxel, flow.xyz, way, &tracer);
    }
  }
  tracers[line] = tracer;
}
