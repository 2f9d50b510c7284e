#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/text_file.hpp>

namespace tandem::io {

/// How a table is written.
struct Dialect {
  char separator = ' ';  ///< A space stands for any run of white space.
  char decimal_mark = '.';
};

using Cells = std::vector<std::string_view>;

/// Whether `line` starts with the mark of a comment: "#", "//" or "%". A spreadsheet's error value, such as
/// "#VALUE!", is no such mark.
bool starts_as_comment(std::string_view line);

/// Returns `line` without the marks of a comment and the spaces that it starts with.
std::string_view without_comment_marks(std::string_view line);

/// Replaces `cells` with those of `line`, without quotes, padding, a closing comment or trailing empty cells.
/// So a blank line, a comment and a spreadsheet's empty row all give no cells. Returns false if a quote is
/// left open.
bool split_row(std::string_view line, char separator, Cells& cells);

/// Whether `cell` is a word with which a spreadsheet labels its sums, such as "Total".
bool is_total(std::string_view cell);

/// Parses the number in a cell, which may have thousands separators. A missing value, such as "" or "NA",
/// gives NaN.
std::optional<double> parse_cell(std::string_view cell, char decimal_mark);

/// A stretch of a text file with one point on each row.
struct TextLayout {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  Dialect dialect;
  Columns columns;
  std::size_t least_cells = 0;
  std::size_t most_cells = 0;
  /// Whether the file declares its coordinates to be floats. They are then rounded to floats, unless they
  /// have more digits than a float holds.
  bool single_precision = false;
  /// A column of 32 bits, of which the lowest three bytes are blue, green and red.
  struct PackedColor {
    std::size_t index;
    bool is_float;  ///< Whether it is written as the float that has those bits.
  };
  std::optional<PackedColor> packed_color;
  /// Whether the first column holds names, which may start with '#'.
  bool starts_with_names = false;
  /// What to tell the user about a row that has too few or too many cells, if there is more to it than
  /// mending it.
  std::string_view advice_on_width;
  /// Lines that may come again among the points, as the header does in files that were joined.
  std::set<std::string, std::less<>> ignored_lines;
  /// A PTS file of several scans counts the points of each, so a line that holds only a count is ignored too.
  bool has_counts = false;
};

/// Returns the position after the `count` rows that start at `position`, and throws if the file ends before
/// `what`. Blank lines and comments are not rows.
std::uint64_t skip_rows(const TextFile& text, std::uint64_t position, std::uint64_t count,
                        std::string_view what);

/// Whether a row of numbers starts at `position`, or after blank lines there.
bool has_row_at(const TextFile& text, std::uint64_t position);

std::shared_ptr<const PointSource> open_text_rows(TextFile file, TextLayout layout, PointSourceInfo info);

}  // namespace tandem::io
