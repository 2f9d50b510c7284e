#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tandem {

/// How a file stores one number.
enum class ScalarType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64 };

std::size_t size_of(ScalarType type);

/// The enumerator's own name, such as "int16".
std::string_view to_string(ScalarType type);

/// Reads those names and C's ("uchar", "unsigned short", "int32_t", "double"), in any letter case.
std::optional<ScalarType> parse_scalar_type(std::string_view name);

}  // namespace tandem
