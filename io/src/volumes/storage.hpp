#pragma once

// What the readers of volumes share: turning a header's fields into a VolumeSource.

#include <map>

#include <tandem/io/detail/voxel_box.hpp>

#include "volumes/stored_volume.hpp"

namespace tandem::io {

enum class Encoding { raw, deflate, text, hex };

/// Where a header says that its voxels are. Most formats differ only in how they say this.
struct Storage {
  /// Equal parts, in order.
  std::vector<std::filesystem::path> files;
  Encoding encoding = Encoding::raw;
  std::endian order = std::endian::little;
  /// What to step over in each file: `offset` bytes, then lines, then bytes of the unpacked data.
  Bytes offset = 0;
  std::uint64_t skipped_lines = 0;
  Bytes skipped_bytes = 0;
  /// Instead, the voxels are the end of each file.
  bool is_tail = false;
  /// Whether unpacked bytes after the last voxel are an error.
  bool refuses_excess = false;
  /// How many values lie side by side in each voxel.
  std::uint64_t channels = 1;
  /// The channels and time steps that follow one another as whole volumes.
  Stack frames;
};

/// Checks that the files can hold what `info` and `storage` describe, and returns the source that reads them.
SharedVolume locate_voxels(VolumeInfo info, const Storage& storage);

/// The first three of `lengths`, or 1 for those missing. Throws unless each is a usable length.
glm::ivec3 checked_size(const std::filesystem::path& path, std::span<const std::int64_t> lengths);
/// The lengths after the third, as axes of time. Throws unless each is positive.
Stack checked_frames(const std::filesystem::path& path, std::span<const std::int64_t> lengths);

/// Takes the directions from the columns of `steps`, unless they fail to span space.
void set_directions(VolumeInfo& info, const glm::dmat3& steps);
/// The size of `step`, or 1 if a file leaves it out, zero or NaN.
double spacing_or_one(double step);

/// Finds the data files that a header names, whose letter case or folder may have changed since it was
/// written.
class DataFiles {
 public:
  explicit DataFiles(std::filesystem::path header) : header_(std::move(header)) {}

  std::filesystem::path find(std::string_view name);
  /// The files "slice%03d.raw" for first, first + step, ... last, as NRRD and MetaImage write it.
  std::vector<std::filesystem::path> numbered(std::span<const std::string_view> pattern_first_last_step);

 private:
  std::filesystem::path header_;
  /// The header's folder by names in lower case. It is listed once, when a name is first not found.
  std::map<std::string, std::filesystem::path> neighbours_;
};

/// Adds to `info.missing` the stored number that stands for `value`, which may have been rounded in print.
/// False if there is none.
bool declare_missing(double value, VolumeInfo& info);

}  // namespace tandem::io
