#pragma once

#include <cstdint>
#include <glm/vec3.hpp>

namespace tandem {

inline std::uint64_t voxel_count(glm::ivec3 size) { return std::uint64_t{1} * size.x * size.y * size.z; }

/// The voxels from `min` up to, but not including, `max`.
struct VoxelBox {
  glm::ivec3 min{};
  glm::ivec3 max{};

  glm::ivec3 size() const { return max - min; }
  bool empty() const { return max.x <= min.x || max.y <= min.y || max.z <= min.z; }
  bool operator==(const VoxelBox&) const = default;
};

}  // namespace tandem
