#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <limits>

#include <tandem/io/detail/volume_pyramid.hpp>

#include "sources/packed_voxels.hpp"

namespace tandem::io {

/// Returns how the levels of a pyramid store a source's numbers without loss. They use the texel's type, or
/// doubles where floats would round, with the source's own slope and intercept.
TexelCoding level_coding(const VolumeInfo& info);

/// Calls `action` with a zero of the C++ type that a level holds.
template <class Action>
void with_texel(ScalarType type, Action action) {
  if (type == ScalarType::uint8) return action(std::uint8_t{});
  if (type == ScalarType::uint16) return action(std::uint16_t{});
  if (type == ScalarType::float32) return action(float{});
  action(double{});
}

/// Writes `numbers`, which are coded as `from` says, as the floats of `to`.
template <class T>
void narrow_to_floats(std::span<const T> numbers, const TexelCoding& from, const TexelCoding& to,
                      std::byte* floats) {
  const double origin = (to.offset - from.offset) / from.scale;
  const double factor = from.scale / to.scale;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto texel = static_cast<float>(std::clamp((numbers[i] - origin) * factor, -1e30, 1e30));
    std::memcpy(floats + i * sizeof texel, &texel, sizeof texel);
  }
}

/// One level of a pyramid. It is read from its file if it has one, and otherwise from the source.
struct VoxelArray : PackedVoxels {
  /// The stored numbers that are read as NaN.
  std::vector<double> missing;
  const VolumeSource* source = nullptr;
  VolumeSelection selection;
  /// Which of the source's levels this is. That may be a voxel shorter, and then its last voxel is repeated.
  int source_level = 0;
  /// What the source is told of where to keep temporary files.
  std::filesystem::path cache_directory;
  /// How many voxels of level 0 each of its own spans.
  glm::ivec3 stride{1};

  /// Reads `box` as numbers of `type`.
  void read_numbers(const VoxelBox& box, std::span<std::byte> numbers) const;
  /// Reads a rectangle of one slice in the type that `level_coding` gives.
  void read_rows(glm::ivec3 first, int width, int rows, std::byte* texels) const;
  /// Reads the same rectangle as floats in the coding `to`. The level itself is coded as `from`.
  void read_floats(glm::ivec3 first, int width, int rows, const TexelCoding& from, const TexelCoding& to,
                   std::byte* floats) const;
};

/// Samples the first `slices` slices of `voxels`, whose `level_coding` is `coding`. The preview's histogram
/// also covers `known`. Several threads call `before_row`, which may throw to stop the work.
VolumePreview sample_preview(const VoxelArray& voxels, const TexelCoding& coding, int slices,
                             ValueBounds known, const std::function<void()>& before_row);

/// Receives whole rows of slice `z` as texels, starting at row `y`. Several threads call it at once. It may
/// throw.
using RowVisitor = std::function<void(int y, int z, std::span<const std::byte> texels)>;

/// What makes a texel stand out, in the numbers that a level stores.
struct Contrast {
  double background = 0;
  /// A texel stands out if it is farther from the background than the mean of its block is, by more than
  /// this.
  double least = std::numeric_limits<double>::infinity();
};

/// The median of the values, and an eighth of their bulk's width. Levels are coded as `coding` says.
Contrast contrast_of(const Histogram& values, const TexelCoding& coding);

/// Writes the mean of each 2x2x2 voxels of `fine` to `coarse`, leaving out NaN. If one of them stands out, it
/// is written instead, since a mean would fade a wire or a vessel into its surroundings. It passes each row
/// of `fine` to `visit` on the way. Each thread holds about a megabyte.
void downsample(const VoxelArray& fine, const VoxelArray& coarse, Contrast contrast, const RowVisitor& visit);

}  // namespace tandem::io
