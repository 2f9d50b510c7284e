#pragma once

#include <cstdint>
#include <optional>

#include <tandem/compute/slab_grid.hpp>

namespace tandem::cluster {

/// One of `parts` ranges that together cover `count` things, and whose sizes differ by at most one.
ElementRange even_part(std::size_t count, std::size_t parts, std::size_t index);

enum class Side { lower, upper };

/// How the layers of a grid are divided among ranks. It calls neither MPI nor a driver.
class LayerSplit {
 public:
  LayerSplit(const SlabGridOptions& whole, int ranks);

  std::size_t layers() const { return layers_; }
  std::size_t layer_cells() const { return layer_cells_; }
  /// The axis across the layers: 2, or 1 for a grid of depth 1.
  int axis() const { return whole_.size.depth > 1 ? 2 : 1; }
  /// How many layers of each neighbour a rank holds. No rank that has layers has fewer of its own.
  std::size_t margin() const { return margin_; }
  /// How many steps use up all of a margin but its innermost layer, which is compared with the neighbour's.
  std::uint64_t steps_a_round() const;

  /// The layers that a rank advances. Only the last ranks may have none.
  ElementRange own(int rank) const;
  std::optional<int> neighbour(int rank, Side side) const;
  /// How many layers a rank holds below its own.
  std::size_t lower_margin(int rank) const { return neighbour(rank, Side::lower) ? margin_ : 0; }
  /// The index in the whole grid of one of the layers that a rank holds.
  std::size_t in_whole(int rank, std::size_t held) const;
  /// The grid of the layers that a rank holds. If it has none, that is a single cell.
  SlabGridOptions held(int rank) const;

 private:
  SlabGridOptions whole_;
  std::size_t layers_;
  std::size_t layer_cells_;
  int holders_ = 1;
  std::size_t margin_ = 0;
};

}  // namespace tandem::cluster
