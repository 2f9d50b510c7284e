#include "dicom/slice_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tandem::formats {
namespace {

// Files round their positions, some to a tenth of a millimetre. So within this share of a step, a slice is on
// a plane.
constexpr double plane_tolerance = 0.125;

bool lies_on_planes(std::span<const double> positions, double step) {
  double previous = -1;
  return std::ranges::all_of(positions, [&](double position) {
    const double steps = (position - positions[0]) / step;
    const bool is_new = std::round(steps) > previous;
    previous = std::round(steps);
    return is_new && std::abs(steps - previous) <= plane_tolerance;
  });
}

double count_steps(std::span<const double> positions) {
  std::vector<double> gaps(positions.size());
  std::adjacent_difference(positions.begin(), positions.end(), gaps.begin());
  gaps.erase(gaps.begin());
  std::ranges::sort(gaps);
  // The mean of the short gaps is free of the rounding that the shortest has.
  const auto short_end = std::ranges::upper_bound(gaps, gaps[0] * (1 + 3 * plane_tolerance));
  const double usual =
      std::accumulate(gaps.begin(), short_end, 0.0) / static_cast<double>(short_end - gaps.begin());
  double steps = 0;
  for (const double gap : gaps) steps += std::round(gap / usual);
  const double length = positions.back() - positions[0];
  return lies_on_planes(positions, length / steps) ? steps : std::ceil(length / gaps[0]);
}

}  // namespace

std::optional<std::vector<GridPlane>> even_planes(std::span<const double> positions) {
  if (positions.size() == 1) return std::vector<GridPlane>(1);
  const double steps = count_steps(positions);
  if (steps > 16 * static_cast<double>(positions.size()) + 256) return std::nullopt;
  const double step = (positions.back() - positions[0]) / steps;
  std::vector<GridPlane> planes(static_cast<std::size_t>(steps) + 1);
  std::size_t slice = 0;
  for (std::size_t z = 0; z < planes.size(); ++z) {
    const double at = positions[0] + step * static_cast<double>(z);
    while (slice + 1 < positions.size() && positions[slice + 1] <= at + plane_tolerance * step) ++slice;
    const bool is_on_slice = at - positions[slice] <= plane_tolerance * step;
    planes[z] = {slice,
                 is_on_slice ? 0 : (at - positions[slice]) / (positions[slice + 1] - positions[slice])};
  }
  return planes;
}

}  // namespace tandem::formats
