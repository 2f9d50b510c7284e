#include <cmath>
#include <nlohmann/json.hpp>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/histogram.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "sources/packed_voxels.hpp"

namespace tandem {
namespace {

struct Tally {
  ValueBounds bounds;
  long double sum = 0;
  std::uint64_t count = 0;

  void add(const Tally& other) {
    bounds.include(other.bounds);
    sum += other.sum;
    count += other.count;
  }
};

// Sums exactly, in a loop that compilers turn into vector instructions.
template <class T>
Tally tally_small_integers(std::span<const std::byte> bytes) {
  const std::size_t count = bytes.size() / sizeof(T);
  T min = std::numeric_limits<T>::max();
  T max = std::numeric_limits<T>::min();
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const T value = io::load<T>(&bytes[i * sizeof(T)]);
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
  }
  return {{static_cast<double>(min), static_cast<double>(max)}, static_cast<long double>(sum), count};
}

template <class T>
Tally tally_values(std::span<const std::byte> bytes, std::span<const double> missing) {
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 4) {
    if (missing.empty()) return tally_small_integers<T>(bytes);
  }
  Tally tally;
  std::conditional_t<sizeof(T) == 8, long double, double> sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
    const auto value = static_cast<double>(io::load<T>(&bytes[at]));
    if (!std::isfinite(value) || std::ranges::find(missing, value) != missing.end()) continue;
    tally.bounds.include({value, value});
    sum += value;
    ++tally.count;
  }
  tally.sum = sum;
  return tally;
}

}  // namespace

VolumeSummary summarize(const VolumeSource& source, VolumeSelection selection) {
  const VolumeInfo& info = source.info();
  const io::VoxelRuns runs(info.size, size_of(info.type), 256 * kib);
  const std::size_t runs_in_part = info.is_sequential ? runs.count() : 64;
  std::vector<Tally> parts(io::divide_up(runs.count(), runs_in_part));
  run_in_parallel(parts.size(), [&](std::size_t part) {
    std::vector<std::byte> block;
    const std::size_t end = std::min((part + 1) * runs_in_part, runs.count());
    for (std::size_t run = part * runs_in_part; run < end; ++run) {
      StopScope::throw_if_stopped();
      block.resize(voxel_count(runs[run].size()) * size_of(info.type));
      source.read({runs[run], selection}, block);
      parts[part].add(
          io::with_scalar(info.type, [&]<class T>(T) { return tally_values<T>(block, info.missing); }));
    }
  });
  Tally whole;
  for (const Tally& part : parts) whole.add(part);

  const auto scaled = [&](double value) {
    return whole.count > 0 ? value * info.slope + info.intercept : std::numeric_limits<double>::quiet_NaN();
  };
  return VolumeSummary{
      .min = scaled(info.slope > 0 ? whole.bounds.min : whole.bounds.max),
      .max = scaled(info.slope > 0 ? whole.bounds.max : whole.bounds.min),
      .mean = scaled(static_cast<double>(whole.sum / static_cast<long double>(whole.count)))};
}

std::string to_json(const VolumeInfo& info, const VolumeSummary& summary) {
  return nlohmann::ordered_json{{"size", {info.size.x, info.size.y, info.size.z}},
                                {"type", to_string(info.type)},
                                {"spacing", {info.spacing.x, info.spacing.y, info.spacing.z}},
                                {"min", summary.min},
                                {"max", summary.max},
                                {"mean", summary.mean}}
      .dump();
}

}  // namespace tandem
