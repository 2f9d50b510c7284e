#pragma once

// Checking a view's arrays, and describing them to the kernels that include elements.cl.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tandem/engine/views.hpp>

#include "gpu/kernel_types.hpp"

namespace tandem::engine {

/// Whether a float may be too short for a number of this format.
inline bool is_wide(ScalarFormat format) {
  return format == FORMAT_F64 || format == FORMAT_U32 || format == FORMAT_I32;
}

/// The array must have passed one of the checks below. One that was not given counts as single floats.
ElementLayout layout_of(const Array& array);
/// The layout as an initializer in OpenCL C, for a kernel that is built for one layout.
std::string layout_literal(const ElementLayout& layout);

// Each throws `invalid_argument`, naming the array and the `field` of the view that holds it, as in
// "Mesh::normals".

/// Checks that an array was given, and that its elements have `fewest` to `most` components.
void check_elements(const Array& array, std::string_view field, unsigned fewest, unsigned most);
/// Checks the same of an optional array, and that it has at least `needed` elements.
void check_companion(const Array& array, std::string_view field, unsigned fewest, unsigned most,
                     std::size_t needed);
/// Checks all but the values, which need not be given.
void check_mapping(const ColorBy& mapped, std::string_view field);
void check_paint(const Paint& paint, std::string_view field, std::size_t needed);
/// Checks that a radius, a width or the like is finite and not negative.
void check_size(double size, std::string_view field);
/// Checks that an opacity or the like lies between 0 and 1.
void check_share(double share, std::string_view field);
void check_finite(glm::dvec3 numbers, std::string_view field);
/// Returns how many indices there are, counting each component.
std::size_t check_indices(const Array& indices, std::string_view field);
/// Returns the most elements that `count` can stand for, in arrays that hold `capacity`.
std::size_t check_count(const Count& count, std::size_t capacity, const Array& array, std::string_view field);

/// The count on the device as a `global const uint*` for `counted_length`; null for one on the host.
Arg device_count_arg(const Count& count);

}  // namespace tandem::engine
