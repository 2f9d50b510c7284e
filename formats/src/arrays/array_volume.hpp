#pragma once

#include <bit>

#include <tandem/io/detail/format_table.hpp>

#include "common/stored_array.hpp"

namespace tandem::formats {

/// What an axis of an array means to a volume. The first three are also indices of a vector.
enum class AxisRole { x, y, z, channel, time };

/// How arrays make up a volume.
struct ArrayVolumeLayout {
  /// The full size, and then any coarser copies. All have the same axes, channels and time steps.
  std::vector<SharedArray> levels;
  /// x, y and z come at most once. Of several axes of channels or of time, the last counts fastest.
  std::vector<AxisRole> roles;
  std::endian order = std::endian::little;
  /// Stored numbers beyond these are missing.
  double least_valid = -std::numeric_limits<double>::infinity();
  double greatest_valid = std::numeric_limits<double>::infinity();
};

/// Sets the size, the channels, the times and the coarse levels of `info`. Throws if they are past the
/// limits.
void set_extents(VolumeInfo& info, const ArrayVolumeLayout& layout);

/// The source for those arrays, whose `info` has been through `set_extents`.
io::SharedVolume open_array_volume(VolumeInfo info, VolumeIdentity identity, ArrayVolumeLayout layout);

}  // namespace tandem::formats
