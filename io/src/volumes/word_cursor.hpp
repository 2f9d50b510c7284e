#pragma once

#include <string>

#include <tandem/io/detail/file.hpp>

namespace tandem::io {

/// Steps through a file in which lines of words may alternate with binary data.
class WordCursor {
 public:
  explicit WordCursor(const File& file) : file_(file) {}

  Bytes offset() const { return offset_; }
  void seek(Bytes offset) { offset_ = offset; }

  /// Returns the next byte without taking it, or -1 at the end of the file.
  int peek();
  /// Returns the next word on any line, or "" at the end of the file.
  std::string take_word();
  /// Returns the rest of the line, and steps over its ending.
  std::string take_line();
  /// Steps over `count` words, and returns whether there were so many.
  bool skip_words(std::uint64_t count);

 private:
  template <class IsEnd>
  std::string take_until(IsEnd is_end);
  void skip_spaces();

  const File& file_;
  Bytes offset_ = 0;
  Bytes window_offset_ = 0;
  std::string window_;
};

}  // namespace tandem::io
