#pragma once

#include <tandem/io/detail/stored_volume.hpp>
#include "volumes/tiff_file.hpp"

namespace tandem::io {

/// What ImageJ or tifffile says of a stack in the description of its first page.
struct TiffDescription {
  /// It has no axes if the page has no such description.
  Stack planes;
  /// How many slices follow the pixels of a lone page, as ImageJ writes stacks past 4 GiB, and tifffile can.
  std::uint64_t run_length = 1;
  /// Whether tifffile may have taken three or four slices for the colours of one picture.
  bool may_have_slices_as_samples = false;
  /// Its place, units and calibration.
  VolumeInfo info;
};

TiffDescription describe_stack(const TiffPage& first);

/// Reads a count that is 1 unless `text` gives a greater one.
std::uint64_t count_or_one(std::string_view text);

/// The kind of axis that 'Z', 'C' or 'T' stands for.
std::optional<Stack::Kind> kind_of_axis(char letter);

}  // namespace tandem::io
