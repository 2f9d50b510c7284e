#pragma once

#include "grid_share.hpp"

namespace tandem::cluster {

/// An array of a grid that ranks share.
struct SharedArray {
  GridShare* grid = nullptr;
  DynamicGridArray held;
};

/// Calls `use` in rank 0, with a Storable for the whole of each array. Each piece that it reads or writes is
/// a request to the ranks that own those cells, which wait here until it returns. `network` is null if there
/// is only one rank.
void with_whole_arrays(Network* network, const std::vector<SharedArray>& arrays,
                       const std::function<void(std::span<const Storable>)>& use);

}  // namespace tandem::cluster
