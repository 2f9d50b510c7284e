#pragma once

#include <cstddef>
#include <string_view>

namespace tandem {

/// How a file stores one number.
enum class ScalarType {
  int8,     ///< A signed integer of 8 bits.
  uint8,    ///< An unsigned integer of 8 bits.
  int16,    ///< A signed integer of 16 bits.
  uint16,   ///< An unsigned integer of 16 bits.
  int32,    ///< A signed integer of 32 bits.
  uint32,   ///< An unsigned integer of 32 bits.
  int64,    ///< A signed integer of 64 bits.
  uint64,   ///< An unsigned integer of 64 bits.
  float16,  ///< An IEEE floating-point number of 16 bits.
  float32,  ///< An IEEE floating-point number of 32 bits.
  float64,  ///< An IEEE floating-point number of 64 bits.
};

/// Returns the size of one such number, in bytes.
std::size_t size_of(ScalarType type);

/// Returns the enumerator's own name, such as "int16".
std::string_view to_string(ScalarType type);

}  // namespace tandem
