#pragma once

#include <string>

#include <tandem/compute/slab_grid.hpp>

namespace tandem::engine {

/// The name in a checkpoint of one array of the item `grid`. One process and several ranks must agree on it.
inline std::string stored_name(const std::string& grid, const DynamicGridArray& array) {
  return grid + "/" + array.name();
}

}  // namespace tandem::engine
