#include "views/points/cloud_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include <tandem/engine/point_cloud.hpp>

#include "gpu/extremes.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace engine {
namespace {

constexpr std::size_t header_words = sizeof(PointCluster) / sizeof(std::uint32_t);

}  // namespace

CloudStore::CloudStore(std::shared_ptr<const PointSource> source)
    : source_(std::move(source)),
      survey_(tandem::survey(*source_)),
      loader_(std::make_unique<PointLoader>(source_, survey_)) {}

float CloudStore::progress() const {
  if (is_loaded()) return 1.0f;
  return std::min(static_cast<float>(loader_->taken()) / static_cast<float>(source_->piece_count()), 0.999f);
}

void CloudStore::load(Device& device, std::chrono::milliseconds duration) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + duration;
  while (loader_ && Clock::now() < end &&
         loader_->take(piece_, std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()))) {
    for (std::span<const PointCluster> rest = piece_.clusters; !rest.empty();) {
      const std::size_t added = chunks_.empty() ? 0 : append(rest, piece_.words);
      rest = rest.subspan(added);
      if (!rest.empty())
        add_chunk(device, piece_.words.size() - rest.front().first_word + rest.size() * header_words);
    }
    size_ += piece_.summary.count;
    classes_ |= piece_.classes;
    piece_bounds_.push_back(piece_.summary.bounds);
    bounds_.include(piece_.summary.bounds);
    if (piece_.least_intensity <= piece_.greatest_intensity)
      intensities_ = united(intensities_, ValueRange{piece_.least_intensity, piece_.greatest_intensity});
    if (loader_->finished()) {
      loader_.reset();
      piece_ = {};
    }
  }
}

// Small chunks make good use of a tight budget, and large ones keep the launches from costing more than the
// drawing.
void CloudStore::add_chunk(Device& device, std::size_t pending_words) {
  const Bytes whole = survey_.estimated_count * 3 * sizeof(std::uint32_t);
  const Bytes most =
      std::min({whole / 24, 128 * mib, device.stats().budget / 16, device.info().max_allocation});
  std::size_t words = std::max(most, 32 * kib) / sizeof(std::uint32_t);
  if (loader_->finished()) words = std::min(words, pending_words + header_words);
  words -= words % header_words;
  chunks_.push_back({.words = device.buffer<std::uint32_t>(fmt::format("points[{}]", chunks_.size()), words),
                     .headers_begin = words});
}

std::size_t CloudStore::append(std::span<const PointCluster> clusters, std::span<const std::uint32_t> words) {
  CloudChunk& chunk = chunks_.back();
  const std::size_t old_end = chunk.points_end;
  std::vector<PointCluster> headers;
  for (PointCluster cluster : clusters) {
    if (chunk.points_end + cluster.word_count() + header_words > chunk.headers_begin) break;
    cluster.first_word = static_cast<std::uint32_t>(chunk.points_end);
    chunk.points_end += cluster.word_count();
    chunk.headers_begin -= header_words;
    chunk.bounds.include({cluster.corner, cluster.corner + cluster.step * 65536.0f});
    headers.push_back(cluster);
  }
  if (headers.empty()) return 0;
  chunk.words.write(words.subspan(clusters.front().first_word, chunk.points_end - old_end), old_end);
  chunk.words.untyped().write(std::as_bytes(std::span(headers)), chunk.headers_begin * sizeof(std::uint32_t));
  chunk.cluster_count += headers.size();
  return headers.size();
}

std::optional<PointRecord> CloudStore::nearest(glm::dvec3 position_in_file) const {
  const auto distance_to_piece = [&](std::size_t piece) {
    const PointBounds& box = piece_bounds_[piece];
    return glm::length(glm::max(glm::max(box.min - position_in_file, position_in_file - box.max), 0.0) *
                       survey_.stretch);
  };
  std::vector<std::size_t> pieces(piece_bounds_.size());
  std::iota(pieces.begin(), pieces.end(), std::size_t{0});
  std::ranges::sort(pieces, {}, distance_to_piece);

  std::optional<PointRecord> best;
  double best_distance = std::numeric_limits<double>::infinity();
  std::vector<PointRecord> points;
  for (const std::size_t piece : pieces) {
    if (distance_to_piece(piece) >= best_distance) break;
    source_->read_piece(piece, points);
    for (const PointRecord& point : points) {
      const double distance = glm::length((point.position - position_in_file) * survey_.stretch);
      if (distance < best_distance) {
        best_distance = distance;
        best = point;
      }
    }
  }
  return best;
}

CloudStore& Internals::store(const PointCloud& points) { return *points.store_; }

}  // namespace engine

PointCloud::PointCloud(std::shared_ptr<const PointSource> source) {
  if (!source)
    throw Error(ErrorCode::invalid_argument, "PointCloud",
                "a PointCloud needs a source, such as open_points gives.");
  store_ = std::make_shared<engine::CloudStore>(std::move(source));
}

const PointSurvey& PointCloud::survey() const { return store_->survey(); }
std::uint64_t PointCloud::size() const { return store_->size(); }
float PointCloud::progress() const { return store_->progress(); }

std::optional<PointRecord> PointCloud::nearest(glm::dvec3 position) const {
  return store_->nearest(survey().from_world(position));
}

}  // namespace tandem
