#pragma once

#include <cstddef>
#include <string_view>

namespace tandem {

/// How a file stores one number.
enum class ScalarType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64 };

/// In bytes.
std::size_t size_of(ScalarType type);

/// The enumerator's own name, such as "int16".
std::string_view to_string(ScalarType type);

}  // namespace tandem
