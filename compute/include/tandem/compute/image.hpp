#pragma once

#include <span>
#include <vector>

#include <tandem/compute/buffer.hpp>
#include <tandem/compute/image_layout.hpp>

namespace tandem {

/// A managed `image2d_t` or `image3d_t`, with UntypedBuffer's contracts. On the host its texels are packed,
/// x fastest. Operations on a part of it bring it to the device first.
class UntypedImage : public ManagedMemory {
 public:
  UntypedImage() = default;

  const ImageLayout& layout() const;

  void write(std::span<const std::byte> texels, const TexelBox& box) const;
  void read(std::span<std::byte> texels, const TexelBox& box) const;
  UntypedReadback read_async(const TexelBox& box) const;
  void fill(std::span<const std::byte> texel, const TexelBox& box) const;
  /// Copies `from_box` of another image of the same format to `box`, which has the same extent.
  void copy_from(const UntypedImage& from, const TexelBox& from_box, const TexelBox& box) const;

  Arg as_arg() const { return managed_arg({}); }

 private:
  friend class Device;
  using ManagedMemory::ManagedMemory;
};

/// The format of an Image<T>: `uint8_t`, `uint16_t`, `uint32_t` and `float` are one channel; four bytes or
/// four floats are RGBA; four `uint16_t` are the bits of RGBA half floats.
template <class T>
constexpr TexelFormat texel_format_of() {
  constexpr ValueType type = value_type_of<T>();
  constexpr bool one = type.bytes == type.scalar_bytes;
  constexpr bool floats = type.kind == ScalarKind::floating && type.scalar_bytes == 4;
  constexpr bool integers = type.kind == ScalarKind::unsigned_integer && type.scalar_bytes <= (one ? 4 : 2);
  static_assert((one || type.bytes == 4U * type.scalar_bytes) && (floats || integers), "T is no texel type");
  if (floats) return one ? TexelFormat::r32f : TexelFormat::rgba32f;
  if (type.scalar_bytes == 1) return one ? TexelFormat::r8 : TexelFormat::rgba8;
  if (type.scalar_bytes == 2) return one ? TexelFormat::r16 : TexelFormat::rgba16f;
  return TexelFormat::r32ui;
}

/// A managed image whose texels are T on the host.
template <class T>
class Image : public ManagedMemory {
 public:
  using Element = T;

  Image() = default;
  /// The same image, whose format must be `T`'s. That is not checked.
  explicit Image(const UntypedImage& texels) : ManagedMemory(texels), untyped_(texels) {}

  const Extent& extent() const { return untyped_.layout().extent; }
  const UntypedImage& untyped() const { return untyped_; }

  void write(std::span<const T> texels, const TexelBox& box) const {
    untyped_.write(std::as_bytes(texels), box);
  }
  void write(std::span<const T> texels) const { write(texels, whole()); }

  void read(std::span<T> texels, const TexelBox& box) const {
    untyped_.read(std::as_writable_bytes(texels), box);
  }
  std::vector<T> read() const {
    std::vector<T> texels(extent().count());
    read(texels, whole());
    return texels;
  }

  Readback<T> read_async(const TexelBox& box) const { return Readback<T>(untyped_.read_async(box)); }
  Readback<T> read_async() const { return read_async(whole()); }

  void fill(const T& texel, const TexelBox& box) const {
    untyped_.fill(std::as_bytes(std::span(&texel, 1)), box);
  }
  void fill(const T& texel) const { fill(texel, whole()); }

  void copy_from(const Image& from, const TexelBox& from_box, const TexelBox& box) const {
    untyped_.copy_from(from.untyped_, from_box, box);
  }
  void copy_from(const Image& from) const { copy_from(from, from.whole(), from.whole()); }

  Arg as_arg() const { return untyped_.as_arg(); }

 private:
  TexelBox whole() const { return {.extent = extent()}; }

  UntypedImage untyped_;
};

}  // namespace tandem
