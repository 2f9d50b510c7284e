#pragma once

#include <bit>
#include <string>

#include "common/file.hpp"

namespace tandem::io {

/// A text file of any size, addressed by character. UTF-16 is narrowed to ASCII, as numbers need no more.
class TextFile {
 public:
  explicit TextFile(File file);

  const std::filesystem::path& path() const { return file_.path(); }
  /// Where the text starts, after any byte order mark.
  std::uint64_t begin() const { return begin_; }
  std::uint64_t end() const { return file_.size() / character_size_; }

  struct Lines {
    std::uint64_t position;
    std::string text;
  };
  /// The whole lines that start in [from, to).
  Lines lines(std::uint64_t from, std::uint64_t to) const;

  /// Counts from 1. It reads all that comes before, so it is for messages only.
  std::uint64_t line_number(std::uint64_t position) const;

 private:
  std::string characters(std::uint64_t position, std::size_t most) const;

  File file_;
  Bytes character_size_ = 1;
  std::endian order_ = std::endian::little;
  std::uint64_t begin_ = 0;
};

}  // namespace tandem::io
