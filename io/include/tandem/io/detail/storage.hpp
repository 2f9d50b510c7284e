#pragma once

// What the readers of volumes share: turning a header's fields into a VolumeSource.

#include <map>

#include <tandem/io/detail/stored_volume.hpp>
#include <tandem/io/detail/voxel_box.hpp>

namespace tandem::io {

enum class Encoding { raw, deflate, text, hex };

/// Where a header says that its voxels are. Most formats differ only in how they say this.
struct Storage {
  /// The data files, in order. Each holds an equal share of the voxels.
  std::vector<std::filesystem::path> files;
  Encoding encoding = Encoding::raw;
  std::endian order = std::endian::little;
  /// In each file, `offset` bytes are skipped, then the lines, and then bytes of the unpacked data.
  Bytes offset = 0;
  std::uint64_t skipped_lines = 0;
  Bytes skipped_bytes = 0;
  /// If this is set, the voxels are the last bytes of each file instead.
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

/// Returns the first three of `lengths`, with 1 for any that is absent. Throws unless each is a usable
/// length.
glm::ivec3 checked_size(const std::filesystem::path& path, std::span<const std::int64_t> lengths);
/// The lengths after the third, as axes of time. Throws unless each is positive.
Stack checked_frames(const std::filesystem::path& path, std::span<const std::int64_t> lengths);

/// Takes the directions from the columns of `steps`, unless they fail to span space.
void set_directions(VolumeInfo& info, const glm::dmat3& steps);
/// Places an image whose space runs to the left, the back and the head. Each list is empty, or has a number
/// for each of `dimension` axes. `matrix` has a direction for each, one after another.
void place_as_itk_does(VolumeInfo& info, std::size_t dimension, std::span<const double> spacing,
                       std::span<const double> origin, std::span<const double> matrix);
/// Takes both the spacing and the directions from the columns of `steps`.
void set_steps(VolumeInfo& info, const glm::dmat3& steps);
/// Returns the magnitude of `step`, or 1 if it is zero or not finite.
double spacing_or_one(double step);

/// Returns "red", "green", "blue" and, for a fourth channel, "alpha". Other counts have no names.
std::vector<std::string> color_channel_names(std::size_t count);

/// Finds the data files that a header names, whose letter case or folder may have changed since it was
/// written.
class DataFiles {
 public:
  explicit DataFiles(std::filesystem::path header) : header_(std::move(header)) {}

  /// Throws `file_missing` if there is no such file.
  std::filesystem::path find(std::string_view name);
  std::optional<std::filesystem::path> look_for(std::string_view name);

  /// `first`, `first + step` and so on up to `last`.
  struct NumberSeries {
    std::int64_t first;
    std::int64_t last;
    std::int64_t step;
  };
  /// Finds the files of a pattern such as "slice%03d.raw", as NRRD and MetaImage list them.
  std::vector<std::filesystem::path> numbered(std::string_view pattern, NumberSeries series);

 private:
  std::filesystem::path header_;
  /// The files in the header's folder, by their names in lower case. The folder is listed once, when a name
  /// is first not found.
  std::map<std::string, std::filesystem::path> neighbours_;
};

/// Adds the stored number that stands for `value` to `info.missing`. The value may have been rounded for
/// printing. Returns false if no stored number stands for it.
bool declare_missing(double value, VolumeInfo& info);

}  // namespace tandem::io
