#pragma once

#include <tandem/io/detail/las_header.hpp>

namespace tandem::formats {

/// How the points of a LAZ file are divided into chunks, each of which is decoded from its start.
struct LazLayout {
  /// The points in each chunk, or 0 if that varies, as in COPC.
  std::uint64_t chunk_length = 0;
  /// Where the table of chunks follows the points, or 0 if there are no chunks.
  Bytes table = 0;
  /// Whether the last chunk may be an empty one, as some writers leave.
  bool may_end_empty = false;
  /// lazrs gives the coding of waveforms in point formats 4 and 5 the version 2, which LASzip knows only
  /// as 1. This is where that number lies, or 0.
  Bytes waveform_version = 0;
};

/// The nodes of a COPC file's octree, as ranges of its points, level by level from the root. It is empty for
/// any other file, and if the octree does not agree with the file.
std::vector<std::vector<PointRange>> read_copc_levels(const io::File& file, const io::LasHeader& header);

/// Checks what LASzip would take on trust: its own record, the table of chunks, and the count of points.
LazLayout read_laz_layout(const io::File& file, const io::LasHeader& header);

/// Throws unless the points end where the header's count says. `position` is where decoding stands after that
/// many.
void require_end_of_points(const io::File& file, const io::LasHeader& header, const LazLayout& layout,
                           Bytes position);

}  // namespace tandem::formats
