#pragma once

// A 2D image is copied to a buffer before it is drawn, picked or measured, so that those need only one code
// path.

#include <string_view>

#include <tandem/engine/view.hpp>

#include "gpu/toolkit.hpp"
#include "util/internals.hpp"

namespace tandem::engine {

inline bool has_four_channels(TexelFormat format) {
  return format == TexelFormat::rgba8 || format == TexelFormat::rgba16f || format == TexelFormat::rgba32f;
}

/// Returns `array` itself unless it is an image, which must be 2D. `make_buffer(example, count)` gives the
/// memory for the copy, whose elements have the type of `example`.
template <class MakeBuffer>
Array texels_as_buffer(Toolkit& toolkit, const Array& array, const MakeBuffer& make_buffer) {
  const ArrayStorage& storage = storage_of(array);
  if (!storage.image) return array;
  const auto [extent, format] = *storage.image;
  const auto copy = [&, size = extent](auto example, std::string_view kernel) {
    const auto texels = make_buffer(example, size.count());
    toolkit.kernel("fields/images.cl", kernel)
        .run(Range(size.width, size.height).padded_to_groups_of(8, 8), storage.parts.front().data,
             overwrite(texels));
    return Array(texels);
  };
  if (format == TexelFormat::r16i) return copy(std::int32_t{}, "gather_int");
  if (holds_integers(format)) return copy(std::uint32_t{}, "gather_uint");
  return has_four_channels(format) ? copy(glm::vec4(), "gather_float4") : copy(0.0f, "gather_float");
}

/// The same, with a shared buffer that a view keeps under `name`.
inline Array texels_as_buffer(const ViewContext& context, const Array& array, const std::string& name) {
  return texels_as_buffer(context.toolkit, array, [&]<class Texel>(Texel, std::size_t count) {
    return context.memory.shared_buffer<Texel>(context.bridge, name, count);
  });
}

}  // namespace tandem::engine
