#pragma once

// What OME-XML says of the images in a set of TIFF files.

#include <tandem/io/detail/stored_volume.hpp>

namespace tandem::io {

/// Planes that follow one another in one file, as a TiffData element lists them.
struct OmeRun {
  /// It is empty for the file that holds the XML.
  std::string file;
  std::uint64_t first_page = 0;
  /// The z, the channel and the time step of the first plane.
  std::array<std::uint64_t, 3> first_plane{};
  /// If it is absent, the run takes all the pages that are left.
  std::optional<std::uint64_t> count;
};

/// One image, such as a stage position.
struct OmeImage {
  std::string name;
  /// The order of its planes. The length of the channels also counts the samples of a pixel.
  Stack planes;
  /// For z and for time, how many places along another axis, such as angle or lifetime, each place holds.
  std::uint64_t within_z = 1;
  std::uint64_t within_time = 1;
  std::vector<OmeRun> runs;
  /// Its place, units and the names of its channels.
  VolumeInfo info;
};

struct OmeDocument {
  std::vector<OmeImage> images;
  /// The file that has the XML for the whole set, if this one only points to it.
  std::string metadata_file;
};

/// The order of an image's pages, if each pixel of a page has `samples` of the channels.
Stack without_samples(Stack planes, unsigned samples);

/// Returns nothing unless `text` is OME-XML. Throws if it is OME-XML but not well formed.
std::optional<OmeDocument> parse_ome_xml(const std::filesystem::path& path, std::string_view text);

}  // namespace tandem::io
