#include "codecs/codecs.hpp"

#include <blosc.h>
#include <lzf.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <ranges>

#include <tandem/io/detail/scalars.hpp>

namespace tandem::formats {
namespace {

// Each of these returns how many bytes it wrote, or 0 if `from` is damaged or `to` is too small.

std::size_t inflate_into(const ByteBuffer& from, const ByteBuffer& to) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(from.data()),
                  .avail_in = static_cast<uInt>(from.size()),
                  .next_out = reinterpret_cast<Bytef*>(to.data()),
                  .avail_out = static_cast<uInt>(to.size())};
  constexpr int with_either_header = 32;
  if (inflateInit2(&stream, MAX_WBITS + with_either_header) != Z_OK) throw std::bad_alloc();
  const bool has_ended = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return has_ended ? stream.total_out : 0;
}

std::size_t unzstd_into(const ByteBuffer& from, const ByteBuffer& to) {
  const std::size_t size = ZSTD_decompress(to.data(), to.size(), from.data(), from.size());
  return ZSTD_isError(size) != 0 ? 0 : size;
}

std::size_t unblosc_into(const ByteBuffer& from, const ByteBuffer& to) {
  std::size_t size = 0;
  if (blosc_cbuffer_validate(from.data(), from.size(), &size) != 0) return 0;
  return std::max(blosc_decompress_ctx(from.data(), to.data(), std::min(size, to.size()), 1), 0);
}

std::size_t unshuffle_into(const ByteBuffer& from, const ByteBuffer& to, Bytes element_size) {
  if (from.size() > to.size()) return 0;
  const std::size_t count = from.size() / element_size;
  for (std::size_t byte = 0; byte < element_size; ++byte)
    BoxCopy({count}, {1}, {element_size}, 1).from_memory(from.data() + byte * count, to.data() + byte);
  std::ranges::copy(from.span().subspan(count * element_size), to.data() + count * element_size);
  return from.size();
}

std::uint32_t crc32c_of(std::span<const std::byte> bytes) {
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

// Both sums are taken modulo 65535, over big-endian words. HDF5 writes 65535 where the remainder is 0.
bool has_fletcher32(std::span<const std::byte> bytes, std::uint32_t stored) {
  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    sum += std::to_integer<unsigned>(bytes[at]) << 8;
    if (at + 1 < bytes.size()) sum += std::to_integer<unsigned>(bytes[at + 1]);
    sum_of_sums += sum;
    if (at % (64 * kib) == 0) sum_of_sums %= 65535;
  }
  return sum % 65535 == (stored & 0xFFFF) % 65535 && sum_of_sums % 65535 == (stored >> 16) % 65535;
}

ByteBuffer without_checksum(ByteBuffer bytes, Codec codec) {
  if (bytes.size() < 4) return {};
  const auto stored = io::load<std::uint32_t>(bytes.span().last(4).data(), std::endian::little);
  bytes.shrink_to(bytes.size() - 4);
  const bool holds =
      codec == Codec::crc32c ? crc32c_of(bytes.span()) == stored : has_fletcher32(bytes.span(), stored);
  return holds ? std::move(bytes) : ByteBuffer();
}

ByteBuffer undo(Codec codec, ByteBuffer from, Bytes most, Bytes element_size) {
  if (codec == Codec::crc32c || codec == Codec::fletcher32) return without_checksum(std::move(from), codec);
  ByteBuffer to(most);
  if (codec == Codec::deflate) to.shrink_to(inflate_into(from, to));
  if (codec == Codec::zstd) to.shrink_to(unzstd_into(from, to));
  if (codec == Codec::blosc) to.shrink_to(unblosc_into(from, to));
  if (codec == Codec::shuffle) to.shrink_to(unshuffle_into(from, to, element_size));
  if (codec == Codec::lzf) {
    to.shrink_to(lzf_decompress(from.data(), static_cast<unsigned>(from.size()), to.data(),
                                static_cast<unsigned>(to.size())));
  }
  return to;
}

}  // namespace

ByteBuffer unpack(ByteBuffer packed, std::span<const Codec> codecs, Bytes size, Bytes element_size) {
  // Between two steps, the bytes may still carry a checksum, or have grown by being compressed.
  const Bytes most = codecs.size() > 1 ? size + size / 64 + 64 : size;
  for (const Codec codec : std::views::reverse(codecs)) {
    if (packed.size() > 0) packed = undo(codec, std::move(packed), most, element_size);
  }
  return packed.size() == size ? std::move(packed) : ByteBuffer();
}

}  // namespace tandem::formats
