#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tandem {

/// What the components of a value are.
enum class ScalarKind : std::uint8_t {
  unchecked,         ///< Untyped bytes, which fit any parameter.
  structure,         ///< A struct, of which only the size is checked.
  signed_integer,    ///< Signed integers.
  unsigned_integer,  ///< Unsigned integers.
  floating,          ///< Floating-point numbers.
};

/// As much of a host type as is needed to check it against a kernel's parameter. A `float4`, for example, is
/// `{ScalarKind::floating, 4, 16}`.
struct ValueType {
  ScalarKind kind = ScalarKind::unchecked;  ///< What its components are.
  std::uint8_t scalar_bytes = 0;            ///< The size of one component, or 0 for a structure.
  std::uint32_t bytes = 1;                  ///< The size of the whole value.

  /// Compares every field.
  bool operator==(const ValueType&) const = default;
};

/// The ValueType of T. It finds the components of enums, arrays, `std::array`, GLM's vectors and matrices,
/// and OpenCL's vector types such as `cl_float4`.
template <class T>
constexpr ValueType value_type_of() {
  static_assert(std::is_trivially_copyable_v<T>, "only trivially copyable types can go to a device");
  static_assert(!std::is_pointer_v<T>, "a host pointer means nothing on a device; pass a buffer");
  ValueType type{.kind = ScalarKind::structure};
  if constexpr (std::is_same_v<T, std::byte>) {
    type = {};
  } else if constexpr (std::is_enum_v<T>) {
    type = value_type_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_floating_point_v<T>) {
    type = {.kind = ScalarKind::floating, .scalar_bytes = sizeof(T)};
  } else if constexpr (std::is_integral_v<T>) {
    type = {.kind = std::is_signed_v<T> ? ScalarKind::signed_integer : ScalarKind::unsigned_integer,
            .scalar_bytes = sizeof(T)};
  } else if constexpr (std::is_array_v<T>) {
    type = value_type_of<std::remove_extent_t<T>>();
  } else if constexpr (requires { typename T::value_type; }) {
    type = value_type_of<typename T::value_type>();
  } else if constexpr (std::is_union_v<T> && requires(T vector) { vector.s[0]; }) {
    type = value_type_of<decltype(T::s)>();
  }
  type.bytes = sizeof(T);
  return type;
}

}  // namespace tandem
