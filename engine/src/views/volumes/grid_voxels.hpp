#pragma once

#include "views/volumes/voxels.hpp"

namespace tandem::engine {

std::shared_ptr<Voxels> grid_voxels(const Grid& grid, std::string_view view);

}  // namespace tandem::engine
