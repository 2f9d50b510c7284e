#pragma once

// The steps by which Zarr and HDF5 pack a chunk.

#include "common/stored_array.hpp"

namespace tandem::formats {

enum class Codec {
  deflate,  ///< With the header of zlib or of gzip.
  zstd,
  blosc,
  lzf,
  shuffle,     ///< All the first bytes of the elements, then all the second bytes, and so on.
  crc32c,      ///< A checksum after the bytes.
  fletcher32,  ///< The same, in HDF5's form.
};

/// Undoes `codecs`, which are in the order that the writer applied them. Returns no bytes unless they unpack
/// to exactly `size`.
ByteBuffer unpack(ByteBuffer packed, std::span<const Codec> codecs, Bytes size, Bytes element_size);

}  // namespace tandem::formats
