#pragma once

#include <memory>

#include <tandem/io/volume_source.hpp>

namespace tandem {

/// \cond
namespace io {
class FormatTable;
}
/// \endcond

/// What the user knows of a volume file beyond its header. Most files need none of this.
struct VolumeFileOptions {
  /// Reads the file as bare voxels: "256x256x128_uint16", with "_be" for big-endian and "_skip512" for a
  /// header to step over. What is left out is taken from the file's name.
  std::string raw;
  /// Replaces the file's spacing.
  std::optional<glm::dvec3> spacing;
  /// Values, after slope and intercept, that mark missing voxels, beside any that the file declares. Opening
  /// throws `usage` for one that no voxel of the file's type can have.
  std::vector<double> missing;
  /// Which of the file's volumes to open: one of `VolumeInfo::parts`. Opening throws `usage`, and lists them,
  /// for any other name. If this is empty, a note says which was opened.
  std::string part;
};

/// Reads "0.5,0.5,2" or "0.5x0.5x2". Throws `usage` unless it is three positive numbers.
glm::dvec3 parse_spacing(std::string_view text);

/// Reads "-9999" or "-9999,1e30". Throws `usage` unless it is a list of numbers.
std::vector<double> parse_missing(std::string_view text);

/// An open NRRD, NIfTI, MetaImage, .npy, TIFF or raw file, or a folder of TIFF slices. Copies share the file.
///
/// Compressed, text and TIFF files are decoded as they are read, if you read whole rows or slices from the
/// first to the last. Any other read unpacks its time step once, into a file in the cache folder that has no
/// name and vanishes with the last copy of this object.
class VolumeFile final : public VolumeSource {
 public:
  /// Reads the header and checks it against the size of the data. Throws `file_format` for a file that is
  /// cut, empty, self-contradicting or of another kind.
  explicit VolumeFile(const std::filesystem::path& path, const VolumeFileOptions& options = {});

 private:
  friend class io::FormatTable;
  VolumeFile(const VolumeFileOptions& options, std::shared_ptr<const VolumeSource> reader);

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override;

  std::shared_ptr<const VolumeSource> reader_;
};

}  // namespace tandem
