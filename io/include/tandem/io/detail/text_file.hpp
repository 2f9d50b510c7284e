#pragma once

#include <string>

#include <tandem/io/detail/file.hpp>

namespace tandem::io {

/// The size limit for a header, for the text before a table's first row, and for a line.
inline constexpr Bytes longest_header = 4 * mib;

/// A text file of any size, read as UTF-8. Positions count the code units of the file's own encoding.
class TextFile {
 public:
  explicit TextFile(File file);

  const std::filesystem::path& path() const { return file_.path(); }
  /// Where the text starts, after any byte order mark.
  std::uint64_t begin() const { return mark_.size() / unit_size_; }
  std::uint64_t end() const { return file_.size() / unit_size_; }
  /// Whether a code unit has several bytes, as in UTF-16.
  bool is_wide() const { return unit_size_ > 1; }

  /// The text of at most `most` code units.
  std::string read(std::uint64_t position, std::size_t most) const;
  /// How many code units `text`, which was read from the file, takes there.
  std::uint64_t length_of(std::string_view text) const;

  struct Lines {
    std::uint64_t position;
    std::string text;
  };
  /// The whole lines that start in [from, to).
  Lines lines(std::uint64_t from, std::uint64_t to) const;
  /// Where `part` starts, which is a view into the text of `lines`.
  std::uint64_t position_of(const Lines& lines, std::string_view part) const {
    return lines.position +
           length_of(std::string_view(lines.text).substr(0, part.data() - lines.text.data()));
  }

  /// Returns the number of the line at `position`, from 1. It reads all the text before that, so use it only
  /// for messages.
  std::uint64_t line_number(std::uint64_t position) const;

 private:
  File file_;
  std::string mark_;
  Bytes unit_size_;
};

/// The lines at the start of a file, which binary data may follow.
class HeaderLines {
 public:
  explicit HeaderLines(const File& file);

  bool at_end() const { return used_ == head_.text.size(); }
  /// The next line without its ending. Throws once the header is past its limit.
  std::string_view take();
  /// The ending of the line that was last taken.
  std::string_view ending() const { return ending_; }

  /// The position of the next line, as a TextFile counts it.
  std::uint64_t position() const { return file_.position_of(head_, rest()); }
  /// The same position as a byte offset, for binary data. Throws if an editor has saved the file as UTF-16.
  Bytes data_offset() const;

 private:
  std::string_view rest() const { return std::string_view(head_.text).substr(used_); }

  TextFile file_;
  TextFile::Lines head_;
  std::size_t used_ = 0;
  std::string_view ending_;
};

}  // namespace tandem::io
