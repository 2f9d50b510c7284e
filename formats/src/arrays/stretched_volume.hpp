#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <tandem/io/detail/format_table.hpp>

namespace tandem::formats {

/// For each of some evenly spaced planes along an axis, the stored layer that is nearest to it.
using LayerMap = std::vector<int>;

/// Planes from the first of two or more coordinates to the last, as close as the closest two, so that each
/// layer has one. Returns nothing unless the coordinates only rise or only fall, and take at most `most`
/// planes.
std::optional<LayerMap> even_layers(std::span<const double> coordinates, double most);

/// `stored` with each layer repeated as the maps say. An empty map leaves its axis as it is. No value is
/// blended, so labels and missing voxels stay what they are.
io::SharedVolume stretched_volume(io::SharedVolume stored, std::array<LayerMap, 3> maps);

}  // namespace tandem::formats
