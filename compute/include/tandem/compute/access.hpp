#pragma once

#include <tandem/core/bytes.hpp>

namespace tandem {

/// What one use does to a buffer's contents.
enum class Access {
  read,
  read_write,
  overwrite,  ///< Writes every byte and reads none, so the old contents need not be there.
};

/// `size` bytes from `offset`.
struct ByteRange {
  Bytes offset = 0;
  Bytes size = 0;

  Bytes end() const { return offset + size; }
  bool operator==(const ByteRange&) const = default;
};

}  // namespace tandem
