#include <tandem/io/detail/bricks.hpp>

#include <algorithm>
#include <glm/common.hpp>

namespace tandem {

Bytes brick_bytes_for(Bytes volume_bytes) { return std::clamp(volume_bytes / 16, 32 * kib, 64 * mib); }

BrickGrid::BrickGrid(glm::ivec3 volume_size, std::size_t most_voxels)
    : volume_size_(volume_size), core_size_(volume_size) {
  constexpr int longest_image = 2048;  // OpenCL guarantees 3D images of this length.
  const auto halve = [&](int axis) { core_size_[axis] = (core_size_[axis] + 1) / 2; };
  for (int axis = 0; axis < 3; ++axis) {
    while (std::min(core_size_[axis] + 2 * apron, volume_size[axis]) > longest_image) halve(axis);
  }
  // Files are read along x, so bricks are kept longer along it. The bricks of a large volume hold whole rows
  // where they can. Each slice of such a brick then takes a single read, with no copy.
  const int elongation = volume_size.x > 512 ? 16 : 2;
  while (voxel_count(core_size_) > std::max<std::size_t>(most_voxels, 64)) {
    const int across = core_size_.z >= core_size_.y ? 2 : 1;
    halve(core_size_.x > elongation * core_size_[across] ? 0 : across);
  }
  counts_ = (volume_size + core_size_ - 1) / core_size_;
}

glm::ivec3 BrickGrid::position_of(std::size_t brick) const {
  return {brick % counts_.x, brick / counts_.x % counts_.y, brick / counts_.x / counts_.y};
}

VoxelBox BrickGrid::core(std::size_t brick) const {
  const glm::ivec3 min = position_of(brick) * core_size_;
  return {min, glm::min(min + core_size_, volume_size_)};
}

VoxelBox BrickGrid::stored(std::size_t brick) const {
  const glm::ivec3 size = glm::min(core_size_ + 2 * apron, volume_size_);
  const glm::ivec3 min = glm::clamp(core(brick).min - apron, glm::ivec3(0), volume_size_ - size);
  return {min, min + size};
}

}  // namespace tandem
