#include <tandem/io/points.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <nlohmann/json.hpp>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem {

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

PointSummary summarize(const PointSource& source) {
  return summarize(source, [] { return false; }).value_or(PointSummary{});
}

std::optional<PointSummary> summarize(const PointSource& source, const std::function<bool()>& should_stop) {
  // Short reads stay in the processor's cache, and the many reads of one task reuse the same memory.
  const std::uint64_t read_length = io::divide_up<std::uint64_t>(source.info().piece_length, 32);
  const std::uint64_t task_length = read_length * 256;
  PointSummary whole;
  std::mutex mutex;
  run_in_parallel(io::divide_up(source.info().length, task_length), [&](std::size_t task) {
    if (should_stop()) return;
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
  if (should_stop()) return std::nullopt;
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
