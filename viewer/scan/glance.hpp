#pragma once

#include <tandem/io/volume_source.hpp>

/// What a look at some slices of a volume shows.
struct Glance {
  /// Whether every voxel has the same value. A volume of more than 64 MiB is never found to.
  bool is_constant = false;
  /// Whether it has whole numbers in large flat regions, as a segmentation has.
  bool looks_like_labels = false;
};

/// Reads only until it has seen enough, which for most volumes is a slice or two.
Glance glance_at(const tandem::VolumeSource& source, tandem::VolumeSelection selection);
