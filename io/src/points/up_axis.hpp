#pragma once

// What a file of points says about which way is up.

#include <span>
#include <string>
#include <string_view>

#include "points/columns.hpp"

namespace tandem::io {

// Each sets `z_is_up` or `y_is_up` if its text tells, and neither is set yet. So call the surest first.

/// From the names of a table's columns, such as "elevation_m", "Y (height)" or "northing". They also
/// tell of degrees and depths.
void note_up_from_names(std::span<const std::string> names, const Columns& columns, PointSourceInfo& info);

/// From a comment or title, such as "Z-up" or "up axis: Y".
void note_up_from_remark(std::string_view remark, PointSourceInfo& info);

}  // namespace tandem::io
