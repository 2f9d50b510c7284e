#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tandem/io/detail/byte_stream.hpp>
#include <tandem/io/scalar_type.hpp>

struct tiff;

namespace tandem::io {

struct TiffPage {
  /// Its place among all the file's pages, thumbnails included.
  std::size_t index = 0;
  Bytes directory_offset = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  ScalarType type = ScalarType::uint8;
  /// How many slices the page holds, by its ImageDepth.
  std::uint32_t depth = 1;
  unsigned channels = 1;
  /// Whether each channel is stored apart from the others.
  bool has_planes = false;
  bool is_rgb = false;
  bool is_compressed = false;
  Bytes data_offset = 0;
  /// The pixels per unit, or 0 if the page does not say.
  float x_resolution = 0;
  float y_resolution = 0;
  std::string description;
  /// Only `TiffFile::current_page` sets it, since some programs fill it with their settings on every page.
  std::string software;
  /// The value that GDAL's tag declares to be missing.
  std::optional<double> no_data;
};

/// A tag as the file stores it.
struct TiffTag {
  std::uint64_t count = 0;
  Bytes value_size = 0;
  /// Where the values lie in the file.
  Bytes offset = 0;
};

/// One TIFF file, read through libtiff. The library's errors become exceptions.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  const File& file() const { return file_; }
  bool is_big_endian() const;
  /// The current page is the first, until `pages` or `read_page` is called.
  TiffPage current_page() const;
  bool is_at_last_page() const;
  std::optional<TiffTag> find_tag(std::uint16_t tag) const;
  /// Returns every page except thumbnails. Throws if one does not lie within the file.
  std::vector<TiffPage> pages();

  /// One channel of one slice of a page, top row first, in this machine's byte order. A file reads one at a
  /// time.
  static Stream read_page(std::shared_ptr<TiffFile> file, Bytes directory_offset, std::uint16_t channel,
                          std::uint32_t z);

 private:
  class PageStream;

  /// Lets libtiff read through `file_`. Its own way of opening would keep others from replacing the file on
  /// Windows.
  tiff* open_handle();
  Error failure() const;
  /// Reads `count` whole numbers of `size` bytes each.
  std::vector<std::uint64_t> numbers_at(Bytes offset, std::uint64_t count, Bytes size) const;
  /// The current page's tags, by their numbers. Throws if their list is cut.
  std::map<std::uint16_t, TiffTag> tags() const;
  /// The whole numbers of a tag of the current page. libtiff gives only the strips of a page's first slice.
  std::vector<std::uint64_t> stored_numbers(std::uint16_t tag) const;
  /// Throws unless the current page's tags, their values and a thumbnail's pixels all lie within the file.
  void require_whole_page() const;
  void check_blocks(const TiffPage& page, std::string_view what) const;

  File file_;
  /// Where libtiff reads next.
  Bytes position_ = 0;
  std::string last_error_;
  std::unique_ptr<tiff, void (*)(tiff*)> handle_;
  /// Tiles that span several slices, kept for the next slice. They belong to one page, plane and layer.
  std::array<Bytes, 3> kept_layer_{};
  std::map<std::uint32_t, std::vector<std::uint8_t>> kept_tiles_;
};

}  // namespace tandem::io
