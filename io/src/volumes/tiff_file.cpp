#include "volumes/tiff_file.hpp"

#include <tiffio.h>

#include <cmath>
#include <cstdarg>
#include <cstdio>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

int keep_tiff_error(TIFF* /*handle*/, void* last_error, const char* /*module*/, const char* format,
                    va_list values) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  *static_cast<std::string*>(last_error) = text.data();
  return 1;
}

// Most warnings are about private tags, and are ignored. But libtiff also only warns about a tag that is cut
// off, which may be the one with the spacing.
int keep_tiff_read_warning(TIFF* handle, void* last_error, const char* module, const char* format,
                           va_list values) {
  return std::string_view(format).starts_with("IO error")
             ? keep_tiff_error(handle, last_error, module, format, values)
             : 1;
}

template <class T>
T tiff_field(TIFF* handle, std::uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(handle, tag, &value);
  return value;
}

// libtiff gives the text of a tag that it does not know together with its length.
std::optional<double> tiff_no_data(TIFF* handle) {
  const TIFFField* const field = TIFFFindField(handle, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
  if (field == nullptr) return std::nullopt;
  const char* text = nullptr;
  std::uint32_t length = 0;
  if (TIFFFieldPassCount(field) != 0) {
    TIFFGetField(handle, TIFFTAG_GDAL_NODATA, &length, &text);
  } else if (TIFFGetField(handle, TIFFTAG_GDAL_NODATA, &text) != 0) {
    length = static_cast<std::uint32_t>(std::strlen(text));
  }
  const std::string_view padded(text, length);
  const std::optional<double> value = parse_real(trim(padded.substr(0, padded.find('\0'))));
  return value && !std::isnan(*value) ? value : std::nullopt;
}

}  // namespace

// Decodes one row at a time, or one row of tiles.
class TiffFile::PageStream final : public ByteStream {
 public:
  PageStream(std::shared_ptr<TiffFile> file, std::uint16_t channel)
      : ByteStream(file->file_.path()), file_(std::move(file)), page_(file_->current_page()) {
    TIFF* const handle = file_->handle_.get();
    if (tiff_field<std::uint16_t>(handle, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
      TIFFSetField(handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    bits_ = tiff_field<std::uint16_t>(handle, TIFFTAG_BITSPERSAMPLE);
    if (tiff_field<std::uint16_t>(handle, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
      stride_ = page_.channels;
      first_sample_ = channel;
    } else {
      plane_ = channel;
    }
    if (channel >= page_.channels) throw damaged_file(path(), "one of its pages has lost a channel");
    tiled_ = TIFFIsTiled(handle) != 0;
    block_width_ = tiled_ ? tiff_field<std::uint32_t>(handle, TIFFTAG_TILEWIDTH) : page_.width;
    block_height_ = tiled_ ? tiff_field<std::uint32_t>(handle, TIFFTAG_TILELENGTH) : 1;
    block_row_size_ = divide_up<Bytes>(Bytes{block_width_} * stride_ * bits_, 8);
    const Bytes block_size = std::max(saturating_product(block_row_size_, block_height_),
                                      tiled_ ? TIFFTileSize64(handle) : TIFFScanlineSize64(handle));
    if (block_size == 0)
      throw damaged_file(path(), "its tiles are {}x{} pixels", block_width_, block_height_);
    if (block_size > 256 * mib || Bytes{page_.width} * block_height_ > 256 * mib)
      throw over_limit(path(), "a tile of more than 256 MiB or a row of tiles of more than 2^28 pixels");
    block_.resize(block_size);
  }

  std::size_t read_some(std::span<std::byte> into) override {
    if (used_ == rows_.size()) {
      if (next_row_ >= page_.height) return 0;
      decode_rows();
    }
    const std::size_t count = std::min(into.size(), rows_.size() - used_);
    std::memcpy(into.data(), &rows_[used_], count);
    used_ += count;
    return count;
  }

 private:
  void decode_rows() {
    TIFF* const handle = file_->handle_.get();
    const std::size_t height = std::min(block_height_, page_.height - next_row_);
    const std::size_t value_size = size_of(page_.type);
    rows_.resize(height * page_.width * value_size);
    for (std::uint32_t x = 0; x < page_.width; x += block_width_) {
      if ((tiled_ ? TIFFReadTile(handle, block_.data(), x, next_row_, 0, plane_)
                  : TIFFReadScanline(handle, block_.data(), next_row_, plane_)) < 0) {
        throw file_->failure();
      }
      for (std::size_t y = 0; y < height; ++y) {
        unpack(&block_[y * block_row_size_], std::min(block_width_, page_.width - x),
               &rows_[(y * page_.width + x) * value_size]);
      }
    }
    next_row_ += block_height_;
    used_ = 0;
  }

  void unpack(const std::uint8_t* from, std::size_t count, std::uint8_t* to) const {
    const std::size_t size = size_of(page_.type);
    if (bits_ == size * 8 && stride_ == 1) {
      std::memcpy(to, from, count * size);
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t sample = i * stride_ + first_sample_;
      if (bits_ == size * 8) {
        std::memcpy(to + i * size, from + sample * size, size);
        continue;
      }
      std::uint16_t value = 0;  // Masks have 1 bit and some cameras 12. The highest bit comes first.
      for (std::size_t bit = sample * bits_, end = bit + bits_; bit < end; ++bit) {
        value = static_cast<std::uint16_t>(value << 1 | (from[bit / 8] >> (7 - bit % 8) & 1));
      }
      if (size == 1) to[i] = static_cast<std::uint8_t>(value);
      if (size == 2) std::memcpy(to + i * size, &value, size);
    }
  }

  std::shared_ptr<TiffFile> file_;
  TiffPage page_;
  std::size_t bits_ = 0;
  // The channel is either every `stride_`th sample from `first_sample_`, or a plane of its own.
  std::size_t stride_ = 1;
  std::size_t first_sample_ = 0;
  std::uint16_t plane_ = 0;
  bool tiled_ = false;
  std::uint32_t block_width_ = 0;
  std::uint32_t block_height_ = 0;
  Bytes block_row_size_ = 0;
  std::vector<std::uint8_t> block_;
  std::vector<std::uint8_t> rows_;
  std::size_t used_ = 0;
  std::uint32_t next_row_ = 0;
};

TiffFile::TiffFile(const std::filesystem::path& path) : file_(path), handle_(nullptr, TIFFClose) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_tiff_error, &last_error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_tiff_read_warning, &last_error_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), gib);
  handle_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));  // "m": read, do not map.
  if (!handle_) throw failure();
}

bool TiffFile::is_big_endian() const { return TIFFIsBigEndian(handle_.get()) != 0; }

Error TiffFile::failure() const {
  return format_error(file_.path(), "is cut short or damaged: {}. Copy or export it again.",
                      excerpt(last_error_));
}

TiffPage TiffFile::current_page() const {
  TIFF* const handle = handle_.get();
  const auto format = tiff_field<std::uint16_t>(handle, TIFFTAG_SAMPLEFORMAT);
  const auto bits = tiff_field<std::uint16_t>(handle, TIFFTAG_BITSPERSAMPLE);
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  const std::string_view family = is_unsigned                     ? "uint"
                                  : format == SAMPLEFORMAT_INT    ? "int"
                                  : format == SAMPLEFORMAT_IEEEFP ? "float"
                                                                  : "complex";
  const auto type =
      parse_scalar_type(fmt::format("{}{}", family, is_unsigned && bits < 16 ? (bits + 7) / 8 * 8 : bits));
  if (!type) {
    throw format_error(file_.path(),
                       "has pixels of type {}{}, which Tandem does not read. Save it with 8, 16 or 32 bits.",
                       family, bits);
  }
  const char* const description = tiff_field<const char*>(handle, TIFFTAG_IMAGEDESCRIPTION);
  return {.directory_offset = TIFFCurrentDirOffset(handle),
          .width = tiff_field<std::uint32_t>(handle, TIFFTAG_IMAGEWIDTH),
          .height = tiff_field<std::uint32_t>(handle, TIFFTAG_IMAGELENGTH),
          .type = *type,
          .channels = std::max<unsigned>(tiff_field<std::uint16_t>(handle, TIFFTAG_SAMPLESPERPIXEL), 1),
          .data_offset = TIFFGetStrileOffset(handle, 0),
          .x_resolution = tiff_field<float>(handle, TIFFTAG_XRESOLUTION),
          .y_resolution = tiff_field<float>(handle, TIFFTAG_YRESOLUTION),
          .description = description != nullptr ? description : "",
          .no_data = tiff_no_data(handle)};
}

std::vector<TiffPage> TiffFile::pages() {
  TIFF* const handle = handle_.get();
  std::vector<TiffPage> pages;
  while (true) {
    if ((tiff_field<std::uint32_t>(handle, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) {
      pages.push_back(current_page());
      const std::uint32_t blocks =
          TIFFIsTiled(handle) != 0 ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
      const std::string what = fmt::format("page {}", pages.size());
      for (std::uint32_t block = 0; block < blocks; ++block) {
        const Bytes offset = TIFFGetStrileOffset(handle, block);
        const Bytes size = TIFFGetStrileByteCount(handle, block);
        if (offset == 0 || size == 0) throw damaged_file(file_.path(), "part of {} is missing", what);
        file_.require(offset, size, what);
      }
    }
    if (last_error_.starts_with("IO error")) throw failure();
    if (TIFFLastDirectory(handle) != 0) return pages;
    if (TIFFReadDirectory(handle) == 0) throw failure();
  }
}

Stream TiffFile::read_page(std::shared_ptr<TiffFile> file, Bytes directory_offset, std::uint16_t channel) {
  TIFF* const handle = file->handle_.get();
  if (TIFFCurrentDirOffset(handle) != directory_offset &&
      TIFFSetSubDirectory(handle, directory_offset) == 0) {
    throw file->failure();
  }
  return std::make_unique<PageStream>(std::move(file), channel);
}

}  // namespace tandem::io
