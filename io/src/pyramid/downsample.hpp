#pragma once

#include <functional>

#include "pyramid/voxel_array.hpp"

namespace tandem::io {

/// Sees whole rows of slice `z`, from row `y`, as texels. Several threads call it at once. It may throw.
using RowVisitor = std::function<void(int y, int z, std::span<const std::byte> texels)>;

/// Writes to `coarse` the mean of each 2x2x2 voxels of `fine`, leaving out NaN, and shows `visit` each row of
/// `fine` on the way. Each thread holds about a megabyte.
void downsample(const VoxelArray& fine, const VoxelArray& coarse, const RowVisitor& visit);

}  // namespace tandem::io
