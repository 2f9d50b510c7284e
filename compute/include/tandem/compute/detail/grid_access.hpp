#pragma once

#include <optional>

#include <tandem/compute/slab_grid.hpp>

namespace tandem::detail {

/// One cell of each block of `stride` cubed, for a picture of a grid that is not all on the device.
struct ReducedGrid {
  DynamicBuffer cells;
  Extent size;
  std::size_t stride = 1;
};

/// What the engine needs of a SlabGrid, to draw it and to restore it.
struct GridAccess {
  /// A number that changes whenever `buffers` would return others.
  static std::uint64_t arrangement(const DynamicGridArray& array);
  /// The buffers that hold the array now, in order. All but the last have the same two or more whole layers.
  static std::vector<DynamicBuffer> buffers(const DynamicGridArray& array);
  /// The array's reduced copy, unless the grid fits the budget. The first call makes it, and `advance` then
  /// keeps it current.
  static std::optional<ReducedGrid> reduced(const DynamicGridArray& array);
  /// The size of the pieces that can be written with no transfer to the device.
  static Bytes chunk_bytes(const DynamicGridArray& array);
  static void set_steps(const SlabGrid& grid, std::uint64_t steps);
};

}  // namespace tandem::detail
