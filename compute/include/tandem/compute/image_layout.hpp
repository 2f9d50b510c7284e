#pragma once

#include <cstddef>
#include <string_view>

#include <tandem/core/bytes.hpp>

namespace tandem {

/// How a texel is stored. Kernels read the 8- and 16-bit integer forms as floats in [0, 1]. One-channel
/// half floats and two-channel formats are left out: some drivers give wrong values for them silently.
enum class TexelFormat { r8, r16, r32f, r32ui, rgba8, rgba16f, rgba32f };

std::size_t texel_bytes(TexelFormat format);
std::string_view to_string(TexelFormat format);

/// A size in texels. An image is 3D when its depth is more than 1.
struct Extent {
  std::size_t width = 1;
  std::size_t height = 1;
  std::size_t depth = 1;

  std::size_t count() const { return width * height * depth; }
  bool operator==(const Extent&) const = default;
};

/// A block of texels inside an image.
struct TexelBox {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t z = 0;
  Extent extent;
};

struct ImageLayout {
  Extent extent;
  TexelFormat format = TexelFormat::rgba8;

  Bytes bytes() const { return extent.count() * texel_bytes(format); }
  bool operator==(const ImageLayout&) const = default;
};

}  // namespace tandem
