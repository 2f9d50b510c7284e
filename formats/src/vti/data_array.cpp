// A DataArray is text, Base64 or raw bytes. Unless it is text, a header gives its size, or the sizes of its
// compressed blocks.

#include "vti/data_array.hpp"

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

using io::Stream;

// Returns whether `packed` unpacks to exactly the size of `block`.
using Unpack = bool (*)(std::span<const std::uint8_t> packed, std::span<std::uint8_t> block);

bool unpack_zlib(std::span<const std::uint8_t> packed, std::span<std::uint8_t> block) {
  // Where zlib counts in 32 bits, a larger block fails the last comparison.
  auto size = static_cast<uLongf>(block.size());
  return uncompress(block.data(), &size, packed.data(), static_cast<uLong>(packed.size())) == Z_OK &&
         size == block.size();
}

bool unpack_lz4(std::span<const std::uint8_t> packed, std::span<std::uint8_t> block) {
  return LZ4_decompress_safe(reinterpret_cast<const char*>(packed.data()),
                             reinterpret_cast<char*>(block.data()), static_cast<int>(packed.size()),
                             static_cast<int>(block.size())) == std::ssize(block);
}

bool unpack_lzma(std::span<const std::uint8_t> packed, std::span<std::uint8_t> block) {
  std::uint64_t most_memory = 256 * mib;
  std::size_t used = 0;
  std::size_t size = 0;
  return lzma_stream_buffer_decode(&most_memory, 0, nullptr, packed.data(), &used, packed.size(),
                                   block.data(), &size, block.size()) == LZMA_OK &&
         size == block.size();
}

Unpack unpacker_of(const std::filesystem::path& path, std::string_view compressor) {
  if (compressor == "vtkZLibDataCompressor") return unpack_zlib;
  if (compressor == "vtkLZ4DataCompressor") return unpack_lz4;
  if (compressor == "vtkLZMADataCompressor") return unpack_lzma;
  throw io::format_error(
      path, "has the compressor '{}', which Tandem does not read. Save it with zlib, LZ4 or LZMA.",
      io::short_excerpt(compressor));
}

struct CompressedBlocks {
  Unpack unpack = nullptr;
  Bytes whole_size = 0;
  Bytes block_size = 0;  // Unpacked. The last block may be shorter.
  std::vector<Bytes> packed_sizes;
};

// Reads a few megabytes of blocks at a time, and unpacks them on all cores.
class BlockStream final : public io::ByteStream {
 public:
  BlockStream(Stream packed, std::shared_ptr<const CompressedBlocks> blocks)
      : ByteStream(packed->path()), packed_(std::move(packed)), blocks_(std::move(blocks)) {}

  std::size_t read_some(std::span<std::byte> into) override {
    if (used_ == batch_.size() && next_ < blocks_->packed_sizes.size()) unpack_batch();
    const std::size_t count = std::min(into.size(), batch_.size() - used_);
    std::copy_n(std::as_bytes(std::span(batch_)).begin() + used_, count, into.begin());
    used_ += count;
    return count;
  }

 private:
  void unpack_batch() {
    const Bytes block_size = blocks_->block_size;
    const std::size_t count =
        std::min(std::max<Bytes>(8 * mib / block_size, 1), blocks_->packed_sizes.size() - next_);
    std::vector<std::vector<std::uint8_t>> packed(count);
    for (std::size_t i = 0; i < count; ++i) {
      packed[i].resize(blocks_->packed_sizes[next_ + i]);
      packed_->read(std::as_writable_bytes(std::span(packed[i])));
    }
    batch_.resize(std::min(count * block_size, blocks_->whole_size - next_ * block_size));
    run_in_parallel(count, [&](std::size_t i) {
      const std::span rest = std::span(batch_).subspan(i * block_size);
      if (!blocks_->unpack(packed[i], rest.first(std::min(rest.size(), block_size))))
        throw io::damaged_file(path(), "its compressed data cannot be unpacked");
    });
    next_ += count;
    used_ = 0;
  }

  Stream packed_;
  std::shared_ptr<const CompressedBlocks> blocks_;
  std::vector<std::uint8_t> batch_;
  std::size_t used_ = 0;
  std::size_t next_ = 0;
};

// The bytes of one array, from the start of its header.
struct EncodedArray {
  io::SharedFile file;
  ByteRange range;
  bool is_base64 = false;
  ScalarType header_type = ScalarType::uint32;
  std::endian order = std::endian::little;

  Stream open(Bytes skipped = 0) const {
    Stream stream = io::file_stream(file, range.begin, range.end);
    if (is_base64) stream = io::parsed_base64(std::move(stream));
    stream->skip(skipped);
    return stream;
  }

  Bytes take_number(io::ByteStream& stream) const {
    std::array<std::byte, 8> bytes{};
    stream.read(std::span(bytes).first(size_of(header_type)));
    return size_of(header_type) == 4 ? io::load<std::uint32_t>(bytes.data(), order)
                                     : io::load<Bytes>(bytes.data(), order);
  }

  void require(Bytes bytes) const {
    const Bytes room = range.end - std::min(range.begin, range.end);
    if (bytes > (is_base64 ? room / 4 * 3 : room))
      throw io::cut_file(file->path(), "an array has fewer than its {} bytes", bytes);
  }

  void check_size(Bytes stated, Bytes needed) const {
    if (stated != needed)
      throw io::damaged_file(file->path(), "an array has {} bytes, and its grid needs {}", stated, needed);
  }
};

std::function<Stream()> locate_blocks(const EncodedArray& array, Unpack unpack, Bytes size) {
  constexpr Bytes largest_block = gib;
  constexpr Bytes best_ratio = 10'000;  // LZMA reaches about 7,000.
  const Stream header = array.open();
  const Bytes count = array.take_number(*header);
  CompressedBlocks blocks{.unpack = unpack, .whole_size = size, .block_size = array.take_number(*header)};
  const Bytes last_size = array.take_number(*header);
  const Bytes header_size = io::saturating_product(io::saturating_sum(count, 3), size_of(array.header_type));
  array.require(header_size);
  if (count == 0 || blocks.block_size == 0 || last_size > blocks.block_size) array.check_size(0, size);
  array.check_size(io::saturating_sum(io::saturating_product(count - 1, blocks.block_size),
                                      last_size > 0 ? last_size : blocks.block_size),
                   size);
  blocks.block_size = std::min(blocks.block_size, size);
  Bytes total = header_size;
  for (Bytes i = 0; i < count; ++i) {
    const Bytes packed = blocks.packed_sizes.emplace_back(array.take_number(*header));
    if (std::max(packed, blocks.block_size) > largest_block)
      throw io::over_limit(array.file->path(), "a compressed block of more than {}",
                           format_bytes(largest_block));
    total += packed;
  }
  array.require(std::max(total, size / best_ratio));
  return [=, shared = std::make_shared<const CompressedBlocks>(std::move(blocks))] {
    return std::make_unique<BlockStream>(array.open(header_size), shared);
  };
}

}  // namespace

io::VoxelLayout locate_data_array(const VtkXml& xml, pugi::xml_node array, ScalarType type, Bytes size) {
  const pugi::xml_node root = xml.root();
  const auto says = [](pugi::xml_node node, const char* attribute, std::string_view value) {
    return node.attribute(attribute).value() == value;
  };
  EncodedArray encoded{
      .file = xml.file(),
      .range = VtkXml::text_of(array),
      .is_base64 = says(array, "format", "binary"),
      .header_type = says(root, "header_type", "UInt64") ? ScalarType::uint64 : ScalarType::uint32,
      .order = says(root, "byte_order", "BigEndian") ? std::endian::big : std::endian::little};
  if (says(array, "format", "appended")) {
    encoded.range = xml.appended();
    encoded.range.begin = io::saturating_sum(encoded.range.begin, array.attribute("offset").as_ullong());
    encoded.is_base64 = !says(root.child("AppendedData"), "encoding", "raw");
  } else if (!encoded.is_base64) {
    encoded.require(size / size_of(type));
    return {.open = [=] {
      // This checks that no value is left over.
      return io::joined(encoded.file->path(), 1, size,
                        [=](std::size_t) { return io::parsed_numbers(encoded.open(), type); });
    }};
  }
  io::VoxelLayout layout{.order = encoded.order};
  if (const std::string_view compressor = root.attribute("compressor").value(); !compressor.empty()) {
    layout.open = locate_blocks(encoded, unpacker_of(xml.file()->path(), compressor), size);
    return layout;
  }
  const Bytes header_size = size_of(encoded.header_type);
  encoded.check_size(encoded.take_number(*encoded.open()), size);
  encoded.require(io::saturating_sum(size, header_size));
  if (!encoded.is_base64) layout.file = encoded.file;
  layout.offset = encoded.range.begin + header_size;
  layout.open = [=] { return encoded.open(header_size); };
  return layout;
}

}  // namespace tandem::formats
