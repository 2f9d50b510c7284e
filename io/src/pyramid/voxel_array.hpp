#pragma once

#include <bit>

#include <tandem/io/volume_pyramid.hpp>

#include "volumes/byte_stream.hpp"

namespace tandem::io {

TexelCoding texel_coding(const VolumeInfo& info);

/// Calls `action` with a zero of the C++ type of a texel.
template <class Action>
void with_texel(ScalarType type, Action action) {
  if (type == ScalarType::uint8) return action(std::uint8_t{});
  if (type == ScalarType::uint16) return action(std::uint16_t{});
  action(float{});
}

/// Voxels packed in a file, x fastest: one level of a pyramid.
struct VoxelArray {
  SharedFile file;
  Bytes offset = 0;
  glm::ivec3 size{};
  ScalarType type = ScalarType::uint8;
  std::endian order = std::endian::native;

  Bytes bytes() const { return voxel_count(size) * size_of(type); }
  Bytes offset_of(glm::ivec3 voxel) const {
    return offset + ((static_cast<Bytes>(voxel.z) * size.y + voxel.y) * size.x + voxel.x) * size_of(type);
  }
  /// Reads a rectangle of one slice as texels, coded as `texel_coding` says.
  void read_rows(glm::ivec3 first, int width, int rows, std::byte* texels) const;
};

}  // namespace tandem::io
