#pragma once

#include <array>
#include <optional>
#include <string>

#include <tandem/io/volume_source.hpp>

namespace tandem::io {

/// The metres in a unit of length, such as "mm", "µm", "micron" or "nanometer". Returns nothing for any
/// other.
std::optional<double> metres_in(std::string_view unit);

/// Converts the spacing and the origin of `info`, which are in `units` along x, y and z, to the unit of x,
/// and names that unit. An axis without a unit is taken to share it. Where a unit cannot be converted, a note
/// says so.
void set_length_units(VolumeInfo& info, const std::array<std::string, 3>& units);

}  // namespace tandem::io
