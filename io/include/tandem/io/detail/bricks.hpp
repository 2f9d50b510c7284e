#pragma once

#include <cstddef>
#include <glm/vec3.hpp>

#include <tandem/core/bytes.hpp>
#include <tandem/io/detail/voxel_box.hpp>

namespace tandem {

/// Returns the largest size of one brick for a volume of this size. It is small enough that a small volume
/// fits a small budget, and large enough that a large volume takes few launches.
Bytes brick_bytes_for(Bytes volume_bytes);

/// A volume cut into bricks, each of which can be sampled without the others.
class BrickGrid {
 public:
  /// A brick also stores this many voxels of each neighbour, because interpolated gradients read them.
  static constexpr int apron = 2;

  BrickGrid(glm::ivec3 volume_size, std::size_t most_voxels);

  std::size_t count() const { return static_cast<std::size_t>(counts_.x) * counts_.y * counts_.z; }
  /// The voxels that this brick draws. The cores cover the volume and do not overlap.
  VoxelBox core(std::size_t brick) const;
  /// The core with its apron. All bricks store the same size, so that one brick's memory can be reused for
  /// another.
  VoxelBox stored(std::size_t brick) const;

 private:
  glm::ivec3 position_of(std::size_t brick) const;

  glm::ivec3 volume_size_;
  glm::ivec3 core_size_;
  glm::ivec3 counts_;
};

}  // namespace tandem
