#pragma once

#include <tandem/io/detail/format_table.hpp>

#include "zarr/zarr_metadata.hpp"

namespace tandem::formats {

/// One entry of the "multiscales" of an OME-Zarr group.
struct OmeImage {
  /// The group, whose attributes are those under "ome" in version 0.5.
  std::shared_ptr<const ZarrNode> group;
  std::size_t index = 0;
  /// The paths of its arrays from the root of the store, the largest first.
  std::vector<std::string> levels;
};

/// The images of a group, which may have none.
std::vector<OmeImage> ome_images_of(ZarrNode group);

/// Opens the image with `first_level` as its full size. `info` has the name, the part and its note.
io::SharedVolume open_ome_image(const OmeImage& image, std::size_t first_level, VolumeInfo info);

}  // namespace tandem::formats
