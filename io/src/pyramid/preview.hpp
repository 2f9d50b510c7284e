#pragma once

#include "pyramid/voxel_array.hpp"

namespace tandem::io {

/// The preview of the first `slices` slices of `voxels`, whose `level_coding` is `coding`. Its histogram also
/// spans `known`.
VolumePreview sample_preview(const VoxelArray& voxels, const TexelCoding& coding, int slices,
                             ValueBounds known);

}  // namespace tandem::io
