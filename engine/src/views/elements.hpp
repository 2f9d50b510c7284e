#pragma once

// Checking a view's arrays, and describing them to the kernels that include array.cl.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tandem/engine/views.hpp>

namespace tandem::engine {

enum class ScalarFormat : std::uint32_t { f32, f64, u8, u16, u32, i8, i16, i32 };

/// Whether a float may be too short for a number of this format.
inline bool is_wide(ScalarFormat format) {
  return format == ScalarFormat::f64 || format == ScalarFormat::u32 || format == ScalarFormat::i32;
}

struct ElementLayout {
  std::uint32_t stride = 0;
  std::uint32_t offset = 0;
  ScalarFormat format = ScalarFormat::f32;
  std::uint32_t components = 1;
};

/// Of an array that has passed one of the checks below; any layout for one that was not given.
ElementLayout layout_of(const Array& array);
/// As an initializer in OpenCL C, for a kernel that is built for one layout.
std::string layout_literal(const ElementLayout& layout);

// Each throws `invalid_argument`, naming the array and the `field` of the view that holds it, as in
// "Mesh::normals".

/// For an array that was given and holds numbers with `fewest` to `most` components.
void check_elements(const Array& array, std::string_view field, unsigned fewest, unsigned most);
/// The same for an optional array that must have at least `needed` elements.
void check_companion(const Array& array, std::string_view field, unsigned fewest, unsigned most,
                     std::size_t needed);
void check_range(const ColorBy& mapped, std::string_view field);
void check_paint(const Paint& paint, std::string_view field, std::size_t needed);
/// For a radius, a width or the like.
void check_size(double size, std::string_view field);
void check_finite(glm::dvec3 numbers, std::string_view field);
/// Returns how many indices there are, counting each component.
std::size_t check_indices(const Array& indices, std::string_view field);
/// Returns the most that `count` can come to with `capacity` elements.
std::size_t check_count(const Count& count, std::size_t capacity, const Array& array, std::string_view field);

/// The count on the device as a `global const uint*` for `counted_length`; null for one on the host.
Arg device_count_arg(const Count& count);

}  // namespace tandem::engine
