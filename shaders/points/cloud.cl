// Draws one chunk of a PointCloud, with a work-group for each cluster.

#include "cluster.cl"

#define PER_ITEM 8  // CLUSTER_GROUP * PER_ITEM points are the most that a cluster has.
#define TILE 16

// Up to this many pixels across, a cluster's coarse words place its points within a sixteenth of a pixel.
#define COARSE_ENOUGH 128.0f

kernel __attribute__((reqd_work_group_size(CLUSTER_GROUP, 1, 1))) void draw_clusters(
    RasterView view, global uint* colors, global uint* depths, CloudPaint paint, CloudCut cloud_cut,
    global const uint* chunk, uint first_header, global const uint* map) {
  local uint tile[TILE * TILE];
  const uint item = get_local_id(0);
  const Target target = {colors, depths};
  const Cluster cluster = load_cluster(&view, &paint, chunk, first_header + 8 * (uint)get_group_id(0));
  const Footprint footprint = footprint_of(&view, &cluster);
  const ClusterCut cut = cut_of(&cloud_cut, &cluster);
  if (!footprint.is_visible || cut.is_outside) return;

  // A cluster seen from nearby: its points seldom share a pixel.
  if (footprint.width > TILE - 2 || footprint.radius > ONE_PIXEL_RADIUS) {
    for (uint i = item; i < cluster.count; i += CLUSTER_GROUP) {
      if (is_hidden(&cluster, &paint, &cut, map, i)) continue;
      const uint fine = footprint.width < COARSE_ENOUGH ? MIDDLE : cluster.words[cluster.stride + i];
      const float4 point = place(&cluster, cluster.words[i], fine);
      const float radius = radius_in_pixels(&view, 1.0f, point.w);
      if (radius > ONE_PIXEL_RADIUS && has_depth(point)) {
        draw_disc(&view, target, point, radius, cloud_color(&cluster, &paint, map, i), ALL_ROWS);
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
    if (is_hidden(&cluster, &paint, &cut, map, 4 * (k / 4 * CLUSTER_GROUP + item) + k % 4)) continue;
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
