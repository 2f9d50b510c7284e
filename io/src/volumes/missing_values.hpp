#pragma once

#include <tandem/io/volume_file.hpp>

namespace tandem::io {

/// Adds to `info.missing` the stored number that stands for `value`, which may have been rounded in print.
/// False if there is none.
bool declare_missing(double value, VolumeInfo& info);

}  // namespace tandem::io
