#pragma once

#include <bit>
#include <functional>
#include <map>
#include <vector>

#include <tandem/io/detail/voxel_box.hpp>
#include <tandem/io/volume_file.hpp>

#include "volumes/byte_stream.hpp"

namespace tandem::io {

/// A file that a volume is read from, as it was then.
struct SourceFile {
  explicit SourceFile(const File& file)
      : path(std::filesystem::absolute(file.path())), fingerprint(file.fingerprint()) {}

  std::filesystem::path path;
  std::string fingerprint;
};

/// How to get at the voxels of a volume's first time step and channel.
struct VoxelData {
  static const VoxelData& of(const VolumeFile& volume) { return *volume.data_; }

  std::endian order = std::endian::little;
  /// Set if they lie packed in this file from `offset`, to be read in any order.
  SharedFile file;
  Bytes offset = 0;
  /// Otherwise they are decoded from first to last.
  std::function<Stream()> open;
  /// The voxels stay the same while these files do, and `layout`, which tells where in them they lie.
  std::vector<SourceFile> sources;
  std::string layout;
};

struct OpenedVolume {
  VolumeInfo info;
  VoxelData data;
};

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
  /// Values side by side for each voxel, and whole volumes one after another. The first of each is read.
  std::uint64_t channels = 1;
  std::uint64_t frames = 1;
};

/// Checks that the files can hold what `info` and `storage` describe, and notes what is left unread.
OpenedVolume locate_voxels(VolumeInfo info, const Storage& storage);
void note_unread(std::uint64_t channels, std::uint64_t frames, VolumeInfo& info);

/// The first three of `lengths`, or 1 for those missing. Throws unless each is a usable length.
glm::ivec3 checked_size(const std::filesystem::path& path, std::span<const std::int64_t> lengths);
/// How many volumes the lengths after the third make. Throws unless each is positive.
std::uint64_t checked_frames(const std::filesystem::path& path, std::span<const std::int64_t> lengths);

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

OpenedVolume open_nrrd(const File& file);
OpenedVolume open_nifti(const File& file, bool compressed);
OpenedVolume open_metaimage(const File& file);
OpenedVolume open_npy_volume(const File& file);
OpenedVolume open_tiff_stack(const std::filesystem::path& file_or_folder);
/// Nothing if neither `description` nor the file's name gives a size.
std::optional<OpenedVolume> open_raw(const File& file, std::string_view description);

/// Adds to `info.missing` the stored number that stands for `value`, which may have been rounded in print.
/// False if there is none.
bool declare_missing(double value, VolumeInfo& info);

}  // namespace tandem::io
