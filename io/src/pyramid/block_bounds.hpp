#pragma once

#include <mutex>
#include <span>
#include <vector>

#include <tandem/io/detail/volume_pyramid.hpp>

namespace tandem::io {

/// The least and greatest texel in each block of a volume. They show which bricks are empty without reading
/// those.
class BlockBounds {
 public:
  explicit BlockBounds(glm::ivec3 volume_size);

  /// Includes whole rows of slice `z`, starting at row `y`. Several threads may call it at once.
  void add_rows(int y, int z, ScalarType type, std::span<const std::byte> texels);
  /// Returns the bounds over all the blocks that `box` touches.
  ValueBounds within(const VoxelBox& box) const;

  /// The bounds as bytes, for saving and loading.
  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(bounds_)); }

 private:
  template <class T>
  void add_typed_rows(int y, int z, std::span<const T> texels);
  std::size_t index_of(glm::ivec3 block) const;

  glm::ivec3 volume_size_;
  glm::ivec3 block_size_;
  glm::ivec3 counts_;
  std::vector<ValueBounds> bounds_;
  std::mutex mutex_;
};

}  // namespace tandem::io
