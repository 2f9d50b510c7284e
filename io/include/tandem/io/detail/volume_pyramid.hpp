#pragma once

#include <memory>
#include <span>
#include <vector>

#include <tandem/io/detail/histogram.hpp>
#include <tandem/io/detail/voxel_box.hpp>
#include <tandem/io/pyramid_options.hpp>
#include <tandem/io/volume_file.hpp>

namespace tandem {

/// How a pyramid supplies voxels, as one of the three types that every GPU can filter. Integers of up to 16
/// bits are shifted to unsigned. Wider numbers, and those of a source that declares a missing value, become
/// floats. Those are NaN where a voxel is missing, and are clamped to 1e30.
struct TexelCoding {
  ScalarType type = ScalarType::uint8;  ///< `uint8`, `uint16` or `float32`.
  /// A texel stands for the value `texel * scale + offset`.
  double scale = 1;
  double offset = 0;

  bool operator==(const TexelCoding&) const = default;
};

/// Every `stride`th voxel of a volume. It is quick to read, however large the volume is.
struct VolumePreview {
  glm::ivec3 size{};
  glm::ivec3 stride{1};
  /// NaN where a voxel is missing, or has not been read yet.
  std::vector<double> values;
  Histogram histogram;

  /// Works as `VolumePyramid::read` does. `box` must lie within the preview.
  void read(const VoxelBox& box, const TexelCoding& coding, std::span<std::byte> texels) const;
};

/// One channel and time step of a volume, at its full size (level 0) and at each halving of it. Levels are
/// read from the source where it has them, and the others live on disk, so host memory does not grow with the
/// volume. Level 0 of a sequential source is copied to disk too.
///
/// A background thread builds the levels, or checks those in the cache and rebuilds them if they are stale or
/// corrupt. The functions from `came_from_cache` on wait for it. Any thread may call any function.
class VolumePyramid {
 public:
  /// Throws `invalid_argument` if `source` is null, or lacks the channel or time step.
  VolumePyramid(std::shared_ptr<const VolumeSource> source, VolumeSelection selection,
                PyramidOptions options);
  /// The pyramid of a file's first channel and time step.
  explicit VolumePyramid(const VolumeFile& file, PyramidOptions options = {})
      : VolumePyramid(std::make_shared<const VolumeFile>(file), {}, std::move(options)) {}
  /// Stops the background thread, and removes what it had not finished.
  ~VolumePyramid();

  const VolumeInfo& info() const;
  const TexelCoding& coding() const;
  int level_count() const;
  glm::ivec3 size(int level) const;
  /// How many voxels of level 0 one of this level's spans. A source's own level may not halve every axis.
  glm::ivec3 stride(int level) const;

  /// Whether the levels are built. Throws what the background thread threw, if it failed.
  bool ready() const;
  /// Waits until it is ready, but no longer than `seconds`, and returns whether it is.
  bool wait(double seconds) const;
  /// From 0 to 1.
  float progress() const;
  /// Returns null at first. While a sequential source is unpacked, each new preview shows more of it.
  std::shared_ptr<const VolumePreview> preview() const;

  /// Whether an earlier run built its coarse levels.
  bool came_from_cache() const;
  /// Fills `texels` with `box` of a level, x fastest.
  void read(int level, const VoxelBox& box, std::span<std::byte> texels) const;
  /// Does the same in another coding. Floats may have any scale and offset, which are applied before the
  /// values are narrowed. Integers can only be read in the pyramid's own coding.
  void read(int level, const VoxelBox& box, const TexelCoding& coding, std::span<std::byte> texels) const;
  /// Returns bounds on the values in `box` of level 0. They may also cover some voxels around it.
  ValueBounds values_in(const VoxelBox& box) const;
  /// Returns one voxel's value at full precision, or NaN if it is missing.
  double value_at(glm::ivec3 voxel) const;

 private:
  class Builder;
  std::unique_ptr<Builder> builder_;
};

}  // namespace tandem
