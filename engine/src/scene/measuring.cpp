#include "scene/measuring.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/ext/vector_int2_sized.hpp>
#include <glm/geometric.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "gpu/elements.hpp"
#include "gpu/image_texels.hpp"

namespace tandem::engine {
namespace {

constexpr std::string_view measuring_kernels = "arrays/measure.cl";
constexpr std::size_t measuring_group = 64;
constexpr double no_measurement = std::numeric_limits<double>::quiet_NaN();

double from_bits(Double bits) { return std::bit_cast<double>(bits); }

template <class T>
std::span<const T> results_in(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

UntypedBuffer new_results(Toolkit& toolkit, Bytes bytes, std::byte filling) {
  UntypedBuffer results = toolkit.device().untyped_buffer("measurement", bytes);
  results.fill({&filling, 1}, {0, bytes});
  return results;
}

UntypedReadback read_results(const UntypedBuffer& results) {
  return results.read_async({0, results.bytes()});
}

void require_of_measurement(bool holds, const Array& array, std::string_view rule) {
  if (!holds)
    throw make_error(ErrorCode::invalid_argument, array.name(), "cannot measure '{}': {}.", array.name(),
                     rule);
}

/// Cells in a buffer, with their size filled in.
struct MeasuredCells {
  MeasuredCells(Toolkit& toolkit, const CellArray& cells) : size(cells.size) {
    if (const std::optional<ImageLayout>& image = storage_of(cells.values).image) {
      require_of_measurement(image->extent.depth == 1, cells.values, "it is a 3D image. Copy it to a buffer");
      size = {image->extent.width, image->extent.height};
    }
    values = texels_as_buffer(toolkit, cells.values, [&]<class Texel>(Texel, std::size_t count) {
      return toolkit.device().buffer<Texel>("measured texels", count);
    });
    check_elements(values, "CellArray::values", 1, 4);
    if (size == glm::i64vec2(0)) size = {values.size(), 1};
    require_of_measurement(size.x >= 0 && size.y >= 0, values, "its size must not be negative");
    check_companion(values, "CellArray::values", 1, 4, static_cast<std::size_t>(size.x * size.y));
  }

  Array values;
  glm::i64vec2 size;
};

/// The launches that visit each cell of a region once, chunk by chunk.
class RegionWalk {
 public:
  RegionWalk(Toolkit& toolkit, const CellArray& given, const std::optional<Bounds>& region)
      : toolkit_(toolkit), cells_(toolkit, given) {
    glm::i64vec2 low(0);
    glm::i64vec2 high = cells_.size;
    if (region) {
      check_finite(region->min + region->max, "a region");
      const auto first_beyond = [&](glm::dvec2 edge) {
        return glm::i64vec2(glm::clamp(glm::ceil(edge - 0.5), glm::dvec2(0), glm::dvec2(cells_.size)));
      };
      low = first_beyond(glm::min(region->min, region->max));
      high = first_beyond(glm::max(region->min, region->max));
    }
    const glm::i64vec2 size = high - low;
    if (size.x == 0 || size.y == 0) return;
    const auto cells_before = [&](std::size_t index) {
      const glm::i64vec2 at = glm::i64vec2(index % cells_.size.x, index / cells_.size.x) - low;
      return std::clamp(at.y * size.x + std::clamp<std::int64_t>(at.x, 0, size.x), {}, size.x * size.y);
    };
    // About this many work items fill a GPU, and their partial results are still quick to read.
    constexpr std::int64_t all_items = 8192;
    for (const ArrayPart& part : storage_of(cells_.values).parts) {
      const std::int64_t begin = cells_before(part.first);
      const std::int64_t end = cells_before(part.first + part.size);
      if (begin == end) continue;
      const auto share = static_cast<std::size_t>(
          std::min((end - begin) / 16, (end - begin) * all_items / (size.x * size.y)));
      // Within one row, which may be wider than a CellWalk can say, the widths play no part.
      const auto narrowed = [](std::int64_t width) {
        return static_cast<uint>(std::min<std::int64_t>(width, ~0U));
      };
      const std::int64_t skipped = size.y == 1 ? begin : 0;
      launches_.push_back({part.data,
                           {static_cast<ulong>(begin - skipped), static_cast<ulong>(end - skipped),
                            static_cast<ulong>(low.y * cells_.size.x + low.x + skipped) - part.first,
                            narrowed(size.x), narrowed(cells_.size.x)},
                           items_,
                           (share / measuring_group + 1) * measuring_group});
      items_ += launches_.back().items;
    }
  }

  const Array& values() const { return cells_.values; }
  std::size_t items() const { return items_; }

  /// Puts the extremes of the cells at the start of `results`.
  void find_span(const UntypedBuffer& results) const {
    const UntypedBuffer spans =
        toolkit_.device().untyped_buffer("measured spans", std::max<Bytes>(items_, 1) * sizeof(ValueSpan));
    run("span_cells", [&](std::size_t first_item) { return std::vector<Arg>{first_item, spans}; });
    toolkit_.kernel(measuring_kernels, "join_spans")
        .run(Range(measuring_group).in_groups_of(measuring_group), spans, items_, results);
  }

  /// `last_arguments` follow those that say which cells to visit.
  void run(std::string_view kernel,
           const std::function<std::vector<Arg>(std::size_t first_item)>& last_arguments) const {
    for (const Launch& launch : launches_) {
      std::vector<Arg> arguments = last_arguments(launch.first_item);
      arguments.insert(arguments.begin(), {launch.data, layout_of(cells_.values), launch.walk});
      toolkit_.kernel(measuring_kernels, kernel)
          .launch(Range(launch.items).in_groups_of(measuring_group), arguments);
    }
  }

 private:
  struct Launch {
    Arg data;
    CellWalk walk;
    std::size_t first_item = 0;
    std::size_t items = 0;
  };

  Toolkit& toolkit_;
  MeasuredCells cells_;
  std::vector<Launch> launches_;
  std::size_t items_ = 0;
};

// This joins the work items' moments one by one, as Chan, Golub and LeVeque do. They are in the kernels'
// unit, so that the squares of the largest doubles stay finite.
Statistics decode_statistics(std::span<const std::byte> bytes) {
  const ValueSpan span = results_in<ValueSpan>(bytes).front();
  Statistics all{.min = from_bits(span.min), .max = from_bits(span.max)};
  double mean = 0.0;
  double squares = 0.0;
  int exponent = 0;
  for (const Moments& item : results_in<Moments>(bytes.subspan(sizeof span))) {
    all.missing += item.missing;
    if (item.count == 0) continue;
    exponent = item.moment_exponent;
    const double own_mean = double{item.sum} / item.count;
    const double step =
        std::ldexp(from_bits(item.pivot), -exponent) - std::ldexp(all.min, -exponent) + own_mean - mean;
    const auto before = static_cast<double>(all.count);
    all.count += item.count;
    const double weight = item.count / static_cast<double>(all.count);
    mean += step * weight;
    squares += std::max(item.squares - item.sum * own_mean, 0.0) + step * step * before * weight;
  }
  if (all.count == 0) return {0, all.missing, no_measurement, no_measurement, no_measurement, no_measurement};
  all.mean = std::ldexp(std::ldexp(all.min, -exponent) + mean, exponent);
  all.deviation = std::ldexp(std::sqrt(squares / static_cast<double>(all.count)), exponent);
  return all;
}

PlotPoints decode_counts(std::span<const std::byte> bytes, bool has_whole_bins) {
  const ValueSpan span = results_in<ValueSpan>(bytes).front();
  const double low = from_bits(span.min);
  const double high = from_bits(span.max);
  const std::span<const std::uint64_t> counts = results_in<std::uint64_t>(bytes.subspan(sizeof span));
  const auto bins = static_cast<double>(counts.size());
  const double width = std::floor((high - low) / bins) + 1.0;
  PlotPoints points;
  for (std::size_t bin = 0; bin < counts.size() && low <= high; ++bin) {
    const auto place = static_cast<double>(bin);
    if (bin != 0 && (has_whole_bins ? low + place * width > high : low == high)) break;
    points.emplace_back(has_whole_bins ? low + place * width + (width - 1.0) / 2.0
                                       : std::lerp(low, high, (place + 0.5) / bins),
                        static_cast<double>(counts[bin]));
  }
  return points;
}

double blend_corners(const CellSquare& square) {
  // A corner that has no share must not spread its NaN.
  const auto blend = [](double a, double b, float share) {
    return share == 0.0f || a == b ? a : a + (b - a) * share;
  };
  const auto row = [&](std::size_t first) {
    return blend(from_bits(square.corners[first]), from_bits(square.corners[first + 1]), square.share[0]);
  };
  return blend(row(0), row(2), square.share[1]);
}

}  // namespace

Pending<Statistics> start_measuring(Toolkit& toolkit, const CellArray& cells,
                                    const std::optional<Bounds>& region) {
  const RegionWalk walk(toolkit, cells, region);
  const UntypedBuffer results = new_results(toolkit, sizeof(ValueSpan) + walk.items() * sizeof(Moments), {});
  walk.find_span(results);
  walk.run("sum_cells", [&](std::size_t first_item) { return std::vector<Arg>{first_item, results}; });
  return {read_results(results), decode_statistics};
}

Pending<PlotPoints> start_measuring(Toolkit& toolkit, const ValueCounts& counts) {
  const std::optional<ValueRange>& range = counts.range;
  require_of_measurement(counts.bins >= 1 && counts.bins <= 4096, counts.cells.values,
                         "a histogram has 1 to 4,096 bins");
  require_of_measurement(
      !range || (std::isfinite(range->min) && std::isfinite(range->max) && range->min < range->max),
      counts.cells.values, "the range of a histogram must be finite, and rise");
  const RegionWalk walk(toolkit, counts.cells, counts.region);
  const UntypedBuffer results =
      new_results(toolkit, sizeof(ValueSpan) + counts.bins * sizeof(std::uint64_t), {});
  if (range) {
    results.fill(std::as_bytes(std::span(&*range, 1)), {0, sizeof(ValueSpan)});
  } else {
    walk.find_span(results);
  }
  const bool has_whole_bins = !range && storage_of(walk.values()).element.kind != ScalarKind::floating &&
                              layout_of(walk.values()).components == 1;
  walk.run("count_cells",
           [&](std::size_t) { return std::vector<Arg>{counts.bins, has_whole_bins ? 1 : 0, results}; });
  return {read_results(results),
          [has_whole_bins](auto bytes) { return decode_counts(bytes, has_whole_bins); }};
}

Pending<PlotPoints> start_measuring(Toolkit& toolkit, const Profile& profile) {
  const MeasuredCells cells(toolkit, profile.cells);
  const double length = glm::distance(profile.from, profile.to);
  require_of_measurement(std::isfinite(length), cells.values, "the ends of a profile must be finite");
  const auto samples = static_cast<std::size_t>(std::min(std::ceil(length) + 1.0, 65536.0));
  // All ones are a NaN.
  const UntypedBuffer results = new_results(toolkit, samples * sizeof(CellSquare), ~std::byte{});
  for (const ArrayPart& part : storage_of(cells.values).parts) {
    toolkit.kernel(measuring_kernels, "find_squares")
        .run(Range(samples).padded_to_groups_of(measuring_group), part.data, layout_of(cells.values),
             part.first, part.size, glm::ivec2(cells.size), glm::vec4(profile.from, profile.to), samples,
             results);
  }
  const double spacing = length / static_cast<double>(std::max<std::size_t>(samples - 1, 1));
  return {read_results(results), [spacing](std::span<const std::byte> bytes) {
            PlotPoints points;
            for (const CellSquare& square : results_in<CellSquare>(bytes))
              points.emplace_back(spacing * static_cast<double>(points.size()), blend_corners(square));
            return points;
          }};
}

Pending<PlotPoints> start_measuring(Toolkit& toolkit, const Curve& curve, std::optional<ValueRange> shown) {
  constexpr std::size_t most_runs = 4096;
  check_elements(curve.y, "Curve::y", 1, 4);
  check_companion(curve.x, "Curve::x", 1, 1, curve.y.size());
  require_of_measurement(curve.x_step > 0.0 && std::isfinite(curve.x_start + curve.x_step), curve.y,
                         "x_start and x_step must be finite, and x_step positive");
  std::size_t begin = 0;
  std::size_t end = curve.y.size();
  if (shown && !curve.x) {
    // One element more at each end lets the line run out of the plot.
    const auto index_at = [&](double x, double beyond) {
      return static_cast<std::size_t>(
          std::clamp((x - curve.x_start) / curve.x_step + beyond, 0.0, static_cast<double>(end)));
    };
    begin = index_at(std::min(shown->min, shown->max), 0.0);
    end = index_at(std::max(shown->min, shown->max), 2.0);
  }
  const std::size_t per_run =
      curve.x ? 1 : std::max<std::size_t>((end - begin + most_runs - 1) / most_runs, 1);
  const std::size_t count = (end - begin + per_run - 1) / per_run;
  const UntypedBuffer results =
      new_results(toolkit, (curve.x ? 2 : 1) * count * sizeof(CurveRun), ~std::byte{});
  for (const auto& [array, first_run] : {std::pair(curve.y, std::size_t{0}), std::pair(curve.x, count)}) {
    for (const ArrayPart& part : storage_of(array).parts) {
      const std::size_t part_end = std::min(part.first + part.size, end);
      if (std::max(part.first, begin) >= part_end) continue;
      const std::size_t skipped = (std::max(part.first, begin) - begin) / per_run;
      const std::size_t runs = (part_end - begin - 1) / per_run + 1 - skipped;
      toolkit.kernel(measuring_kernels, "find_runs")
          .run(Range(runs).padded_to_groups_of(measuring_group), part.data, layout_of(array), part.first,
               part_end, begin + skipped * per_run, per_run, first_run + skipped, results);
    }
  }
  const auto decode = [=, start = curve.x_start, step = curve.x_step](std::span<const std::byte> bytes) {
    const std::span<const CurveRun> runs = results_in<CurveRun>(bytes);
    PlotPoints points;
    points.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto last = static_cast<double>(std::min(begin + (i + 1) * per_run, end) - 1);
      PlotPoint& point =
          points.emplace_back(runs.size() > count ? from_bits(runs[count + i].last) : start + step * last,
                              runs[i].is_finite != 0 ? from_bits(runs[i].last) : no_measurement);
      if (runs[i].least != ~ulong{0}) {
        point.add(from_ordered_double(runs[i].least));
        point.add(from_ordered_double(~runs[i].not_greatest));
      }
      point.add(from_bits(runs[i].last));
    }
    return points;
  };
  return {read_results(results), decode};
}

}  // namespace tandem::engine
