#pragma once

#include <filesystem>
#include <functional>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tandem/io/scalar_type.hpp>

namespace tandem {

namespace io {
struct VoxelData;
}

/// What a volume's header says. x is the fastest axis in the file.
struct VolumeInfo {
  std::string name;
  glm::ivec3 size{};
  ScalarType type = ScalarType::uint8;
  /// Positive, in the file's own unit.
  glm::dvec3 spacing{1};
  /// The direction of each axis, as unit columns. Anatomical spaces are turned to right, anterior, superior.
  glm::dmat3 directions{1};
  /// The centre of the first voxel.
  glm::dvec3 origin{};
  /// A stored number stands for `number * slope + intercept`.
  double slope = 1;
  double intercept = 0;
  /// The stored numbers that the file or the user declares to mark missing voxels. NaN always does.
  std::vector<double> missing;
  /// What the user should know, such as that only the first of several time steps is read.
  std::vector<std::string> notes;
};

struct VolumeFileOptions {
  /// Reads the file as bare voxels: "256x256x128_uint16", with "_be" for big-endian and "_skip512" for a
  /// header to step over. What is left out is taken from the file's name.
  std::string raw;
  /// Replaces the file's spacing.
  std::optional<glm::dvec3> spacing;
  /// Values, after slope and intercept, that mark missing voxels, beside any that the file declares. Throws
  /// `usage` for one that no voxel of the file's type can have.
  std::vector<double> missing;
};

/// Reads "0.5,0.5,2" or "0.5x0.5x2". Throws `usage` unless it is three positive numbers.
glm::dvec3 parse_spacing(std::string_view text);

/// Reads "-9999" or "-9999,1e30". Throws `usage` unless it is a list of numbers.
std::vector<double> parse_missing(std::string_view text);

/// An open NRRD, NIfTI, MetaImage, .npy, TIFF or raw file, or a folder of TIFF slices. Cheap to copy.
class VolumeFile {
 public:
  /// Reads the header and checks it against the size of the data. Throws `file_format` for a file that is
  /// cut, empty, self-contradicting or of another kind.
  explicit VolumeFile(const std::filesystem::path& path, const VolumeFileOptions& options = {});

  const VolumeInfo& info() const { return info_; }

 private:
  friend struct io::VoxelData;
  VolumeInfo info_;
  std::shared_ptr<const io::VoxelData> data_;
};

/// Of the finite values that are not missing, after slope and intercept. NaN if there is none.
struct VolumeSummary {
  double min = 0;
  double max = 0;
  double mean = 0;
};

/// Reads every voxel, a few megabytes at a time.
VolumeSummary summarize(const VolumeFile& file);
/// The same, but gives nothing once `should_stop` returns true. Several threads call that at once.
std::optional<VolumeSummary> summarize(const VolumeFile& file, const std::function<bool()>& should_stop);

/// `{"size": [X, Y, Z], "type": "int16", "spacing": [X, Y, Z], "min": V, "max": V, "mean": V}`.
std::string to_json(const VolumeInfo& info, const VolumeSummary& summary);

}  // namespace tandem
