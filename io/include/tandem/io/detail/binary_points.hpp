#pragma once

#include <bit>

#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/scalar_type.hpp>

namespace tandem::io {

/// One number of each point in a binary file.
struct BinaryField {
  Role role;
  ScalarType type;
  Bytes offset;  ///< From the layout's start to the first point's value.
  std::endian order = std::endian::little;
  /// A coordinate is `number * scale + shift`.
  double scale = 1;
  double shift = 0;
  /// The bits of a class that are not flags.
  std::uint8_t mask = 0xFF;
};

/// Fields that repeat at a fixed stride, side by side in records or each in an array of its own.
struct BinaryLayout {
  Bytes start = 0;
  Bytes stride = 0;
  std::vector<BinaryField> fields;
};

/// Fills in the fields of `points` from records that lie side by side in `records`, which it may change.
void decode_records(std::span<const BinaryField> fields, std::span<std::byte> records, Bytes stride,
                    std::span<PointRecord> points);

/// The caller has checked that `file` holds `info.length` points.
std::shared_ptr<const PointSource> open_binary_points(File file, BinaryLayout layout, PointSourceInfo info);

}  // namespace tandem::io
