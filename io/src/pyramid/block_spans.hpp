#pragma once

#include <mutex>
#include <span>
#include <vector>

#include <tandem/io/detail/volume_pyramid.hpp>

namespace tandem::io {

/// The least and greatest texel in each block of a volume, from which empty bricks are known unread.
class BlockSpans {
 public:
  explicit BlockSpans(glm::ivec3 volume_size);

  /// Takes in whole rows of one slice, from row `y`. Several threads may call it at once.
  void add_rows(int y, int z, ScalarType type, std::span<const std::byte> texels);
  /// Over the blocks that `box` touches.
  ValueBounds within(const VoxelBox& box) const;

  /// For saving and loading.
  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(spans_)); }

 private:
  template <class T>
  void add_typed_rows(int y, int z, std::span<const T> texels);
  std::size_t index_of(glm::ivec3 block) const;

  glm::ivec3 volume_size_;
  glm::ivec3 block_size_;
  glm::ivec3 counts_;
  std::vector<ValueBounds> spans_;
  std::mutex mutex_;
};

}  // namespace tandem::io
