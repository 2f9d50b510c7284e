#pragma once

#include <bitset>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/io/detail/point_loader.hpp>

namespace tandem::engine {

/// Clusters in one managed buffer. Their points grow from its front, and their headers from its back.
struct CloudChunk {
  Buffer<std::uint32_t> words;
  std::size_t points_end = 0;
  std::size_t headers_begin = 0;
  std::size_t cluster_count = 0;
  /// In the cloud's ClusterSpace.
  PointBounds bounds;
};

/// What a PointCloud's handles share.
///
/// Chunks are written rather than given a Source. An evicted chunk then returns from host memory at the speed
/// of the link, whereas a Source would have to parse and sort the file's points again.
class CloudStore {
 public:
  explicit CloudStore(std::shared_ptr<const PointSource> source);

  const PointSurvey& survey() const { return survey_; }
  const std::vector<CloudChunk>& chunks() const { return chunks_; }
  std::uint64_t size() const { return size_; }
  bool is_loaded() const { return loader_ == nullptr; }
  float progress() const;
  /// The classes that the loaded points have.
  const std::bitset<256>& classes() const { return classes_; }
  /// The extent of the loaded points, in the source's coordinates, and of their intensities.
  const PointBounds& bounds() const { return bounds_; }
  const std::optional<ValueRange>& intensities() const { return intensities_; }

  /// Moves pieces from the loader into chunks for about this long.
  void load(Device& device, std::chrono::milliseconds duration);
  std::optional<PointRecord> nearest(glm::dvec3 position_in_file) const;

 private:
  void add_chunk(Device& device, std::size_t pending_words);
  /// Returns how many of `clusters`, whose points are in `words`, the last chunk had room for.
  std::size_t append(std::span<const PointCluster> clusters, std::span<const std::uint32_t> words);

  std::shared_ptr<const PointSource> source_;
  PointSurvey survey_;
  std::unique_ptr<PointLoader> loader_;
  ClusteredPoints piece_;
  std::vector<CloudChunk> chunks_;
  std::vector<PointBounds> piece_bounds_;
  std::uint64_t size_ = 0;
  std::bitset<256> classes_;
  PointBounds bounds_;
  std::optional<ValueRange> intensities_;
};

}  // namespace tandem::engine
