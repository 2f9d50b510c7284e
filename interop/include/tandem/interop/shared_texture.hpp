#pragma once

#include <span>

#include <tandem/compute/image_layout.hpp>
#include <tandem/interop/shared_memory.hpp>

namespace tandem {

/// An `image2d_t` that is also a GL_TEXTURE_2D or, with a depth above 1, an `image3d_t` and a GL_TEXTURE_3D.
/// A new one reads as zeros, has one level, clamps to its edges, and filters linearly unless it holds
/// integers. A kernel that writes every texel of it should take it as `overwrite(texture)`.
class SharedTexture : public SharedMemory {
 public:
  /// An empty handle.
  SharedTexture() = default;

  /// Its size and format.
  const ImageLayout& layout() const { return layout_; }
  /// Its size in texels.
  const Extent& extent() const { return layout_.extent; }

  /// Replaces all its texels, which are packed with x running fastest. It waits for queued kernels.
  void write(std::span<const std::byte> texels) const;
  /// Reads all its texels, in the same form. It waits for queued kernels.
  void read(std::span<std::byte> texels) const;

  /// A kernel argument for an image parameter.
  Arg as_arg() const { return external_arg({}); }

 private:
  friend class Bridge;
  SharedTexture(std::shared_ptr<detail::SharedHandleState> state, const ImageLayout& layout)
      : SharedMemory(std::move(state), layout.bytes()), layout_(layout) {}

  ImageLayout layout_;
};

}  // namespace tandem
