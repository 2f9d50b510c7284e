#pragma once

#include <tandem/core/bytes.hpp>

namespace tandem {

/// What one use does to a buffer's contents.
enum class Access {
  read,        ///< Only reads them.
  read_write,  ///< May read and change any of them.
  overwrite,   ///< Writes every byte and reads none, so the old contents need not be there.
};

/// `size` bytes from `offset`.
struct ByteRange {
  /// The first byte.
  Bytes offset = 0;
  /// The number of bytes.
  Bytes size = 0;

  /// The offset just past the last byte.
  Bytes end() const { return offset + size; }
  /// Compares the offset and the size.
  bool operator==(const ByteRange&) const = default;
};

}  // namespace tandem
