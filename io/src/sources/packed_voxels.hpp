#pragma once

#include <bit>

#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/voxel_box.hpp>

namespace tandem::io {

/// The most voxels that a volume may have along one axis.
inline constexpr int longest_axis = 1 << 20;

/// Throws `invalid_argument` unless `box` lies within a volume of `size`, and its voxels take `bytes` in all.
void require_box(std::string_view name, const VoxelBox& box, glm::ivec3 size, Bytes voxel_size, Bytes bytes);

/// How many voxels come before `voxel` in a volume of `size`, with x fastest.
inline std::uint64_t voxel_index(glm::ivec3 voxel, glm::ivec3 size) {
  return (static_cast<std::uint64_t>(voxel.z) * size.y + voxel.y) * size.x + voxel.x;
}

/// Cuts a volume into boxes of whole slices or whole rows, which follow one another in memory.
class VoxelRuns {
 public:
  /// Each run takes at most `run_bytes`, unless a single row is larger.
  VoxelRuns(glm::ivec3 size, Bytes voxel_size, Bytes run_bytes);

  std::size_t count() const;
  VoxelBox operator[](std::size_t run) const;

 private:
  glm::ivec3 size_;
  glm::ivec3 run_size_;
};

/// Voxels that lie in a file with no gaps, x fastest.
struct PackedVoxels {
  SharedFile file;
  Bytes offset = 0;
  glm::ivec3 size{};
  ScalarType type = ScalarType::uint8;
  std::endian order = std::endian::native;

  Bytes bytes() const { return voxel_count(size) * size_of(type); }
  Bytes offset_of(glm::ivec3 voxel) const { return offset + voxel_index(voxel, size) * size_of(type); }
  /// Fills `voxels` with `box`, in this machine's byte order.
  void read(const VoxelBox& box, std::span<std::byte> voxels) const;
};

}  // namespace tandem::io
