// Draws one chunk of a PointCloud, with a work-group for each cluster. point_clusters.hpp describes the
// layout. IS_PLAIN says that the scale is linear, and that no colour is clear.

#include "../arrays/value_colors.cl"
#include "raster.cl"

#define PER_ITEM 8  // CLUSTER_GROUP * PER_ITEM points are the most that a cluster has.
#define TILE 16

// Up to this many pixels across, a cluster's coarse words place its points within a sixteenth of a pixel.
#define COARSE_ENOUGH 128.0f

typedef struct {
  global const uint* words;
  uint count;
  uint stride;
  float4 x, y, z, origin;  // From a point's 16-bit coordinates to clip space.
  float4 height;           // And to its height.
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
      (float4)(paint->height.xyz * step, dot(paint->height.xyz, corner) + paint->height.w)};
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

uint cloud_color(const Cluster* cluster, const CloudPaint* paint, global const uint* map, uint i) {
  if (paint->coloring == BY_RGB) return cluster->words[2 * cluster->stride + i] | 0xFF000000u;
  float number;
  if (paint->coloring == BY_CLASS) {
    number = cluster->words[2 * cluster->stride + i] >> 24;
  } else {
    const uint fine = cluster->words[cluster->stride + i];
    number = paint->coloring == BY_INTENSITY
                 ? fine >> 16
                 : dot(cluster->height.xyz, coordinates(cluster->words[i], fine)) + cluster->height.w;
  }
  const float value = number * paint->factor + paint->offset;
  const ToMap* to_map = &paint->colors.to_map;
  return color_at(&paint->colors, map,
                  IS_PLAIN ? rescale_float(value, &to_map->linear) : map_position(to_map, value));
}

bool is_hidden(const Cluster* cluster, const CloudPaint* paint, global const uint* map, uint i) {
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

kernel __attribute__((reqd_work_group_size(CLUSTER_GROUP, 1, 1))) void draw_clusters(
    RasterView view, global uint* colors, global uint* depths, CloudPaint paint, global const uint* chunk,
    uint first_header, global const uint* map) {
  local uint tile[TILE * TILE];
  const uint item = get_local_id(0);
  const Target target = {colors, depths};
  const Cluster cluster = load_cluster(&view, &paint, chunk, first_header + 8 * (uint)get_group_id(0));
  const Footprint footprint = footprint_of(&view, &cluster);
  if (!footprint.is_visible) return;

  // A cluster seen from nearby: its points seldom share a pixel.
  if (footprint.width > TILE - 2 || footprint.radius > ONE_PIXEL_RADIUS) {
    for (uint i = item; i < cluster.count; i += CLUSTER_GROUP) {
      if (is_hidden(&cluster, &paint, map, i)) continue;
      const uint fine = footprint.width < COARSE_ENOUGH ? MIDDLE : cluster.words[cluster.stride + i];
      const float4 point = place(&cluster, cluster.words[i], fine);
      const float radius = radius_in_pixels(&view, 1.0f, point.w);
      if (radius > ONE_PIXEL_RADIUS && has_depth(point)) {
        draw_disc(&view, target, point, radius, cloud_color(&cluster, &paint, map, i));
      } else if (is_on_screen(&view, point)) {
        const uint pixel = (int)point.y * view.size.x + (int)point.x;
        if (!may_show(target, pixel, as_uint(point.z))) continue;
        deposit(&view, target, pixel, as_uint(point.z), cloud_color(&cluster, &paint, map, i));
      }
    }
    return;
  }

  // In a distant cluster, hundreds of points fall on each pixel at the same moment, and would all pass the
  // early depth test. So the nearest point of each pixel is found in local memory first, and only those go to
  // the picture.
  for (uint slot = item; slot < TILE * TILE; slot += CLUSTER_GROUP) tile[slot] = UINT_MAX;
  uint words[PER_ITEM];
#pragma unroll
  for (uint run = 0; run < PER_ITEM / 4; ++run) {
    const uint quad = run * CLUSTER_GROUP + item;
    vstore4(4 * quad < cluster.count ? ((global const uint4*)cluster.words)[quad] : (uint4)0, run, words);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint slots[PER_ITEM];
  uint point_depths[PER_ITEM];
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) {
    point_depths[k] = 0;
    slots[k] = 0;
    if (4 * (k / 4 * CLUSTER_GROUP + item) >= cluster.count) continue;
    const float4 point = place(&cluster, words[k], MIDDLE);
    if (!is_on_screen(&view, point)) continue;
    if (is_hidden(&cluster, &paint, map, 4 * (k / 4 * CLUSTER_GROUP + item) + k % 4)) continue;
    point_depths[k] = as_uint(point.z);
    slots[k] = (uint)point.y % TILE * TILE + (uint)point.x % TILE;
    if (point_depths[k] < PEEK(tile + slots[k])) atomic_min(tile + slots[k], point_depths[k]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint winners = 0;
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) winners |= (point_depths[k] == tile[slots[k]] ? 1u : 0u) << k;
  while (winners != 0) {
    const uint k = 31 - clz(winners);
    winners ^= 1u << k;
    const uint i = 4 * (k / 4 * CLUSTER_GROUP + item) + k % 4;
    const float4 point = place(&cluster, cluster.words[i], MIDDLE);
    const uint pixel = (int)point.y * view.size.x + (int)point.x;
    if (!may_show(target, pixel, as_uint(point.z))) continue;
    deposit(&view, target, pixel, as_uint(point.z), cloud_color(&cluster, &paint, map, i));
  }
}
