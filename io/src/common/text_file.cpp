#include <tandem/io/detail/text_file.hpp>

#include <algorithm>
#include <atomic>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {

TextFile::TextFile(File file)
    : file_(std::move(file)),
      mark_(byte_order_mark(file_.read_some(0, 4))),
      // In UTF-16 and UTF-32, the byte order mark is exactly one code unit long.
      unit_size_(std::has_single_bit(mark_.size()) ? mark_.size() : 1) {}

std::string TextFile::read(std::uint64_t position, std::size_t most) const {
  const std::uint64_t count = std::min<std::uint64_t>(most, end() - std::min(position, end()));
  std::string bytes = file_.read_some(position * unit_size_, count * unit_size_);
  if (!is_wide()) return bytes;
  // UTF-16's mark followed by a zero character would look like UTF-32's mark, so the mark is put in front
  // twice.
  const std::string text = decode_text(mark_ + mark_ + bytes);
  return text.substr(byte_order_mark(text).size());
}

std::uint64_t TextFile::length_of(std::string_view text) const {
  if (!is_wide()) return text.size();
  const auto starts_character = [](unsigned char c) { return (c & 0xC0U) != 0x80; };
  const auto starts_surrogate_pair = [&](unsigned char c) { return c >= 0xF0 && unit_size_ == 2; };
  return std::ranges::count_if(text, starts_character) + std::ranges::count_if(text, starts_surrogate_pair);
}

TextFile::Lines TextFile::lines(std::uint64_t from, std::uint64_t to) const {
  // The character before `from` is read too, because it tells whether a line starts at `from`.
  Lines result{.position = from > begin() ? from - 1 : from};
  std::string& text = result.text;
  text = read(result.position, to - result.position);
  if (from > begin()) {
    const std::size_t previous_end = text.find_first_of("\r\n");
    const std::size_t skipped = previous_end == std::string::npos ? text.size() : previous_end + 1;
    result.position = position_of(result, std::string_view(text).substr(skipped));
    text.erase(0, skipped);
  }
  for (std::size_t step = 256; !text.empty() && !is_line_end(text.back()); step *= 2) {
    if (step > longest_header)
      throw over_limit(path(), "a line of more than {}", format_bytes(longest_header));
    const std::string more = read(to, step);
    to += step;
    const std::size_t line_end = more.find_first_of("\r\n");
    text.append(more, 0, line_end);
    if (more.empty() || line_end != std::string::npos) break;
  }
  return result;
}

std::uint64_t TextFile::line_number(std::uint64_t position) const {
  std::atomic<std::uint64_t> number = 1;
  constexpr std::uint64_t block = 64 * kib;
  run_in_parallel(divide_up(position, block), [&](std::size_t index) {
    // Each block is read with the character before it, so that the LF of a CRLF is not counted again.
    const std::uint64_t at = index * block;
    const std::size_t length = std::min(block, position - at);
    const std::string text = at == 0 ? ' ' + read(0, length) : read(at - 1, length + 1);
    std::uint32_t ends = 0;
    for (std::size_t i = 1; i < text.size(); ++i)
      ends += int{text[i] == '\r'} |
              (int{text[i] == '\n'} & int{text[i - 1] != '\r'});  // No branch, so it vectorises.
    number += ends;
  });
  return number;
}

HeaderLines::HeaderLines(const File& file)
    : file_(File(file.path())), head_{file_.begin(), file_.read(file_.begin(), longest_header)} {}

std::string_view HeaderLines::take() {
  std::string_view after = rest();
  const std::string_view line = take_line(after);
  ending_ = rest().substr(line.size(), rest().size() - line.size() - after.size());
  used_ += line.size() + ending_.size();
  if (at_end() && position() < file_.end())
    throw over_limit(file_.path(), "a header of more than {}", format_bytes(longest_header));
  return line;
}

Bytes HeaderLines::data_offset() const {
  if (!file_.is_wide()) return position();
  throw format_error(file_.path(), "is saved as UTF-16, which has changed its data too. Save it as UTF-8.");
}

}  // namespace tandem::io
