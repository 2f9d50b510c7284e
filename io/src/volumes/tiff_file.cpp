#include "volumes/tiff_file.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include "volumes/tiff_field.hpp"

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

TiffFile::TiffFile(const std::filesystem::path& path) : file_(path), handle_(open_handle(), TIFFClose) {
  if (!handle_) throw failure();
}

TIFF* TiffFile::open_handle() {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_tiff_error, &last_error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_tiff_read_warning, &last_error_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), gib);
  const auto read = [](thandle_t owner, void* into, tmsize_t most) -> tmsize_t {
    TiffFile& self = *static_cast<TiffFile*>(owner);
    const Bytes count =
        std::min<Bytes>(most, self.file_.size() - std::min(self.position_, self.file_.size()));
    try {
      self.file_.read(self.position_, {static_cast<std::byte*>(into), count});
    } catch (const Error&) {
      return -1;
    }
    self.position_ += count;
    return static_cast<tmsize_t>(count);
  };
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto seek = [](thandle_t owner, toff_t offset, int origin) -> toff_t {
    TiffFile& self = *static_cast<TiffFile*>(owner);
    const Bytes base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? self.position_ : self.file_.size();
    return self.position_ = base + offset;
  };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t owner) -> toff_t { return static_cast<TiffFile*>(owner)->file_.size(); };
  // The mode "m" turns mapping off.
  return TIFFClientOpenExt(file_.path().string().c_str(), "rm", this, read, write, seek, close, size, nullptr,
                           nullptr, options.get());
}

bool TiffFile::is_big_endian() const { return TIFFIsBigEndian(handle_.get()) != 0; }

Error TiffFile::failure() const {
  // Zeiss stores the bits per sample of two channels in a way that TIFF does not allow.
  if (lower_extension(file_.path()) == ".lsm") {
    return format_error(file_.path(),
                        "is damaged, or in a form of LSM that Tandem does not read: {}. Convert it with "
                        "Bio-Formats: `bfconvert IN.lsm OUT.ome.tif`.",
                        excerpt(last_error_));
  }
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
  const auto compression = tiff_field<std::uint16_t>(handle, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    throw format_error(file_.path(),
                       "has the compression {}, which libtiff does not read. Convert it with Bio-Formats: "
                       "`bfconvert -compression LZW IN OUT.ome.tif`.",
                       compression);
  }
  const char* const description = tiff_field<const char*>(handle, TIFFTAG_IMAGEDESCRIPTION);
  const char* const software = tiff_field<const char*>(handle, TIFFTAG_SOFTWARE);
  return {.directory_offset = TIFFCurrentDirOffset(handle),
          .width = tiff_field<std::uint32_t>(handle, TIFFTAG_IMAGEWIDTH),
          .height = tiff_field<std::uint32_t>(handle, TIFFTAG_IMAGELENGTH),
          .type = *type,
          .depth = std::max(tiff_field<std::uint32_t>(handle, TIFFTAG_IMAGEDEPTH), 1U),
          .channels = std::max<unsigned>(tiff_field<std::uint16_t>(handle, TIFFTAG_SAMPLESPERPIXEL), 1),
          .has_planes = tiff_field<std::uint16_t>(handle, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
          .is_rgb = tiff_field<std::uint16_t>(handle, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB,
          .is_compressed = compression != COMPRESSION_NONE,
          .data_offset = TIFFGetStrileOffset(handle, 0),
          .x_resolution = tiff_field<float>(handle, TIFFTAG_XRESOLUTION),
          .y_resolution = tiff_field<float>(handle, TIFFTAG_YRESOLUTION),
          .description = description != nullptr ? description : "",
          .software = software != nullptr ? software : "",
          .no_data = tiff_no_data(handle)};
}

bool TiffFile::is_at_last_page() const { return TIFFLastDirectory(handle_.get()) != 0; }

std::vector<std::uint64_t> TiffFile::numbers_at(Bytes offset, std::uint64_t count, Bytes size) const {
  const std::endian order = is_big_endian() ? std::endian::big : std::endian::little;
  file_.require(offset, saturating_product(count, size), "a page's tags");
  const std::string bytes = file_.read_some(offset, count * size);
  std::vector<std::uint64_t> numbers(count);
  for (std::size_t i = 0; i < count; ++i) {
    const char* const at = &bytes[i * size];
    numbers[i] = size == 1   ? load<std::uint8_t>(at, order)
                 : size == 2 ? load<std::uint16_t>(at, order)
                 : size == 4 ? load<std::uint32_t>(at, order)
                             : load<std::uint64_t>(at, order);
  }
  return numbers;
}

std::map<std::uint16_t, TiffTag> TiffFile::tags() const {
  // A count comes first. Each entry then has a tag, a type, a count, and the values or their offset. The
  // offset of the next page comes last, and libtiff takes one that is cut off for the end of the file.
  const bool is_big = TIFFIsBigTIFF(handle_.get()) != 0;
  const Bytes word = is_big ? 8 : 4;
  const Bytes count_size = is_big ? 8 : 2;
  const Bytes entry_size = 4 + 2 * word;
  const Bytes start = TIFFCurrentDirOffset(handle_.get()) + count_size;
  const Bytes list_size =
      saturating_product(numbers_at(start - count_size, 1, count_size).front(), entry_size);
  file_.require(start, saturating_sum(list_size, word), "a page's tags");
  const std::string list = file_.read_some(start, list_size);
  const std::endian order = is_big_endian() ? std::endian::big : std::endian::little;
  const auto word_at = [&](Bytes at) {
    return is_big ? load<std::uint64_t>(&list[at], order) : load<std::uint32_t>(&list[at], order);
  };
  std::map<std::uint16_t, TiffTag> found;
  for (Bytes at = 0; at < list.size(); at += entry_size) {
    const auto type = std::min<std::uint16_t>(load<std::uint16_t>(&list[at + 2], order), TIFF_IFD8);
    const Bytes size = std::max(TIFFDataWidth(static_cast<TIFFDataType>(type)), 1);
    const std::uint64_t count = word_at(at + 4);
    const Bytes values = at + 4 + word;
    found.try_emplace(load<std::uint16_t>(&list[at], order),
                      TiffTag{count, size, count <= word / size ? start + values : word_at(values)});
  }
  return found;
}

std::optional<TiffTag> TiffFile::find_tag(std::uint16_t tag) const {
  const std::map<std::uint16_t, TiffTag> all = tags();
  return all.contains(tag) ? std::optional(all.at(tag)) : std::nullopt;
}

// A cut that takes only a thumbnail or a private tag may have taken later pages too.
void TiffFile::require_whole_page() const {
  for (const auto& [number, tag] : tags())
    file_.require(tag.offset, saturating_product(tag.count, tag.value_size), "a page's tags");
  TIFF* const handle = handle_.get();
  if ((tiff_field<std::uint32_t>(handle, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) return;
  const bool is_tiled = TIFFIsTiled(handle) != 0;
  const std::vector<std::uint64_t> offsets =
      stored_numbers(is_tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
  const std::vector<std::uint64_t> sizes =
      stored_numbers(is_tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
  for (std::size_t i = 0; i < std::min(offsets.size(), sizes.size()); ++i)
    file_.require(offsets[i], sizes[i], "a thumbnail");
}

std::vector<std::uint64_t> TiffFile::stored_numbers(std::uint16_t tag) const {
  const std::optional<TiffTag> found = find_tag(tag);
  return found ? numbers_at(found->offset, found->count, found->value_size) : std::vector<std::uint64_t>();
}

void TiffFile::check_blocks(const TiffPage& page, std::string_view what) const {
  const auto check = [&](Bytes offset, Bytes size) {
    if (offset == 0 || size == 0) throw damaged_file(file_.path(), "part of {} is missing", what);
    file_.require(offset, size, what);
  };
  TIFF* const handle = handle_.get();
  const bool is_tiled = TIFFIsTiled(handle) != 0;
  if (!is_tiled && page.depth > 1) {
    const std::vector<std::uint64_t> offsets = stored_numbers(TIFFTAG_STRIPOFFSETS);
    std::vector<std::uint64_t> sizes = stored_numbers(TIFFTAG_STRIPBYTECOUNTS);
    if (offsets.size() < page.depth) check(0, 0);
    sizes.resize(offsets.size());
    for (std::size_t strip = 0; strip < offsets.size(); ++strip) check(offsets[strip], sizes[strip]);
    return;
  }
  const std::uint32_t blocks = is_tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
  for (std::uint32_t block = 0; block < blocks; ++block)
    check(TIFFGetStrileOffset(handle, block), TIFFGetStrileByteCount(handle, block));
}

std::vector<TiffPage> TiffFile::pages() {
  TIFF* const handle = handle_.get();
  std::vector<TiffPage> pages;
  for (std::size_t index = 0;; ++index) {
    if ((tiff_field<std::uint32_t>(handle, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) {
      pages.push_back(current_page());
      pages.back().index = index;
      check_blocks(pages.back(), fmt::format("page {}", pages.size()));
      pages.back().software = std::string();
      // Of later pages, only tifffile's descriptions matter, and others can be long.
      if (pages.size() > 1 && !pages.back().description.starts_with('{'))
        pages.back().description = std::string();
    }
    if (last_error_.starts_with("IO error")) throw failure();
    require_whole_page();
    if (is_at_last_page()) break;
    if (TIFFReadDirectory(handle) == 0) throw failure();
  }
  if (pages.empty()) throw format_error(file_.path(), "holds only thumbnails. Export the full-size image.");
  return pages;
}

}  // namespace tandem::io
