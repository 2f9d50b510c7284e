// Finds what a pixel shows of a slice through one brick.

#include "march.cl"

float plane_depth(const CastView* view, VoxelRay ray) {
  return -(dot(view->plane.xyz, ray.origin) + view->plane.w) / dot(view->plane.xyz, ray.direction);
}

// The point of the slice at a pixel position, and its depth.
float4 plane_point(const CastView* view, float2 pixel) {
  const VoxelRay ray = ray_through(view, pixel);
  const float depth = plane_depth(view, ray);
  const float3 near = ray.origin + depth * ray.direction;
  const float3 normal = view->plane.xyz;
  // Rounding must not scatter a plane that lies between two layers of voxels over both of them.
  return (float4)(near - normal * ((dot(normal, near) + view->plane.w) / dot(normal, normal)), depth);
}

// Samples the slice across a pixel, at most a voxel apart. Each brick adds the samples that lie in its core.
RayState cast_slice(BRICK_PARAMETERS, const CastView* view, const CastBrick* brick, const March* march,
                    RayState state) {
  const float depth = plane_depth(view, march->ray);
  if (!(depth >= march->whole.x && depth < march->whole.y)) return state;
  const float side = view->pixel_stride;
  const float2 corner = march->pixel - 0.5f * side;
  const float4 a = plane_point(view, corner);
  const float4 b = plane_point(view, corner + (float2)(side, 0.0f));
  const float4 c = plane_point(view, corner + (float2)(0.0f, side));
  const float4 d = plane_point(view, corner + side);
  const float4 low = fmin(fmin(a, b), fmin(c, d));
  const float4 high = fmax(fmax(a, b), fmax(c, d));
  // Unless the plane's horizon runs through the pixel, its corners bound its samples.
  if (low.w >= view->front &&
      (any(high.xyz + 1.0f < brick->core_min.xyz) || any(low.xyz - 1.0f > brick->core_max.xyz)))
    return state;

  const float2 spans = (float2)(distance(a.xyz, b.xyz), distance(a.xyz, c.xyz));
  // Categories have no average, so a pixel shows the voxel in its middle.
  const int2 counts = clamp(convert_int2_sat_rtp(spans - 0.01f), 1,
                            CATEGORIES && !view->takes_maximum ? 1 : MOST_SLICE_SAMPLES);
  // The sum of all the pixel's samples must fit beside their number.
  const float limit = (float)(1L << (62 - SLICE_COUNT_BITS)) / (counts.x * counts.y);
  SliceSamples samples = slice_samples_of(state);
  for (int i = 0; i < counts.x * counts.y; ++i) {
    const float2 share = ((float2)(i % counts.x, i / counts.x) + 0.5f) / convert_float2(counts);
    const float3 point = plane_point(view, corner + share * side).xyz;
    const float3 inside = clamp(point, view->clip_min.xyz, view->clip_max.xyz);
    // A lone sample is the pixel's middle, which only rounding can have put outside.
    if (counts.x * counts.y > 1 && any(inside != point)) continue;
    if (any(inside < brick->core_min.xyz) ||
        any(inside >= brick->core_max.xyz && brick->core_max.xyz < view->clip_max.xyz))
      continue;
    const float3 at = inside - brick->corner.xyz;
    float value = view->interpolate ? interpolate_at(BRICK, at) : nearest_at(BRICK, at);
    if (HAS_NAN && isnan(value)) value = interpolate_beside_nan(BRICK, at);
    if (samples.count == 0) samples.sum = isnan(value) ? 1 : 0;
    if (isnan(value)) continue;
    float position = table_position(view, value);
    // Interpolation would flatten a peak that lies between two samples.
    if (view->takes_maximum && counts.x * counts.y > 1)
      position = fmax(position, table_position(view, nearest_at(BRICK, at)));
    const long term = convert_long(floor(clamp(position * SLICE_STEPS_PER_ENTRY, -limit, limit)));
    samples.sum = view->takes_maximum ? max(samples.sum, term) : samples.sum + term;
    samples.count = view->takes_maximum ? 1 : samples.count + 1;
  }
  return slice_state(samples, depth);
}
