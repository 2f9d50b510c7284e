// Reading the clusters of a PointCloud, whose layout point_clusters.hpp describes. IS_PLAIN says that the
// scale is linear, and that no colour is clear. IS_CUT says that the CloudCut may leave points out.

#include "../arrays/value_colors.cl"
#include "raster.cl"

typedef struct {
  global const uint* words;
  uint count;
  uint stride;
  float4 x, y, z, origin;  // From a point's 16-bit coordinates to clip space.
  float4 height;           // And to its height.
  float3 corner, step;
} Cluster;

Cluster load_cluster(const RasterView* view, const CloudPaint* paint, global const uint* chunk, uint header) {
  const uint4 first = ((global const uint4*)(chunk + header))[0];
  const uint4 second = ((global const uint4*)(chunk + header))[1];
  const float3 corner = as_float3(first.xyz);
  const float3 step = as_float3(second.xyz);
  const Cluster cluster = {
      chunk + first.w,
      second.w,
      (second.w + 3) & ~3u,
      view->to_window[0] * step.x,
      view->to_window[1] * step.y,
      view->to_window[2] * step.z,
      transform(view->to_window[0], view->to_window[1], view->to_window[2], view->to_window[3], corner),
      (float4)(paint->height.xyz * step, dot(paint->height.xyz, corner) + paint->height.w),
      corner,
      step};
  return cluster;
}

// The low bits that put a point in the middle of the cell which its high bits give.
#define MIDDLE (16u | 16u << 5 | 32u << 10)

float3 coordinates(uint coarse, uint fine) {
  const uint3 whole =
      (uint3)((coarse << 5 & 0xFFE0u) | (fine & 31u), (coarse >> 6 & 0xFFE0u) | (fine >> 5 & 31u),
              (coarse >> 16 & 0xFFC0u) | (fine >> 10 & 63u));
  // Putting the bits under the exponent of 2^23 is several times faster on GPUs than converting.
  return as_float3(whole | 0x4B000000u) - 0x1p23f;
}

float4 place(const Cluster* cluster, uint coarse, uint fine) {
  return project(transform(cluster->x, cluster->y, cluster->z, cluster->origin, coordinates(coarse, fine)));
}

// Undoes IntensityCoding::code_of, but for the factor and the offset.
float intensity_of(const CloudPaint* paint, uint code) {
  if (code == 0) return NAN;
  const float within = clamp((float)code, 8192.0f, 57344.0f);
  const float tail = code - within;
  const float beyond = tail == 0.0f ? 0.0f : copysign(exp2(fabs(tail) / 256.0f) - 1.0f, tail) / 128.0f;
  const float share = (within - 8192.0f) / 49152.0f + beyond;
  if (paint->place_width == 0.0f) return share;
  const float growth = exp(share * paint->place_width + paint->low_place);
  return 0.5f * (growth - 1.0f / growth);
}

uint cloud_color(const Cluster* cluster, const CloudPaint* paint, global const uint* map, uint i) {
  if (paint->coloring == BY_RGB) return cluster->words[2 * cluster->stride + i] | 0xFF000000u;
  float number;
  if (paint->coloring == BY_CLASS) {
    number = cluster->words[2 * cluster->stride + i] >> 24;
  } else {
    const uint fine = cluster->words[cluster->stride + i];
    number = paint->coloring == BY_INTENSITY
                 ? intensity_of(paint, fine >> 16)
                 : dot(cluster->height.xyz, coordinates(cluster->words[i], fine)) + cluster->height.w;
  }
  const float value = number * paint->factor + paint->offset;
  const ToMap* to_map = &paint->colors.to_map;
  return color_at(&paint->colors, map,
                  IS_PLAIN ? rescale_float(value, &to_map->linear) : map_position(to_map, value));
}

// A CloudCut as one cluster sees it.
typedef struct {
  float4 x, y, z, origin;  // From a point's 16-bit coordinates to its coordinate across each slab.
  float4 from, to;         // These allow for rounding, so that a point on a face is kept.
  bool is_outside;
  bool is_crossed;
  bool hides_classes;
  const uint* hidden_classes;
} ClusterCut;

ClusterCut cut_of(const CloudCut* cut, const Cluster* cluster) {
  ClusterCut result = {
      cut->across[0] * cluster->step.x, cut->across[1] * cluster->step.y, cut->across[2] * cluster->step.z,
      transform(cut->across[0], cut->across[1], cut->across[2], cut->across[3], cluster->corner)};
  if (!IS_CUT) return result;
  const float4 step = fabs(result.x) + fabs(result.y) + fabs(result.z);
  const float4 slack = step + 0x1p-22f * fabs(result.origin);
  result.from = cut->from - slack;
  result.to = cut->to + slack;
  const float4 middle = transform(result.x, result.y, result.z, result.origin, (float3)32768.0f);
  const float4 reach = 32768.0f * step;
  result.is_outside = any(middle + reach < result.from) || any(middle - reach > result.to);
  result.is_crossed = any(middle - reach < result.from) || any(middle + reach > result.to);
  for (int word = 0; word < 8; ++word) result.hides_classes |= cut->hidden_classes[word] != 0;
  result.hidden_classes = cut->hidden_classes;
  return result;
}

bool is_hidden(const Cluster* cluster, const CloudPaint* paint, const ClusterCut* cut, global const uint* map,
               uint i) {
  if (IS_CUT && cut->hides_classes) {
    const uint classification = cluster->words[2 * cluster->stride + i] >> 24;
    if (cut->hidden_classes[classification / 32] >> classification % 32 & 1) return true;
  }
  if (IS_CUT && cut->is_crossed) {
    const float4 across = transform(cut->x, cut->y, cut->z, cut->origin,
                                    coordinates(cluster->words[i], cluster->words[cluster->stride + i]));
    if (any(across < cut->from) || any(across > cut->to)) return true;
  }
  return !IS_PLAIN && is_clear(cloud_color(cluster, paint, map, i));
}

typedef struct {
  bool is_visible;
  float width;   // In pixels, at most. Infinite if the cluster reaches behind the eye.
  float radius;  // Of its largest point.
} Footprint;

Footprint footprint_of(const RasterView* view, const Cluster* cluster) {
  const float half_side = 32768.0f;
  const float4 middle = transform(cluster->x, cluster->y, cluster->z, cluster->origin, (float3)half_side);
  const float depth_reach = (fabs(cluster->x.w) + fabs(cluster->y.w) + fabs(cluster->z.w)) * half_side;
  Footprint result = {middle.w + depth_reach > 0.0f, INFINITY, view->most_radius};
  if (middle.w - depth_reach <= 0.0f) return result;

  const float nearest = RECIPROCAL(middle.w - depth_reach);
  const float2 center = project(middle).xy;
  const float2 reach =
      (fabs(cluster->x.xy - center * cluster->x.w) + fabs(cluster->y.xy - center * cluster->y.w) +
       fabs(cluster->z.xy - center * cluster->z.w)) *
      (half_side * nearest);
  result.radius = radius_in_pixels(view, 1.0f, nearest);
  result.width = 2.0f * fmax(reach.x, reach.y);
  const float2 half_size = 0.5f * convert_float2(view->size);
  result.is_visible = all(fabs(center - half_size) < half_size + reach + result.radius + 1.0f);
  return result;
}
