// Makes a coarse level of a PointCloud's chunk, from the chunk or from a finer level. It has the same
// clusters, with at most `most` of each one's points, which is a multiple of 4. The headers come first.

kernel void thin_clusters(global const uint* chunk, uint first_header, uint cluster_count, uint most,
                          global uint* level) {
  const uint cluster = (uint)get_global_id(0) / most;
  const uint k = (uint)get_global_id(0) % most;
  if (cluster >= cluster_count) return;
  uint8 header = vload8(cluster, chunk + first_header);
  const uint count = header.s7;
  const uint kept = min(count, most);
  const uint stride = (kept + 3) & ~3u;
  const uint first_word = 8 * cluster_count + 3 * most * cluster;
  if (k < stride) {
    const uint i = (2 * min(k, kept - 1) + 1) * count / (2 * kept);
    for (uint run = 0; run < 3; ++run)
      level[first_word + run * stride + k] = chunk[header.s3 + run * ((count + 3) & ~3u) + i];
  }
  header.s3 = first_word;
  header.s7 = kept;
  if (k == 0) vstore8(header, cluster, level);
}
