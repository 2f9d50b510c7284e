#pragma once

#include <glm/vec3.hpp>

namespace tandem {

/// The voxels from `min` up to, but not including, `max`.
struct VoxelBox {
  glm::ivec3 min{};
  glm::ivec3 max{};

  glm::ivec3 size() const { return max - min; }
  bool empty() const { return max.x <= min.x || max.y <= min.y || max.z <= min.z; }
  bool operator==(const VoxelBox&) const = default;
};

}  // namespace tandem
