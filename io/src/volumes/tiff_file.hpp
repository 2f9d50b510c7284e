#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tandem/io/detail/byte_stream.hpp>
#include <tandem/io/scalar_type.hpp>

struct tiff;

namespace tandem::io {

struct TiffPage {
  Bytes directory_offset = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  ScalarType type = ScalarType::uint8;
  unsigned channels = 1;
  Bytes data_offset = 0;
  /// The pixels per unit, or 0 if the page does not say.
  float x_resolution = 0;
  float y_resolution = 0;
  std::string description;
  /// The value that GDAL's tag declares to be missing.
  std::optional<double> no_data;
};

/// One TIFF file, read through libtiff. The library's errors become exceptions.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  const File& file() const { return file_; }
  bool is_big_endian() const;
  /// Returns every page except thumbnails. Throws if one does not lie within the file.
  std::vector<TiffPage> pages();

  /// One channel of a page, top row first, in this machine's byte order. A file reads one page at a time.
  static Stream read_page(std::shared_ptr<TiffFile> file, Bytes directory_offset, std::uint16_t channel);

 private:
  class PageStream;

  TiffPage current_page() const;
  Error failure() const;

  File file_;
  std::string last_error_;
  std::unique_ptr<tiff, void (*)(tiff*)> handle_;
};

}  // namespace tandem::io
