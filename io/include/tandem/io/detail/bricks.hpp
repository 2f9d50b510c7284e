#pragma once

#include <cstddef>
#include <glm/vec3.hpp>

#include <tandem/core/bytes.hpp>
#include <tandem/io/detail/voxel_box.hpp>

namespace tandem {

/// The most that one brick of a volume of this size should take: little enough that a small volume fits a
/// small budget, and enough that a large one takes few launches.
Bytes brick_bytes_for(Bytes volume_bytes);

/// A volume cut into bricks, each of which can be sampled without the others.
class BrickGrid {
 public:
  /// A brick also stores this many voxels of each neighbour, which interpolated gradients reach into.
  static constexpr int apron = 2;

  BrickGrid(glm::ivec3 volume_size, std::size_t most_voxels);

  std::size_t count() const { return static_cast<std::size_t>(counts_.x) * counts_.y * counts_.z; }
  /// The voxels that this brick alone answers for.
  VoxelBox core(std::size_t brick) const;
  /// The voxels that it holds. This has one size for all, so that one's memory can serve for another.
  VoxelBox stored(std::size_t brick) const;

 private:
  glm::ivec3 position_of(std::size_t brick) const;

  glm::ivec3 volume_size_;
  glm::ivec3 core_size_;
  glm::ivec3 counts_;
};

}  // namespace tandem
