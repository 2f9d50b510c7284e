#pragma once

// The header that LAS shares with its compressed form, LAZ.

#include <tandem/io/detail/binary_points.hpp>

namespace tandem::io {

struct LasHeader {
  Bytes size;
  Bytes points_offset;
  unsigned format;  ///< From 0 to 10, without the bits that mark compression.
  Bytes record_length;
  std::uint64_t count;
  glm::dvec3 scale;
  glm::dvec3 shift;
  std::uint32_t record_count;  ///< Of the variable-length records that follow the header.
  Bytes waveforms_offset = 0;
  Bytes extended_records_offset = 0;
  std::uint32_t extended_record_count = 0;
};

/// The points of one LAS or LAZ file, as uncompressed records. It is valid during the call that is given it.
struct LasRecords {
  const File& file;
  const LasHeader& header;
  /// Fills `records` with whole records, from the one of index `first` on. Several threads may call it at
  /// once.
  std::function<void(std::uint64_t first, std::span<std::byte> records)> read;
};

/// Makes every check that does not depend on how much room the points take. The count may be zero.
LasHeader read_las_header(const File& file);

/// Where each role lies in an uncompressed record.
std::vector<BinaryField> las_fields(const LasHeader& header);

/// The name, the count and the roles, and the units that the file's coordinate system gives each axis.
PointSourceInfo las_info(const File& file, const LasHeader& header);

}  // namespace tandem::io
