#pragma once

#include <tandem/io/points.hpp>

namespace tandem {

/// What `export_points` writes, and how it tells of its progress.
struct PointExportOptions {
  /// The points to write.
  PointFilter filter;
  /// Is told from time to time what share of the source has been read.
  std::function<void(float)> on_progress;
};

/// Writes points to a file that appears whole or not at all, and returns their number. A StopScope stops it.
/// Its memory does not grow with the source. The name's extension chooses the format:
///
/// - `.ply` is binary, with positions and intensities as doubles, colours of 8 bits, and classes.
/// - `.las` needs points that come from LAS or LAZ. Each record is copied byte for byte, and so are the
///   coordinate system and the other records around the points.
///
/// Throws `usage` for another extension, if the filter keeps no point, or if `path` is an input or a file of
/// another kind.
std::uint64_t export_points(const PointSource& source, const std::filesystem::path& path,
                            const PointExportOptions& options = {});

}  // namespace tandem
