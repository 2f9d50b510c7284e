#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include <tandem/io/scalar_type.hpp>

namespace tandem::io {

/// An IEEE half-precision number, which C++20 lacks.
struct Half {
  std::uint16_t bits;

  operator float() const { return glm::unpackHalf1x16(bits); }
};

/// Reads the names that `to_string` gives, and C's ("uchar", "unsigned short", "int32_t", "double"), in any
/// letter case.
std::optional<ScalarType> parse_scalar_type(std::string_view name);

/// Calls `action` with a zero of the C++ type that `type` names.
template <class Action>
decltype(auto) with_scalar(ScalarType type, Action action) {
  switch (type) {
    case ScalarType::int8: return action(std::int8_t{});
    case ScalarType::uint8: return action(std::uint8_t{});
    case ScalarType::int16: return action(std::int16_t{});
    case ScalarType::uint16: return action(std::uint16_t{});
    case ScalarType::int32: return action(std::int32_t{});
    case ScalarType::uint32: return action(std::uint32_t{});
    case ScalarType::int64: return action(std::int64_t{});
    case ScalarType::uint64: return action(std::uint64_t{});
    case ScalarType::float16: return action(Half{});
    case ScalarType::float32: return action(float{});
    case ScalarType::float64: break;
  }
  return action(double{});
}

/// Returns the `T` at `bytes`, which need not be aligned.
template <class T>
T load(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
T load(const void* bytes, std::endian order) {
  auto copy = load<std::array<char, sizeof(T)>>(bytes);
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

double load_number(const void* bytes, ScalarType type, std::endian order);

/// Returns the number of `type` that `number` stands for, if there is one. `is_scaled` says that `number` was
/// found by undoing a slope, and so may be slightly off a whole number.
std::optional<double> nearest_stored(double number, ScalarType type, bool is_scaled);

/// Turns values of `type` that are in `order` into this machine's order, in place.
void to_native_order(std::span<std::byte> values, ScalarType type, std::endian order);

/// Sizes in headers cannot be trusted, so arithmetic on them saturates at this value, which no file reaches.
inline constexpr std::uint64_t impossible_size = std::numeric_limits<std::uint64_t>::max();

inline std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > impossible_size / b ? impossible_size : a * b;
}

inline std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b) {
  return a > impossible_size - b ? impossible_size : a + b;
}

template <class T>
constexpr T divide_up(T amount, T step) {
  return (amount + step - 1) / step;
}

}  // namespace tandem::io
