#include "sources/packed_voxels.hpp"

#include <glm/common.hpp>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::io {

void require_box(std::string_view name, const VoxelBox& box, glm::ivec3 size, Bytes voxel_size, Bytes bytes) {
  if (box.empty() || glm::max(box.min, 0) != box.min || glm::min(box.max, size) != box.max ||
      bytes != voxel_count(box.size()) * voxel_size) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "the voxels asked of '{}' lie outside it, or do not fill the memory given.", name);
  }
}

VoxelRuns::VoxelRuns(glm::ivec3 size, Bytes voxel_size, Bytes run_bytes) : size_(size) {
  const int rows = static_cast<int>(std::max<Bytes>(run_bytes / (size.x * voxel_size), 1));
  run_size_ = {size.x, std::min(rows, size.y), std::max(rows / size.y, 1)};
}

std::size_t VoxelRuns::count() const { return voxel_count((size_ + run_size_ - 1) / run_size_); }

VoxelBox VoxelRuns::operator[](std::size_t run) const {
  const std::size_t runs_in_slice = divide_up(size_.y, run_size_.y);
  const glm::ivec3 min = glm::ivec3(0, run % runs_in_slice, run / runs_in_slice) * run_size_;
  return {min, glm::min(min + run_size_, size_)};
}

void PackedVoxels::read(const VoxelBox& box, std::span<std::byte> voxels) const {
  const glm::ivec3 extent = box.size();
  const Bytes pitch = size.x * size_of(type);
  const Bytes row_size = extent.x * size_of(type);
  // Reading through a short gap between rows costs less than another system call.
  const int rows_at_once = pitch == row_size ? extent.y
                           : pitch - row_size > 2 * kib
                               ? 1
                               : static_cast<int>(std::max<Bytes>(128 * kib / pitch, 1));
  const bool reads_gaps = pitch != row_size && rows_at_once > 1;
  const auto block = std::make_unique_for_overwrite<std::byte[]>(reads_gaps ? rows_at_once * pitch : 0);
  for (int z = box.min.z; z < box.max.z; ++z) {
    for (int y = box.min.y; y < box.max.y; y += rows_at_once) {
      const int rows = std::min(rows_at_once, box.max.y - y);
      const std::span<std::byte> part = voxels.first(rows * row_size);
      if (!reads_gaps) {
        file->read(offset_of({box.min.x, y, z}), part);
      } else {
        file->read(offset_of({box.min.x, y, z}), {block.get(), (rows - 1) * pitch + row_size});
        for (int row = 0; row < rows; ++row)
          std::memcpy(&part[row * row_size], &block[row * pitch], row_size);
      }
      to_native_order(part, type, order);
      voxels = voxels.subspan(part.size());
    }
  }
}

}  // namespace tandem::io
