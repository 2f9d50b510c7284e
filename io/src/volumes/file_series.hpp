#pragma once

#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/stored_volume.hpp>

namespace tandem::io {

/// The files of a folder that make up one volume, and the axes along which their names put them.
struct FileSeries {
  /// In the order of `axes`.
  std::vector<std::filesystem::path> files;
  Stack axes;
  std::vector<std::string> channel_names;
  /// It is present if the names tell of several stage positions.
  std::optional<PartChoice> position;
  /// What was assumed.
  std::vector<std::string> notes;
};

/// Sorts files by names such as "cell_s1_t03_z12_ch01.tif". Those that no label tells apart are slices in
/// natural order. Throws if channels, time steps or positions differ in their number of files.
FileSeries sort_series(const std::filesystem::path& folder, std::vector<std::filesystem::path> files,
                       std::string_view part);

}  // namespace tandem::io
