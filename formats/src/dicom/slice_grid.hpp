#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace tandem::formats {

/// A plane of a volume, which lies `weight` of the way from one slice to the next.
struct GridPlane {
  std::size_t slice = 0;
  double weight = 0;
};

/// Evenly spaced planes from the first of `positions` to the last. The positions rise, and there is at least
/// one. If they are even but for gaps, each has a plane of its own. Otherwise the planes are as close as the
/// closest two. Returns nothing if that would take many times more planes than there are slices.
std::optional<std::vector<GridPlane>> even_planes(std::span<const double> positions);

}  // namespace tandem::formats
