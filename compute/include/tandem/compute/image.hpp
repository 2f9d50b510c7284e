#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <tandem/compute/buffer.hpp>
#include <tandem/compute/image_layout.hpp>

namespace tandem {

/// A managed `image2d_t` or `image3d_t`. Its operations behave as those of UntypedBuffer do. On the host its
/// texels are packed, with x running fastest. An operation on a part of it brings it to the device first.
class UntypedImage : public ManagedMemory {
 public:
  /// An empty handle.
  UntypedImage() = default;

  /// Its size and format.
  const ImageLayout& layout() const;

  /// Copies `texels`, which must fill `box` exactly, into the image.
  void write(std::span<const std::byte> texels, const TexelBox& box) const;
  /// Copies `box` into `texels`, which must be of its size, and waits for it.
  void read(std::span<std::byte> texels, const TexelBox& box) const;
  /// Starts to read `box`, and returns without waiting for kernels.
  UntypedReadback read_async(const TexelBox& box) const;
  /// Sets each texel in `box` to `texel`.
  void fill(std::span<const std::byte> texel, const TexelBox& box) const;
  /// Copies `from_box` of another image of the same format to `box`, which has the same extent.
  void copy_from(const UntypedImage& from, const TexelBox& from_box, const TexelBox& box) const;

  /// A kernel argument for an image parameter.
  Arg as_arg() const { return managed_arg({}); }

 private:
  friend class Device;
  using ManagedMemory::ManagedMemory;
};

/// The format of an Image<T>: `uint8_t`, `uint16_t`, `int16_t`, `uint32_t` and `float` are one channel; four
/// bytes or four floats are RGBA; four `uint16_t` are the bits of RGBA half floats.
template <class T>
constexpr TexelFormat texel_format_of() {
  constexpr ValueType type = value_type_of<T>();
  constexpr bool one = type.bytes == type.scalar_bytes;
  constexpr bool floats = type.kind == ScalarKind::floating && type.scalar_bytes == 4;
  constexpr bool integers = type.kind == ScalarKind::unsigned_integer && type.scalar_bytes <= (one ? 4 : 2);
  constexpr bool is_signed = std::is_same_v<T, std::int16_t>;
  static_assert((one || type.bytes == 4U * type.scalar_bytes) && (floats || integers || is_signed),
                "T is no texel type");
  if (is_signed) return TexelFormat::r16i;
  if (floats) return one ? TexelFormat::r32f : TexelFormat::rgba32f;
  if (type.scalar_bytes == 1) return one ? TexelFormat::r8 : TexelFormat::rgba8;
  if (type.scalar_bytes == 2) return one ? TexelFormat::r16 : TexelFormat::rgba16f;
  return TexelFormat::r32ui;
}

/// A managed image whose texels are T on the host.
template <class T>
class Image : public ManagedMemory {
 public:
  /// The type of a texel on the host.
  using Element = T;

  /// An empty handle.
  Image() = default;
  /// A handle to the same image that treats its texels as T. Nothing checks that the format matches.
  explicit Image(const UntypedImage& texels) : ManagedMemory(texels), untyped_(texels) {}

  /// Its size in texels.
  const Extent& extent() const { return untyped_.layout().extent; }
  /// The same image, with its texels as bytes.
  const UntypedImage& untyped() const { return untyped_; }

  /// Copies `texels`, which must fill `box` exactly, into the image.
  void write(std::span<const T> texels, const TexelBox& box) const {
    untyped_.write(std::as_bytes(texels), box);
  }
  /// Replaces every texel.
  void write(std::span<const T> texels) const { write(texels, whole()); }

  /// Copies `box` into `texels`, which must be of its size, and waits for it.
  void read(std::span<T> texels, const TexelBox& box) const {
    untyped_.read(std::as_writable_bytes(texels), box);
  }
  /// Waits for all the texels, and returns them.
  std::vector<T> read() const {
    std::vector<T> texels(extent().count());
    read(texels, whole());
    return texels;
  }

  /// Starts to read `box`, and returns without waiting for kernels.
  Readback<T> read_async(const TexelBox& box) const { return Readback<T>(untyped_.read_async(box)); }
  /// Starts to read all the texels.
  Readback<T> read_async() const { return read_async(whole()); }

  /// Sets each texel in `box` to `texel`.
  void fill(const T& texel, const TexelBox& box) const {
    untyped_.fill(std::as_bytes(std::span(&texel, 1)), box);
  }
  /// Sets every texel to `texel`.
  void fill(const T& texel) const { fill(texel, whole()); }

  /// Copies `from_box` of another image to `box`, which has the same extent.
  void copy_from(const Image& from, const TexelBox& from_box, const TexelBox& box) const {
    untyped_.copy_from(from.untyped_, from_box, box);
  }
  /// Copies the whole of another image to the origin of this one.
  void copy_from(const Image& from) const { copy_from(from, from.whole(), from.whole()); }

  /// A kernel argument for an image parameter.
  Arg as_arg() const { return untyped_.as_arg(); }

 private:
  TexelBox whole() const { return {.extent = extent()}; }

  UntypedImage untyped_;
};

}  // namespace tandem
