#include "views/points/cloud_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include <tandem/io/detail/point_preview.hpp>

#include "gpu/extremes.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace engine {
namespace {

using LoadClock = std::chrono::steady_clock;

/// An error in the source is kept in `failure`, and ends the loading.
bool take_before(PointLoader& loader, ClusteredPoints& piece, LoadClock::time_point end,
                 std::exception_ptr& failure) {
  try {
    return !failure && !loader.finished() && LoadClock::now() < end &&
           loader.take(piece, std::chrono::ceil<std::chrono::milliseconds>(end - LoadClock::now()));
  } catch (const Error&) {
    failure = std::current_exception();
    return false;
  }
}

}  // namespace

CloudStore::CloudStore(std::shared_ptr<const PointSource> source, const CloudPlacement& placement)
    : source_(std::move(source)),
      survey_(tandem::survey(*source_, placement.latitude)),
      chunks_{.name = "points", .expected_bytes = survey_.estimated_count * 3 * sizeof(std::uint32_t)},
      preview_{.name = "preview of points", .expected_bytes = 12 * mib} {
  if (placement.metres && survey_.metres) survey_.unit = *placement.metres / *survey_.metres;
  if (std::shared_ptr<const PointSource> sample = io::preview_of(source_, survey_.estimated_count))
    preview_loader_ = std::make_unique<PointLoader>(std::move(sample), survey_);
  loader_ = std::make_unique<PointLoader>(source_, survey_);
}

std::vector<std::string> CloudStore::notes() const {
  std::vector<std::string> all = source_->notes();
  all.insert(all.end(), survey_.notes.begin(), survey_.notes.end());
  for (std::string& note : all) note = fmt::format("{}: {}", source_->info().name, note);
  return all;
}

void CloudStore::throw_any_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

float CloudStore::progress() const {
  if (is_loaded()) return 1.0f;
  return std::min(static_cast<float>(loader_->taken()) / static_cast<float>(source_->piece_count()), 0.999f);
}

bool CloudStore::load_preview(Device& device, std::chrono::milliseconds duration) {
  // On a disk that must seek, the whole preview would take longer than all the points.
  if (!preview_loader_ || spent_on_preview_ > std::chrono::seconds(2)) return false;
  const LoadClock::time_point start = LoadClock::now();
  while (take_before(*preview_loader_, piece_, start + duration, failure_))
    preview_.add(device, piece_, preview_loader_->finished(), {});
  preview_.write_headers();
  spent_on_preview_ += LoadClock::now() - start;
  if (preview_loader_->finished()) preview_loader_.reset();
  return true;
}

void CloudStore::load(Device& device, std::chrono::milliseconds duration,
                      const CloudChunks::OnFull& on_full) {
  const LoadClock::time_point end = LoadClock::now() + duration;
  while (loader_ && take_before(*loader_, piece_, end, failure_)) {
    chunks_.add(device, piece_, loader_->finished(), on_full);
    classes_ |= piece_.classes;
    piece_bounds_.push_back(piece_.summary.bounds);
    bounds_.include(piece_.summary.bounds);
    if (piece_.least_intensity <= piece_.greatest_intensity)
      intensities_ = united(intensities_, ValueRange{piece_.least_intensity, piece_.greatest_intensity});
    if (loader_->finished()) {
      loader_.reset();
      preview_loader_.reset();
      preview_ = {};
      piece_ = {};
    }
  }
  chunks_.write_headers();
}

std::optional<PointRecord> CloudStore::nearest(glm::dvec3 position_in_file, const PointFilter& filter) const {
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
      if (distance < best_distance && filter.keeps(point)) {
        best_distance = distance;
        best = point;
      }
    }
  }
  return best;
}

CloudStore& Internals::store(const PointCloud& points) { return *points.store_; }

}  // namespace engine

PointCloud::PointCloud(std::shared_ptr<const PointSource> source, const CloudPlacement& placement) {
  if (!source)
    throw Error(ErrorCode::invalid_argument, "PointCloud",
                "a PointCloud needs a source, such as open_points gives.");
  if (const double metres = placement.metres.value_or(1); !std::isnormal(metres) || metres < 0)
    throw Error(ErrorCode::invalid_argument, "PointCloud",
                "the unit of a PointCloud must be more than 0 metres.");
  if (const double latitude = placement.latitude.value_or(0); std::isnan(latitude) || std::abs(latitude) > 90)
    throw Error(ErrorCode::invalid_argument, "PointCloud", "the latitude of a PointCloud is from -90 to 90.");
  store_ = std::make_shared<engine::CloudStore>(std::move(source), placement);
}

const PointSurvey& PointCloud::survey() const { return store_->survey(); }
std::uint64_t PointCloud::size() const { return store_->size(); }
float PointCloud::progress() const { return store_->progress(); }
const PointBounds& PointCloud::bounds() const { return store_->bounds(); }
const std::bitset<256>& PointCloud::classes() const { return store_->classes(); }

std::optional<PointRecord> PointCloud::nearest(glm::dvec3 position, const PointFilter& filter) const {
  return store_->nearest(survey().from_world(position), filter);
}

}  // namespace tandem
