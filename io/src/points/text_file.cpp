#include "points/text_file.hpp"

#include <atomic>

#include <tandem/io/detail/parallel.hpp>

#include "common/format_errors.hpp"
#include "common/scalars.hpp"
#include "common/text.hpp"

namespace tandem::io {

TextFile::TextFile(File file) : file_(std::move(file)) {
  const std::string mark = file_.read_some(0, utf8_mark.size());
  if (mark == utf8_mark) {
    begin_ = utf8_mark.size();
  } else if (mark.starts_with("\xFF\xFE") || mark.starts_with("\xFE\xFF")) {
    character_size_ = 2;
    order_ = mark.starts_with('\xFF') ? std::endian::little : std::endian::big;
    begin_ = 1;
  }
}

std::string TextFile::characters(std::uint64_t position, std::size_t most) const {
  std::string text = file_.read_some(position * character_size_, most * character_size_);
  if (character_size_ == 1) return text;
  constexpr char16_t minus_sign = u'\u2212';
  for (std::size_t i = 0; i < text.size() / 2; ++i) {
    const auto wide = load<char16_t>(&text[i * 2], order_);
    text[i] = wide < 0x80 ? static_cast<char>(wide) : wide == minus_sign ? '-' : '?';
  }
  text.resize(text.size() / 2);
  return text;
}

TextFile::Lines TextFile::lines(std::uint64_t from, std::uint64_t to) const {
  constexpr std::size_t longest_line = 4 * mib;
  // The character before tells whether a line starts at `from`.
  Lines result{.position = from > begin_ ? from - 1 : from};
  std::string& text = result.text;
  text = characters(result.position, to - result.position);
  if (from > begin_) {
    const std::size_t previous_end = text.find_first_of("\r\n");
    const std::size_t skipped = previous_end == std::string::npos ? text.size() : previous_end + 1;
    text.erase(0, skipped);
    result.position += skipped;
  }
  for (std::size_t step = 256; !text.empty() && !is_line_end(text.back()); step *= 2) {
    if (step > longest_line)
      throw format_error(path(), "has a line of megabytes. Put each point on its own line.");
    const std::string more = characters(result.position + text.size(), step);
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
    // Each block comes with the character before it, to tell the LF of a CRLF.
    const std::uint64_t at = index * block;
    const std::size_t length = std::min(block, position - at);
    const std::string text = at == 0 ? ' ' + characters(0, length) : characters(at - 1, length + 1);
    std::uint32_t ends = 0;
    for (std::size_t i = 1; i < text.size(); ++i)
      ends += int{text[i] == '\r'} |
              (int{text[i] == '\n'} & int{text[i - 1] != '\r'});  // No branch, so it vectorises.
    number += ends;
  });
  return number;
}

}  // namespace tandem::io
