// liblzf unpacks only whole blocks, and a PCD file is one block of up to 4 GiB. So the block is cut between
// its tokens. Each piece is given the 8 KiB that it may refer back to, as literal runs in front of it.

#include "pcd/lzf_pieces.hpp"

#include <lzf.h>

#include <tandem/io/detail/format_errors.hpp>

namespace tandem::formats {
namespace {

constexpr std::size_t longest_literal_run = 32;
constexpr std::size_t lzf_window = 8 * kib;

struct LzfTokens {
  std::size_t packed = 0;
  std::size_t unpacked = 0;
};

// Measures the whole tokens at the start of `bytes`, up to about a megabyte of output.
LzfTokens whole_tokens(std::string_view bytes) {
  LzfTokens tokens;
  while (tokens.packed + 1 < bytes.size() && tokens.unpacked < mib) {
    const std::size_t control = static_cast<unsigned char>(bytes[tokens.packed]);
    const bool is_literal = control < longest_literal_run;
    const bool is_long = control >> 5 == 7;
    const std::size_t packed = is_literal ? control + 2 : is_long ? 3 : 2;
    if (tokens.packed + packed > bytes.size()) break;
    tokens.unpacked += is_literal ? control + 1
                                  : (control >> 5) + 2 +
                                        (is_long ? static_cast<unsigned char>(bytes[tokens.packed + 1]) : 0);
    tokens.packed += packed;
  }
  return tokens;
}

}  // namespace

void unpack_lzf_in_pieces(const io::File& file, Bytes offset, Bytes packed_size,
                          const std::function<void(std::string_view)>& take) {
  std::string output;
  for (Bytes done = 0; done < packed_size;) {
    const std::string bytes = file.read_some(offset + done, std::min(packed_size - done, 256 * kib));
    const LzfTokens tokens = whole_tokens(bytes);
    const std::size_t window = std::min(output.size(), lzf_window);
    std::string input;
    for (std::size_t at = output.size() - window; at < output.size(); at += longest_literal_run) {
      const std::string_view run = std::string_view(output).substr(at, longest_literal_run);
      input += static_cast<char>(run.size() - 1);
      input += run;
    }
    input.append(bytes, 0, tokens.packed);
    output.resize(window + tokens.unpacked);
    if (tokens.packed == 0 || lzf_decompress(input.data(), static_cast<unsigned>(input.size()), output.data(),
                                             static_cast<unsigned>(output.size())) != output.size()) {
      throw io::damaged_file(file.path(), "its compressed data cannot be unpacked");
    }
    take(std::string_view(output).substr(window));
    done += tokens.packed;
  }
}

}  // namespace tandem::formats
