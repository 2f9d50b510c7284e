// Draws some of the points of each cluster of a PointCloud, large enough to stand for the rest.

#include "cluster.cl"

// The side of a square that is as large as a surface through the cluster's box.
float surface_side(const Cluster* cluster) {
  const float3 sides = cluster->step * 65535.0f;
  const float longest = fmax(sides.x, fmax(sides.y, sides.z));
  const float middle = fmax(fmin(sides.x, sides.y), fmin(fmax(sides.x, sides.y), sides.z));
  return sqrt(longest * fmax(middle, longest / cluster->count));
}

kernel void draw_sample(RasterView view, global uint* colors, global uint* depths, CloudPaint paint,
                        CloudCut cloud_cut, global const uint* chunk, uint first_header,
                        global const uint* map, CloudSample sample) {
  const uint index = (uint)get_global_id(0) / sample.lanes;
  if (index >= sample.cluster_count) return;
  const Target target = {colors, depths};
  const Cluster cluster = load_cluster(&view, &paint, chunk, first_header + 8 * index);
  RasterView grown = view;
  grown.least_radius = grown.most_radius = fmax(view.most_radius, sample.most_radius);
  const Footprint footprint = footprint_of(&grown, &cluster);
  const ClusterCut cut = cut_of(&cloud_cut, &cluster);
  if (!footprint.is_visible || cut.is_outside) return;

  // Four points for each pixel are enough. The points lie along a Morton curve, so every few make an even
  // sample.
  const uint count = (uint)fmin((float)cluster.count, 4.0f * footprint.width * footprint.width + 4.0f);
  const bool is_whole = count == cluster.count && count < sample.most_points;
  const float side = is_whole ? 0.0f : fmin(surface_side(&cluster), sample.most_side);
  const float spacing = fmax(side * rsqrt((float)count), sample.spacing) * sample.pixels_per_unit;
  for (uint k = (uint)get_global_id(0) % sample.lanes; k < count; k += sample.lanes) {
    const uint i = k * cluster.count / count;
    if (is_hidden(&cluster, &paint, &cut, map, i)) continue;
    float4 point = place(&cluster, cluster.words[i], cluster.words[cluster.stride + i]);
    if (!has_depth(point)) continue;
    const float own = radius_in_pixels(&view, 1.0f, point.w);
    const float radius = fmax(own, fmin(spacing * point.w, sample.most_radius));
    point.z += sample.setback * (radius - own) * view.depth_per_pixel * point.w;
    if (has_depth(point))
      draw_disc(&view, target, point, fmax(radius, ONE_PIXEL_RADIUS), cloud_color(&cluster, &paint, map, i),
                ALL_ROWS);
  }
}
