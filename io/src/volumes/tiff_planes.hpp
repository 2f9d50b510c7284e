#pragma once

// The slices of a volume that lie in the pages of one or more TIFF files.

#include <tandem/io/detail/stored_volume.hpp>
#include "volumes/tiff_file.hpp"

namespace tandem::io {

/// The most slices that a volume may have in all its channels and time steps.
inline constexpr std::uint64_t most_tiff_planes = 1 << 24;

/// One slice, with all the samples of its pixels.
struct TiffPlane {
  /// An index into `TiffPlanes::files`.
  std::uint32_t file = 0;
  /// The slice within the page.
  std::uint32_t z = 0;
  /// It is 0 for a plane that was never written, which reads as zeros.
  Bytes directory_offset = 0;
};

/// Collects pages that have one size and type.
class TiffPlanes {
 public:
  /// Returns the index by which `take` knows the file.
  std::uint32_t add_file(const std::filesystem::path& path);
  /// Returns the first plane of `page`. Throws if the page does not match those before it.
  TiffPlane take(std::uint32_t file, const TiffPage& page);
  /// Appends all the planes of `page` to `planes`.
  void append(std::uint32_t file, const TiffPage& page);

  /// The first page that was taken, with the fewest samples that any has.
  const TiffPage& first() const { return *first_; }

  /// Opens `planes`, which lie along the axes of `stack`. It completes `info` with the size, the type and the
  /// missing value. The samples of a pixel are the fastest channels, or else the slices of a lone plane.
  SharedVolume open(const Stack& stack, VolumeInfo info, bool samples_are_slices = false) &&;

  std::vector<TiffPlane> planes;
  std::vector<std::filesystem::path> files;

 private:
  std::optional<TiffPage> first_;
};

/// Opens a stack whose slices all follow the pixels of its only page, uncompressed.
SharedVolume open_run_of_slices(const TiffPage& page, const Stack& stack, VolumeInfo info);

}  // namespace tandem::io
