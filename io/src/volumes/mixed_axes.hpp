#pragma once

#include <array>

#include <tandem/io/detail/storage.hpp>

namespace tandem::io {

/// The axes of channels and time that come before x, before y, before z and after z, each with the fastest
/// first.
using OtherAxes = std::array<Stack, 4>;

/// Does as `locate_voxels` for a file whose other axes may lie anywhere among those of space. It sets the
/// channels and the frames of `storage`.
SharedVolume locate_mixed_axes(VolumeInfo info, Storage storage, const OtherAxes& others);

}  // namespace tandem::io
