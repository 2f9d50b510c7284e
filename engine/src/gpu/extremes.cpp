#include "gpu/extremes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "gpu/elements.hpp"
#include "gpu/toolkit.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

constexpr std::uint32_t no_extreme = ~0U;

}  // namespace

double from_ordered_double(std::uint64_t bits) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  return std::bit_cast<double>((bits & sign) != 0 ? bits & ~sign : ~bits);
}

float from_ordered_bits(std::uint32_t bits) {
  return std::bit_cast<float>((bits & 0x80000000U) != 0 ? bits & 0x7FFFFFFFU : ~bits);
}

std::optional<ValueRange> united(const std::optional<ValueRange>& a, const std::optional<ValueRange>& b) {
  if (!a || !b) return a ? a : b;
  return ValueRange{std::min(a->min, b->min), std::max(a->max, b->max)};
}

void ExtremesSearch::start(Toolkit& toolkit, const Array& array, const Count& count, Of subject) {
  constexpr std::size_t group = 64;
  constexpr std::size_t per_item = 64;
  const std::vector<ArrayPart>& parts = storage_of(array).parts;
  if (const std::size_t needed = std::max<std::size_t>(parts.size(), 1); !chunks_ || chunks_.size() < needed)
    chunks_ = toolkit.device().buffer<ChunkExtremes>("view extremes", needed);
  chunks_.untyped().fill(std::as_bytes(std::span(&no_extreme, 1)), {0, chunks_.bytes()});

  const ElementLayout layout = layout_of(array);
  is_wide_ = subject != Of::opacities && is_wide(layout.format);
  const Kernel find = toolkit.kernel("arrays/extremes.cl", is_wide_ ? "find_wide_extremes" : "find_extremes");
  const std::size_t end = Internals::host_count(count).value_or(array.size());
  for (std::size_t chunk = 0; chunk < parts.size() && parts[chunk].first < end; ++chunk) {
    const ArrayPart& part = parts[chunk];
    const std::size_t length = std::min(part.size, end - part.first);
    const auto run = [&](auto... pass) {
      find.run(Range((length + per_item - 1) / per_item).padded_to_groups_of(group), part.data, layout,
               length, part.first, device_count_arg(count), static_cast<int>(subject), chunk,
               chunks_.untyped(), pass...);
    };
    if (is_wide_) {
      for (const int pass : {0, 1}) run(pass);
    } else {
      run();
    }
  }
  pending_ = chunks_.read_async();
}

Extremes ExtremesSearch::finish() {
  const Readback<ChunkExtremes> found = std::exchange(pending_, {});
  std::array<std::uint64_t, 6> least{};
  least.fill(~std::uint64_t{0});
  bool has_lowest = false;
  bool has_highest = false;
  for (const ChunkExtremes& chunk : found.get()) {
    for (std::size_t k = 0; k < least.size(); ++k)
      least[k] = std::min(least[k], std::uint64_t{chunk.high[k]} << 32 | chunk.low[k]);
    has_lowest = has_lowest || chunk.lacks_infinity[0] == 0;
    has_highest = has_highest || chunk.lacks_infinity[1] == 0;
  }

  const auto number = [&](std::uint64_t bits) {
    return is_wide_ ? from_ordered_double(bits) : from_ordered_bits(static_cast<std::uint32_t>(bits >> 32));
  };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Extremes extremes;
  ValueRange x{infinity, -infinity};
  if (least[0] >> 32 != no_extreme) {
    extremes.finite = {{number(least[0]), number(least[1]), number(least[2])},
                       {number(~least[3]), number(~least[4]), number(~least[5])}};
    x = {extremes.finite->min.x, extremes.finite->max.x};
  }
  if (has_lowest) x.min = -infinity;
  if (has_highest) x.max = infinity;
  if (extremes.finite || has_lowest || has_highest) extremes.x = x;
  return extremes;
}

}  // namespace tandem::engine
