#pragma once

#include <cstdint>

#include <tandem/compute/slab_grid.hpp>

namespace tandem::detail {

/// A number of layers, or the index of one. In a periodic grid an index may lie beyond either end.
using Layer = std::int64_t;

/// The layers from `begin` up to, but not including, `end`.
struct Layers {
  Layer begin = 0;
  Layer end = 0;

  Layer count() const { return end - begin; }
};

/// What the cutting of a grid depends on.
struct GridMeasures {
  Layer layers = 0;
  /// The arrays are stored in chunks of this many layers.
  Layer chunk_layers = 0;
  Layer halo = 0;
  GridEdges edges = GridEdges::fixed;
  /// One layer of all the arrays that change, and of all those that do not.
  Bytes changing_bytes = 0;
  Bytes constant_bytes = 0;
  /// The most layers that one buffer can hold.
  Layer most_slab_layers = 0;

  /// Each step spoils one halo of a slab's margin. One layer more survives, to be compared with the
  /// neighbour's.
  Layer margin_for(Layer steps) const { return steps * halo + 1; }
  /// The layers of one chunk, for all arrays.
  Bytes chunk_bytes() const { return chunk_layers * (changing_bytes + constant_bytes); }
  /// The buffers that kernels work in, which are two for an array that changes.
  Bytes slab_bytes(Layer slab_layers) const { return slab_layers * (2 * changing_bytes + constant_bytes); }
};

/// How a pass over the grid is cut. Each slab has a *core*, which it advances, and a *margin* on either side.
struct SlabPlan {
  /// A whole number of chunks, and no less than the margin. One that covers the grid needs no margins.
  Layer core = 0;
  Layer steps = 1;
  Layer margin = 0;

  bool is_whole(const GridMeasures& grid) const { return core >= grid.layers; }
  Layer slabs(const GridMeasures& grid) const { return (grid.layers + core - 1) / core; }
  Layers core_of(const GridMeasures& grid, Layer slab) const;
  /// The core with its margins, which stop at a fixed edge.
  Layers layers_of(const GridMeasures& grid, Layer slab) const;
  /// The most layers that a slab has.
  Layer slab_layers(const GridMeasures& grid) const {
    return is_whole(grid) ? grid.layers : core + 2 * margin;
  }
};

/// Chooses the slabs that take `steps` soonest, with at most `most_steps` in a pass. They fit `room` if any
/// do.
SlabPlan plan_slabs(const GridMeasures& grid, Bytes room, std::uint64_t steps, std::uint64_t most_steps);

}  // namespace tandem::detail
