#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/slab_grid.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_texture.hpp>

namespace tandem {

/// Data that can be written to a file and read back, a few megabytes at a time. A managed, shared or chunked
/// buffer converts to it, and so does an image, a shared texture, or an array of a SlabGrid.
struct Storable {
  /// @{
  /// Refers to the memory, and keeps it alive.
  Storable(const UntypedBuffer& buffer, ValueType type = {});
  Storable(const UntypedSharedBuffer& buffer, ValueType type = {});
  Storable(const DynamicChunkedBuffer& buffer);
  Storable(const DynamicGridArray& array);
  Storable(const UntypedImage& image);
  Storable(const SharedTexture& texture);
  template <class T, class Untyped, class Memory>
  Storable(const TypedBuffer<T, Untyped, Memory>& buffer) : Storable(buffer.untyped(), value_type_of<T>()) {}
  template <class Untyped>
  Storable(const DynamicallyTyped<Untyped>& buffer) : Storable(buffer.untyped(), buffer.element()) {}
  template <class T>
  Storable(const ChunkedBuffer<T>& buffer) : Storable(buffer.dynamic()) {}
  template <class T>
  Storable(const Image<T>& image) : Storable(image.untyped()) {}
  /// @}
  /// Refers to values of the host, which must outlive it. A single variable is `std::span(&variable, 1)`.
  template <class T, std::size_t Count>
  Storable(std::span<T, Count> values)
      : Storable(std::as_writable_bytes(std::span<T>(values)), value_type_of<T>()) {}

  /// What messages call it.
  std::string name;
  /// The type of its elements.
  ValueType element;
  /// The number of elements along each axis, the slowest first.
  std::vector<std::size_t> shape;
  /// The size of the pieces in which it is read and written. The last may be shorter.
  Bytes piece_bytes = 0;
  /// Fills a piece with the bytes from an offset on.
  std::function<void(Bytes offset, std::span<std::byte> piece)> read;
  /// Replaces the bytes from an offset on with a piece.
  std::function<void(Bytes offset, std::span<const std::byte> piece)> write;

  /// The size of all its elements.
  Bytes bytes() const;
  /// Calls `visit` for each piece in order, with its offset and with memory of its size.
  void for_each_piece(const std::function<void(Bytes offset, std::span<std::byte> piece)>& visit) const;

 private:
  Storable(std::span<std::byte> values, ValueType type);
};

/// Writes `data` as a NumPy array, whole or not at all. It replaces no file of another kind.
///
/// `shape` counts elements, the slowest axis first. By default it is that of an image or a grid, and a buffer
/// has one axis. The components of a vector, or the bytes of a struct, are one more axis.
void write_npy(const std::filesystem::path& path, const Storable& data, std::vector<std::size_t> shape = {});

/// Fills `data` from a NumPy array of as many numbers, in either order of axes or bytes. Floats may have
/// another precision. Throws `file_format`, and changes nothing, if the array has another size, or a number
/// that an integer of `data` cannot hold.
void read_npy(const std::filesystem::path& path, const Storable& data);

}  // namespace tandem
