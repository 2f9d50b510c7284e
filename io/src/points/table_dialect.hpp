#pragma once

// Works out from its first lines how a table is written.

#include <tandem/io/detail/text_rows.hpp>

namespace tandem::io {

using LineList = std::span<const std::string_view>;

Cells cells_of(std::string_view line, char separator);

/// Whether `cell` is a number with either decimal mark. A missing value is none.
bool holds_any_number(std::string_view cell);

/// Returns the separator that Excel's "sep=;" line names, or else the one that yields the most numbers and
/// the fewest other cells. There must be a line.
char detect_separator(LineList lines);

/// Throws if `rows` read as well with either mark. If one is only much the likelier, it adds a note.
char detect_decimal_mark(const TextFile& file, LineList rows, char separator,
                         std::vector<std::string>& notes);

/// Returns the first line that has the same shape as most rows of numbers, or the number of lines if there is
/// none.
std::size_t find_first_row(LineList lines, char separator);

struct RowWidths {
  std::size_t usual;  ///< The number of cells that most rows have.
  bool vary;          ///< Whether so many have another number that it is no fault of a few.
};
RowWidths widths_of(LineList rows, char separator);

}  // namespace tandem::io
