#include "volumes/word_cursor.hpp"

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>

namespace tandem::io {

int WordCursor::peek() {
  if (offset_ - window_offset_ >= window_.size()) {
    window_offset_ = offset_;
    window_ = file_.read_some(offset_, 64 * kib);
    if (window_.empty()) return -1;
  }
  return static_cast<unsigned char>(window_[offset_ - window_offset_]);
}

template <class IsEnd>
std::string WordCursor::take_until(IsEnd is_end) {
  std::string text;
  for (; peek() >= 0 && !is_end(static_cast<char>(peek())); ++offset_) {
    if (text.size() == longest_header)
      throw over_limit(file_.path(), "a line of more than {}", format_bytes(longest_header));
    text += static_cast<char>(peek());
  }
  return text;
}

void WordCursor::skip_spaces() {
  while (is_space(static_cast<char>(peek()))) ++offset_;
}

std::string WordCursor::take_word() {
  skip_spaces();
  return take_until(is_space);
}

std::string WordCursor::take_line() {
  std::string line = take_until(is_line_end);
  if (peek() == '\r') ++offset_;
  if (peek() == '\n') ++offset_;
  return line;
}

bool WordCursor::skip_words(std::uint64_t count) {
  for (; count > 0; --count) {
    skip_spaces();
    if (peek() < 0) return false;
    for (int c = peek(); c >= 0 && !is_space(static_cast<char>(c)); c = peek()) ++offset_;
  }
  return true;
}

}  // namespace tandem::io
