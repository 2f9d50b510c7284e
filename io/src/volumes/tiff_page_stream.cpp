// The pixels of one page of a TIFF file.

#include <utility>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "volumes/tiff_field.hpp"
#include "volumes/tiff_file.hpp"

namespace tandem::io {

// Decodes one row at a time, or one row of tiles, or one strip of a page that has several slices.
class TiffFile::PageStream final : public ByteStream {
 public:
  PageStream(std::shared_ptr<TiffFile> file, std::uint16_t channel, std::uint32_t z)
      : ByteStream(file->file_.path()), file_(std::move(file)), page_(file_->current_page()), z_(z) {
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
    block_depth_ = tiled_ ? std::max(tiff_field<std::uint32_t>(handle, TIFFTAG_TILEDEPTH), 1U) : 1;
    if (!tiled_ && page_.depth > 1) find_deep_strips();
    block_row_size_ = divide_up<Bytes>(Bytes{block_width_} * stride_ * bits_, 8);
    const Bytes block_size =
        std::max(saturating_product(block_row_size_, Bytes{block_height_} * block_depth_),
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
  void find_deep_strips() {
    const std::vector<std::uint64_t> rows = file_->stored_numbers(TIFFTAG_ROWSPERSTRIP);
    block_height_ = static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(rows.empty() ? page_.height : rows.front(), 1, page_.height));
    strip_offsets_ = file_->stored_numbers(TIFFTAG_STRIPOFFSETS);
    strip_sizes_ = file_->stored_numbers(TIFFTAG_STRIPBYTECOUNTS);
  }

  void read_deep_strip(std::size_t height) {
    const std::uint64_t strips_in_slice = divide_up<std::uint64_t>(page_.height, block_height_);
    const std::uint64_t strip =
        (std::uint64_t{plane_} * page_.depth + z_) * strips_in_slice + next_row_ / block_height_;
    if (strip >= std::min(strip_offsets_.size(), strip_sizes_.size()))
      throw damaged_file(path(), "one of its pages has too few strips for its {} slices", page_.depth);
    decode_block(strip_offsets_[strip], strip_sizes_[strip], height * block_row_size_);
  }

  // libtiff itself decodes only the first slice of a page or a tile that has several.
  void decode_block(Bytes offset, Bytes packed_size, Bytes size) {
    std::string packed = file_->file_.read_some(offset, std::min(packed_size, gib));
    if (packed.empty() || TIFFReadFromUserBuffer(file_->handle_.get(), 0, packed.data(), std::ssize(packed),
                                                 block_.data(), static_cast<tmsize_t>(size)) == 0) {
      throw file_->failure();
    }
  }

  // Returns the first row of this slice within the tile.
  const std::uint8_t* read_tile(std::uint32_t x) {
    TIFF* const handle = file_->handle_.get();
    if (block_depth_ == 1) {
      if (TIFFReadTile(handle, block_.data(), x, next_row_, z_, plane_) < 0) throw file_->failure();
      return block_.data();
    }
    const Bytes slice = z_ % block_depth_ * block_row_size_ * block_height_;
    const std::array<Bytes, 3> layer = {page_.directory_offset, plane_, z_ / block_depth_};
    auto& kept = file_->kept_tiles_;
    if (std::exchange(file_->kept_layer_, layer) != layer) kept.clear();
    const std::uint32_t tile = TIFFComputeTile(handle, x, next_row_, z_, plane_);
    if (kept.contains(tile)) return &kept.at(tile)[slice];
    decode_block(TIFFGetStrileOffset(handle, tile), TIFFGetStrileByteCount(handle, tile), block_.size());
    constexpr Bytes most_kept = 64 * mib;
    if ((kept.size() + 1) * block_.size() <= most_kept) kept.emplace(tile, block_);
    return &block_[slice];
  }

  void decode_rows() {
    const std::size_t height = std::min(block_height_, page_.height - next_row_);
    const std::size_t value_size = size_of(page_.type);
    rows_.resize(height * page_.width * value_size);
    for (std::uint32_t x = 0; x < page_.width; x += block_width_) {
      const std::uint8_t* block = block_.data();
      if (tiled_) {
        block = read_tile(x);
      } else if (page_.depth > 1) {
        read_deep_strip(height);
      } else if (TIFFReadScanline(file_->handle_.get(), block_.data(), next_row_, plane_) < 0) {
        throw file_->failure();
      }
      for (std::size_t y = 0; y < height; ++y) {
        unpack(block + y * block_row_size_, std::min(block_width_, page_.width - x),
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
  std::uint32_t z_;
  std::size_t bits_ = 0;
  // The channel is either every `stride_`th sample from `first_sample_`, or a plane of its own.
  std::size_t stride_ = 1;
  std::size_t first_sample_ = 0;
  std::uint16_t plane_ = 0;
  bool tiled_ = false;
  std::uint32_t block_width_ = 0;
  std::uint32_t block_height_ = 0;
  std::uint32_t block_depth_ = 1;
  Bytes block_row_size_ = 0;
  std::vector<std::uint64_t> strip_offsets_;
  std::vector<std::uint64_t> strip_sizes_;
  std::vector<std::uint8_t> block_;
  std::vector<std::uint8_t> rows_;
  std::size_t used_ = 0;
  std::uint32_t next_row_ = 0;
};

Stream TiffFile::read_page(std::shared_ptr<TiffFile> file, Bytes directory_offset, std::uint16_t channel,
                           std::uint32_t z) {
  TIFF* const handle = file->handle_.get();
  if (TIFFCurrentDirOffset(handle) != directory_offset &&
      TIFFSetSubDirectory(handle, directory_offset) == 0) {
    throw file->failure();
  }
  return std::make_unique<PageStream>(std::move(file), channel, z);
}

}  // namespace tandem::io
