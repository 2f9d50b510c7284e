#pragma once

// Arrays of any number of axes, as HDF5, NetCDF, Zarr and DICOM keep them.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <tandem/io/detail/file.hpp>

namespace tandem::formats {

/// One number for each axis of an array, the slowest axis first.
using Extents = std::vector<std::uint64_t>;

/// The product of `lengths`, which stops at `io::impossible_size`.
std::uint64_t element_count(const Extents& lengths);
/// The bytes from one element to the next along each axis, if they are packed with the last axis fastest.
Extents packed_strides(const Extents& shape, Bytes element_size);

/// Bytes that are not cleared first, so that a size which a damaged header claims costs no memory.
class ByteBuffer {
 public:
  ByteBuffer() = default;
  explicit ByteBuffer(std::size_t size)
      : bytes_(std::make_unique_for_overwrite<std::byte[]>(size)), size_(size) {}

  std::byte* data() const { return bytes_.get(); }
  std::size_t size() const { return size_; }
  std::span<std::byte> span() const { return {data(), size_}; }
  void shrink_to(std::size_t size) { size_ = std::min(size, size_); }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  std::size_t size_ = 0;
};

/// Moves a box of elements between two layouts, which may have their axes in different orders.
class BoxCopy {
 public:
  BoxCopy(const Extents& count, const Extents& from_strides, const Extents& to_strides, Bytes element_size);

  void from_memory(const std::byte* from, std::byte* to) const { copy(0, from, to); }
  void from_file(const io::File& file, Bytes offset, std::byte* to) const { read(0, file, offset, to); }

 private:
  struct Axis {
    std::uint64_t count;
    Bytes from_stride;
    Bytes to_stride;
  };

  void copy(std::size_t axis, const std::byte* from, std::byte* to) const;
  void read(std::size_t axis, const io::File& file, Bytes offset, std::byte* to) const;

  /// In the order of the source, without those that are part of a run.
  std::vector<Axis> axes_;
  /// The bytes that lie side by side in both layouts.
  Bytes run_;
};

struct ArrayBox {
  Extents start;
  Extents count;
  /// As in a VoxelRegion.
  std::filesystem::path cache_directory = {};
};

/// An array whose elements are bytes as the file has them. Any thread may read it.
class StoredArray {
 public:
  StoredArray(Extents shape, Bytes element_size) : shape_(std::move(shape)), element_size_(element_size) {}
  virtual ~StoredArray() = default;

  const Extents& shape() const { return shape_; }
  Bytes element_size() const { return element_size_; }
  /// Writes the elements of `box`, which lies within the array, to `to` with those strides.
  virtual void read(const ArrayBox& box, std::byte* to, const Extents& to_strides) const = 0;

 private:
  Extents shape_;
  Bytes element_size_;
};

using SharedArray = std::shared_ptr<const StoredArray>;

/// The array that lies in `file` from `offset`, uncompressed. Throws if the file is too short for it.
SharedArray array_in_file(io::SharedFile file, Bytes offset, Extents shape, Extents strides,
                          Bytes element_size);

/// An array that is stored in boxes of one shape, each compressed by itself. Those at its edges are padded.
struct ChunkGrid {
  /// What messages call the array.
  std::filesystem::path path;
  Extents shape;
  Extents chunk_shape;
  /// The strides within a decoded chunk.
  Extents chunk_strides;
  /// The element that stands for all those of an absent chunk. It also gives the size of an element.
  std::vector<std::byte> fill;

  Bytes chunk_size() const;
  /// How many chunks lie along each axis.
  Extents chunk_counts() const;
  /// Throws unless both shapes are usable and within the limits.
  void check() const;
  /// Throws if the array is large and next to none of it is stored, as a damaged shape makes it.
  void check_stored(std::uint64_t stored_chunks) const;
};

/// Returns the `chunk_size()` bytes of the chunk at a place in the grid, or no bytes if it is absent. Several
/// threads call it at once.
using ChunkDecoder = std::function<ByteBuffer(const Extents& place)>;

/// The array of those chunks. It decodes them on all cores, and keeps them in a ChunkCache.
SharedArray array_of_chunks(ChunkGrid grid, ChunkDecoder decode);

}  // namespace tandem::formats
