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

/// What the other modules need of a SlabGrid: to draw it, to restore it, and to make it a part of a larger
/// grid.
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
  /// Says that this many layers at each end are margins within a periodic grid. A kernel may wrap round them,
  /// so what it leaves there depends on the slabs, and is not checked.
  static void set_unchecked_ends(const SlabGrid& grid, std::size_t layers);

  /// Finds what `layers` will hold after `count` more steps, and leaves the grid as it is. `cells` gets those
  /// layers of each array that changes, one array after another. Returns false, and does nothing, if the
  /// budget has no room for that beside the grid.
  static bool look_ahead(const SlabGrid& grid, ElementRange layers, std::uint64_t count,
                         const SlabGrid::Step& step, std::span<std::byte> cells);
  /// Writes whole layers, from `first` on. Unlike `write`, it costs no later pass over the other layers.
  static void replace_layers(const DynamicGridArray& array, std::size_t first,
                             std::span<const std::byte> cells);
};

/// The error for two neighbours that have computed one layer of an array differently.
Error seam_error(const std::string& array, std::size_t halo);

}  // namespace tandem::detail
