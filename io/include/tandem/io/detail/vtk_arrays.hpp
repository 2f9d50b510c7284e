#pragma once

// What VTK's legacy and XML formats share.

#include <tandem/io/detail/storage.hpp>

namespace tandem::io {

/// A regular grid of points.
struct VtkGrid {
  std::array<std::int64_t, 3> points{};
  glm::dvec3 origin{};
  glm::dvec3 spacing{1};
  glm::dmat3 directions{1};

  /// Takes the directions from nine numbers, row by row.
  void set_direction_rows(std::span<const double> rows);
  /// Describes an array that has a value at each point, or else in each cell between the points.
  VolumeInfo info_of(const std::filesystem::path& path, bool of_cells) const;
};

}  // namespace tandem::io
