#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/io/detail/point_clusters.hpp>

namespace tandem::engine {

inline constexpr std::size_t cluster_header_words = sizeof(PointCluster) / sizeof(std::uint32_t);

/// A chunk's clusters with only some of their points, as thin.cl lays them out.
struct CoarseLevel {
  Buffer<std::uint32_t> words;
  /// The most points that it has of one cluster. It is 0 if the chunk has no such level.
  std::uint32_t most_points = 0;
};

/// Clusters in one managed buffer. Their points grow from its front, and their headers from its back.
struct CloudChunk {
  bool is_on_device() const { return words.place() == Place::device; }

  Buffer<std::uint32_t> words;
  std::size_t points_end = 0;
  std::size_t headers_begin = 0;
  std::size_t cluster_count = 0;
  /// In the cloud's ClusterSpace.
  PointBounds bounds;
  /// Whether no more clusters will be added.
  bool is_full = false;
  CoarseLevel coarse;
  /// Whether it is among those that should stay on the device.
  bool is_wanted = true;
};

/// Chunks that are filled one after the other.
///
/// They are written rather than given a Source. An evicted chunk then returns from host memory at the speed
/// of the link, whereas a Source would have to parse and sort the file's points again.
struct CloudChunks {
  /// Is called with each chunk that has become full, before the next one may evict it.
  using OnFull = std::function<void(CloudChunk&)>;

  /// Adds the clusters of a piece. Those in a chunk that is not full are drawn only after `write_headers`.
  void add(Device& device, const ClusteredPoints& piece, bool is_last, const OnFull& on_full);
  /// Every write waits for the device, so the headers of many pieces share one.
  void write_headers();

  std::string name;
  /// About how much the chunks will hold in the end.
  Bytes expected_bytes = 0;
  std::vector<CloudChunk> list;
  std::uint64_t point_count = 0;
  /// Those of the last chunk that `write_headers` has yet to write, as they will lie in it.
  std::vector<PointCluster> unwritten_headers;
};

}  // namespace tandem::engine
