#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <tandem/core/bytes.hpp>

namespace tandem {

/// How a texel is stored. Kernels read the normalized forms as floats in [0, 1], and views show them so.
/// One-channel half floats and two-channel formats are left out: some drivers give wrong values for them
/// silently.
enum class TexelFormat {
  r8,       ///< One normalized 8-bit integer.
  r16,      ///< One normalized 16-bit integer.
  r32f,     ///< One float.
  r32ui,    ///< One unsigned 32-bit integer.
  rgba8,    ///< Four normalized 8-bit integers.
  rgba16f,  ///< Four half floats.
  rgba32f,  ///< Four floats.
  r16ui,    ///< One unsigned 16-bit integer, such as a detector's count.
  r16i,     ///< One signed 16-bit integer.
};

/// Every TexelFormat.
inline constexpr std::array all_texel_formats{TexelFormat::rgba8, TexelFormat::rgba16f, TexelFormat::rgba32f,
                                              TexelFormat::r32f,  TexelFormat::r32ui,   TexelFormat::r8,
                                              TexelFormat::r16,   TexelFormat::r16ui,   TexelFormat::r16i};

/// Whether kernels read it as integers, with `read_imageui` or `read_imagei`.
constexpr bool holds_integers(TexelFormat format) {
  return format == TexelFormat::r32ui || format == TexelFormat::r16ui || format == TexelFormat::r16i;
}

/// The size of one texel.
std::size_t texel_bytes(TexelFormat format);
/// The enumerator's name, such as "rgba8".
std::string_view to_string(TexelFormat format);

/// A size in texels. An image is 3D when its depth is more than 1.
struct Extent {
  std::size_t width = 1;   ///< Along x.
  std::size_t height = 1;  ///< Along y.
  std::size_t depth = 1;   ///< Along z.

  /// The number of texels.
  std::size_t count() const { return width * height * depth; }
  /// Compares the three sides.
  bool operator==(const Extent&) const = default;
};

/// A block of texels inside an image.
struct TexelBox {
  std::size_t x = 0;  ///< Its first column.
  std::size_t y = 0;  ///< Its first row.
  std::size_t z = 0;  ///< Its first slice.
  Extent extent;      ///< Its size.
};

/// The size and format of an image or texture.
struct ImageLayout {
  Extent extent;                            ///< Its size in texels.
  TexelFormat format = TexelFormat::rgba8;  ///< How a texel is stored.

  /// The size of all its texels, packed.
  Bytes bytes() const { return extent.count() * texel_bytes(format); }
  /// Compares the extent and the format.
  bool operator==(const ImageLayout&) const = default;
};

}  // namespace tandem
