#pragma once

#include <tandem/io/detail/stored_volume.hpp>
#include "volumes/tiff_file.hpp"

namespace tandem::io {

/// What the program that wrote a stack says of it on its first page.
struct TiffDescription {
  /// It has no axes if the page has no such description.
  Stack planes;
  /// How many slices follow the pixels of a lone page, as ImageJ writes stacks past 4 GiB, and tifffile can.
  std::uint64_t run_length = 1;
  /// Whether tifffile may have taken three or four slices for the colours of one picture.
  bool may_have_slices_as_samples = false;
  /// Whether a thumbnail that is not marked as one may follow each page.
  bool may_have_thumbnails = false;
  /// Whether tifffile has taken a last axis of channels for the width of the pages.
  bool has_channels_as_columns = false;
  /// Its place, units and calibration.
  VolumeInfo info;
};

TiffDescription describe_stack(const TiffPage& first);

/// Reads a count that is 1 unless `text` gives a greater one.
std::uint64_t count_or_one(std::string_view text);

/// The kind of axis that 'Z', 'C' or 'T' stands for.
std::optional<Stack::Kind> kind_of_axis(char letter);

}  // namespace tandem::io
