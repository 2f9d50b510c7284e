#pragma once

#include <functional>

#include <tandem/io/detail/file.hpp>

namespace tandem::formats {

/// Unpacks the `packed_size` bytes of LZF at `offset` in `file`, and passes the result to `take` in pieces of
/// about a megabyte. Throws if the data is damaged.
void unpack_lzf_in_pieces(const io::File& file, Bytes offset, Bytes packed_size,
                          const std::function<void(std::string_view)>& take);

}  // namespace tandem::formats
