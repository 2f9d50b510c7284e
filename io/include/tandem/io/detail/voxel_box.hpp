#pragma once

#include <cstdint>

#include <tandem/io/volume_source.hpp>

namespace tandem {

inline std::uint64_t voxel_count(glm::ivec3 size) { return std::uint64_t{1} * size.x * size.y * size.z; }

}  // namespace tandem
