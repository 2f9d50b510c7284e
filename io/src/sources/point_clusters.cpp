#include <tandem/io/detail/point_clusters.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include <tandem/io/detail/world_unit.hpp>

namespace tandem {
namespace {

constexpr int bits_per_axis = 10;
constexpr std::uint32_t cells_per_axis = 1U << bits_per_axis;
// Fewer points than this are not worth a cluster's header, however far apart they lie.
constexpr std::size_t least_points_to_split = 32;

// A table for Morton codes. It holds each number with two zero bits inserted after each of its bits.
constexpr auto spread_bits = [] {
  std::array<std::uint32_t, cells_per_axis> table{};
  for (std::uint32_t value = 0; value < cells_per_axis; ++value) {
    for (int bit = 0; bit < bits_per_axis; ++bit) table[value] |= (value >> bit & 1U) << (3 * bit);
  }
  return table;
}();

// A stable radix sort by cell, in three passes. It overwrites `from` on the way.
void sort_by_cell(std::span<std::uint64_t> from, std::span<std::uint64_t> to) {
  const auto digit = [](std::uint64_t entry, int pass) {
    return entry >> (32 + pass * bits_per_axis) & (cells_per_axis - 1);
  };
  std::array<std::array<std::uint32_t, cells_per_axis>, 3> starts{};
  for (const std::uint64_t entry : from) {
    for (int pass = 0; pass < 3; ++pass) ++starts[pass][digit(entry, pass)];
  }
  for (int pass = 0; pass < 3; ++pass) {
    std::exclusive_scan(starts[pass].begin(), starts[pass].end(), starts[pass].begin(), 0U);
    for (const std::uint64_t entry : from) to[starts[pass][digit(entry, pass)]++] = entry;
    std::swap(from, to);
  }
}

// Returns in how many low bits the cells of sorted entries differ. Three more bits mean a box that is twice
// as wide.
int differing_bits(std::span<const std::uint64_t> entries) {
  return static_cast<int>(std::bit_width((entries.front() ^ entries.back()) >> 32));
}

// Rounds to a whole number in [0, largest]. NaN gives 0.
std::uint32_t quantize(float value, float largest) {
  return static_cast<std::int32_t>(std::min(std::max(0.0F, value + 0.5F), largest));
}

}  // namespace

ClusterSpace::ClusterSpace(const PointSurvey& survey) : origin(survey.to_world(survey.origin)) {
  const glm::dvec3 extent = glm::abs(survey.to_world(survey.bounds.max - survey.bounds.min));
  unit = unit_beyond(1e9, std::max({extent.x, extent.y, extent.z}));
}

IntensityCoding::IntensityCoding(const PointSurvey& survey)
    : small_(survey.small_intensity),
      low_(place_of(survey.low_intensity)),
      high_(place_of(survey.high_intensity)) {}

std::uint16_t IntensityCoding::code_beyond_range(float share) {
  const float within = std::clamp(share, 0.0F, 1.0F);
  const float beyond = share - within;
  const float tail = std::copysign(256 * std::log2(1 + 128 * std::abs(beyond)), beyond);
  return static_cast<std::uint16_t>(std::max(quantize(8192 + 49152 * within + tail, 65535), 1U));
}

void PointClusterer::cluster(std::span<const PointRecord> points, ClusteredPoints& result) {
  result.clusters.clear();
  result.words.clear();
  result.classes.reset();
  result.summary = {.count = points.size()};
  result.least_intensity = std::numeric_limits<double>::infinity();
  result.greatest_intensity = -result.least_intensity;
  if (points.empty()) return;
  points_ = points;
  result_ = &result;
  entries_.resize(points.size());
  scratch_.resize(points.size());
  std::iota(entries_.begin(), entries_.end(), Entry{0});
  sort_and_divide(entries_);
}

PointBounds PointClusterer::bounds_of(std::span<const Entry> entries) const {
  PointBounds bounds;
  for (const Entry entry : entries) bounds.include(points_[static_cast<std::uint32_t>(entry)].position);
  return bounds;
}

void PointClusterer::sort_and_divide(std::span<Entry> entries) {
  const PointBounds bounds = bounds_of(entries);
  const glm::dvec3 lengths = glm::abs(survey_.stretch);
  const glm::dvec3 size = (bounds.max - bounds.min) * lengths;
  const double cells_per_unit = (cells_per_axis - 0.5) / std::max({size.x, size.y, size.z});
  if (!std::isnormal(cells_per_unit)) {  // The points coincide, so any order will do.
    for (std::size_t first = 0; first < entries.size(); first += PointCluster::most_points) {
      emit(entries.subspan(first, std::min<std::size_t>(PointCluster::most_points, entries.size() - first)));
    }
    return;
  }
  const glm::dvec3 cells_per_step = lengths * cells_per_unit;
  const std::span<Entry> unsorted = std::span(scratch_).first(entries.size());
  std::ranges::transform(entries, unsorted.begin(), [&](Entry entry) {
    const auto index = static_cast<std::uint32_t>(entry);
    const glm::ivec3 cell((points_[index].position - bounds.min) * cells_per_step);
    return Entry{spread_bits[cell.x] | spread_bits[cell.y] << 1 | spread_bits[cell.z] << 2} << 32 | index;
  });
  sort_by_cell(unsorted, entries);
  divide(entries);
}

// Splits sorted entries into clusters. It cuts only at the boundaries of octree nodes, so that no cluster
// spans a jump of the Morton curve.
void PointClusterer::divide(std::span<Entry> entries) {
  if (entries.size() < least_points_to_split) return emit(entries);
  const int bits = differing_bits(entries);
  if (bits == 0) return sort_and_divide(entries);  // They share one cell, so sort them on a finer grid.

  const Entry deciding_bit = Entry{1} << (31 + bits);
  const auto cut =
      std::ranges::partition_point(entries, [=](Entry entry) { return (entry & deciding_bit) == 0; });
  const std::span<Entry> lower(entries.begin(), cut);
  const std::span<Entry> upper(cut, entries.end());
  // An outlier would enlarge the box of all the other points, and so cost them precision.
  constexpr int eight_times_narrower = 9;
  const bool far_apart =
      differing_bits(lower.size() > upper.size() ? lower : upper) + eight_times_narrower <= bits;
  if (entries.size() <= PointCluster::most_points && !far_apart) return emit(entries);
  divide(lower);
  divide(upper);
}

void PointClusterer::emit(std::span<const Entry> entries) {
  constexpr float largest = 65535;
  const PointBounds bounds = bounds_of(entries);
  result_->summary.bounds.include(bounds);
  const glm::dvec3 step = (bounds.max - bounds.min) / double{largest};
  // If z is a depth, the corner that is least in world coordinates has the greatest z in the file.
  const glm::dvec3 start(bounds.min.x, bounds.min.y, survey_.stretch.z < 0 ? bounds.max.z : bounds.min.z);
  const PointCluster cluster{.corner = survey_.to_world(start - survey_.origin) / space_.unit,
                             .first_word = static_cast<std::uint32_t>(result_->words.size()),
                             .step = glm::abs(survey_.to_world(step)) / space_.unit,
                             .count = static_cast<std::uint32_t>(entries.size())};
  result_->clusters.push_back(cluster);
  result_->words.resize(result_->words.size() + cluster.word_count());

  const glm::dvec3 steps_per_unit =
      glm::sign(survey_.stretch) / glm::max(step, std::numeric_limits<double>::min());
  const float color_scale = 255 / survey_.full_color;
  const std::size_t stride = cluster.stride();
  std::uint32_t* const words = &result_->words[cluster.first_word];
  double least_intensity = result_->least_intensity;
  double greatest_intensity = result_->greatest_intensity;
  for (std::size_t i = 0; i < stride; ++i) {
    const PointRecord& point = points_[static_cast<std::uint32_t>(entries[std::min(i, entries.size() - 1)])];
    const glm::uvec3 at(glm::ivec3((point.position - start) * steps_per_unit + 0.5));
    const glm::vec3 color = point.color * color_scale;
    const std::uint32_t intensity = intensities_.code_of(point.intensity);
    least_intensity = std::min(least_intensity, point.intensity);
    greatest_intensity = std::max(greatest_intensity, point.intensity);
    words[i] = at.x >> 5 | (at.y >> 5) << 11 | (at.z >> 6) << 22;
    words[stride + i] = (at.x & 31) | (at.y & 31) << 5 | (at.z & 63) << 10 | intensity << 16;
    words[2 * stride + i] = quantize(color.r, 255) | quantize(color.g, 255) << 8 |
                            quantize(color.b, 255) << 16 | std::uint32_t{point.classification} << 24;
    if (!result_->classes[point.classification]) result_->classes[point.classification] = true;
  }
  result_->least_intensity = least_intensity;
  result_->greatest_intensity = greatest_intensity;
}

}  // namespace tandem
