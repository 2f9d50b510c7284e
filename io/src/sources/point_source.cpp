#include <tandem/io/points.hpp>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <mutex>
#include <nlohmann/json.hpp>
#include <random>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/point_preview.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem {

bool PointFilter::keeps(const PointRecord& point) const {
  if (hidden_classes[point.classification]) return false;
  if (box && glm::any(glm::lessThan(point.position, box->min) || glm::greaterThan(point.position, box->max)))
    return false;
  if (!slab) return true;
  const double across = glm::dot(slab->normal, point.position);
  return across >= slab->from && across <= slab->to;
}

struct PointSource::Notes {
  std::mutex mutex;
  std::vector<std::string> sentences;
};

PointSource::PointSource(PointSourceInfo info, const PointSource& other)
    : info_(std::move(info)), notes_(other.notes_) {}

PointSource::PointSource(PointSourceInfo info) : info_(std::move(info)), notes_(std::make_shared<Notes>()) {
  for (std::string& note : info_.notes) note = io::printable(note);
  notes_->sentences = info_.notes;
  if (info_.piece_length == 0) {
    throw make_error(ErrorCode::invalid_argument, info_.name,
                     "'{}' has a piece_length of 0. Give it at least 1.", info_.name);
  }
}

std::vector<std::string> PointSource::notes() const {
  const std::scoped_lock lock(notes_->mutex);
  return notes_->sentences;
}

void PointSource::add_note(std::string_view note) const {
  const std::scoped_lock lock(notes_->mutex);
  if (std::ranges::count(notes_->sentences, note) == 0) notes_->sentences.emplace_back(note);
}

void PointSource::read(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const {
  points.clear();
  end = std::min(end, info_.length);
  if (begin < end) append(begin, end, points);
  const std::size_t left_out = std::erase_if(points, [](const PointRecord& point) {
    // Nearer to the largest double, the distance between two points would overflow.
    constexpr double farthest = 1e300;
    const double distance =
        std::abs(point.position.x) + std::abs(point.position.y) + std::abs(point.position.z);
    return std::isnan(distance) || distance > farthest;
  });
  if (left_out > 0) add_note("Points whose position is missing or not finite are left out.");
}

void PointSource::read_piece(std::uint64_t piece, std::vector<PointRecord>& points) const {
  read(piece * info_.piece_length, (piece + 1) * info_.piece_length, points);
}

std::vector<PointRange> PointSource::spread_ranges(std::uint64_t count, std::uint64_t length) const {
  length = std::max<std::uint64_t>(length, 1);
  const std::uint64_t places = info_.length / length;
  count = std::min(count, places);
  // Scan lines repeat, so each range lies at a random place within its share of the source.
  std::minstd_rand random;
  std::vector<PointRange> ranges;
  ranges.reserve(count);
  for (const std::uint64_t share : io::spread_order(count)) {
    const std::uint64_t first = share * (places / count) + std::min(share, places % count);
    const std::uint64_t begin = (first + random() % (places / count)) * length;
    ranges.push_back({begin, begin + length});
  }
  return ranges;
}

PointSummary summarize(const PointSource& source) {
  // Short reads stay in the processor's cache, and the many reads of one task reuse the same memory.
  const std::uint64_t read_length = io::divide_up<std::uint64_t>(source.info().piece_length, 32);
  const std::uint64_t task_length = read_length * 256;
  PointSummary whole;
  std::mutex mutex;
  run_in_parallel(io::divide_up(source.info().length, task_length), [&](std::size_t task) {
    PointSummary part;
    std::vector<PointRecord> points;
    for (std::uint64_t at = task * task_length; at < (task + 1) * task_length; at += read_length) {
      source.read(at, at + read_length, points);
      part.count += points.size();
      PointBounds bounds;  // Unlike those of `part`, these stay in registers.
      for (const PointRecord& point : points) bounds.include(point.position);
      part.bounds.include(bounds);
    }
    const std::scoped_lock lock(mutex);
    whole.count += part.count;
    whole.bounds.include(part.bounds);
  });
  if (whole.count == 0) throw io::no_points_error(source.info().name);
  return whole;
}

std::string to_json(const PointSummary& summary) {
  const auto& [min, max] = summary.bounds;
  return nlohmann::ordered_json{
      {"count", summary.count}, {"min", {min.x, min.y, min.z}}, {"max", {max.x, max.y, max.z}}}
      .dump();
}

}  // namespace tandem
