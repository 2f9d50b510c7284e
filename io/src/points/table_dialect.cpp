#include "points/table_dialect.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

bool holds_number(std::string_view cell, char decimal_mark) {
  return std::ranges::any_of(cell, is_digit) && parse_cell(cell, decimal_mark);
}

// Returns a number such as "1.200" that stands in one column with a number such as "980". A program that
// writes three decimals would have written "980.000", and one that leaves out zeros would have written "1.2".
std::string_view likely_grouped(LineList rows, char separator) {
  struct Seen {
    std::string_view dotted;
    bool ends_in_zero = false;
    std::size_t plain_digits = 0;
  };
  std::map<std::size_t, Seen> columns;
  for (const std::string_view row : rows) {
    for (std::size_t index = 0; const std::string_view cell : cells_of(row, separator)) {
      Seen& seen = columns[index++];
      if (!holds_number(cell, '.')) continue;
      if (cell.find('.') == std::string_view::npos) {
        seen.plain_digits = std::max<std::size_t>(seen.plain_digits, std::ranges::count_if(cell, is_digit));
      } else {
        seen.dotted = cell;
        seen.ends_in_zero = seen.ends_in_zero || cell.ends_with('0');
      }
    }
  }
  for (const auto& [index, seen] : columns) {
    if (seen.dotted.empty() || seen.plain_digits == 0 || seen.plain_digits > 3) continue;
    const int signs = int{seen.ends_in_zero} + int{seen.plain_digits == 3} + int{separator == ';'};
    if (signs >= 2) return seen.dotted;
  }
  return {};
}

}  // namespace

bool holds_any_number(std::string_view cell) { return holds_number(cell, '.') || holds_number(cell, ','); }

Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  split_row(line, separator, cells);
  return cells;
}

char detect_separator(LineList lines) {
  std::string first = to_lower(lines.front());
  std::erase(first, '"');
  if (first.starts_with("sep=") && first.size() > 4) return first[4];

  char best = ' ';
  std::ptrdiff_t best_score = std::numeric_limits<std::ptrdiff_t>::min();
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    std::ptrdiff_t score = 0;
    for (const std::string_view line : lines) {
      const Cells cells = cells_of(line, separator);
      const std::ptrdiff_t numbers = std::ranges::count_if(cells, holds_any_number);
      // Spaces also occur next to other separators, and within numbers such as "1 234,5". So a semicolon or a
      // tab wins if it yields enough numbers.
      const bool is_preferred =
          numbers >= 3 && (separator == ';' || (separator == '\t' && numbers == std::ssize(cells)));
      const std::ptrdiff_t bonus = is_preferred ? 3 * numbers : 0;
      if (numbers >= 2) score += 4 * numbers + bonus - (std::ssize(cells) - numbers);
    }
    if (score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

char detect_decimal_mark(const TextFile& file, LineList rows, char separator,
                         std::vector<std::string>& notes) {
  std::size_t point_only = 0;
  std::size_t comma_only = 0;
  std::string_view comma_in_either;
  std::string_view point_in_either;
  for (const std::string_view row : rows) {
    for (const std::string_view cell : cells_of(row, separator)) {
      const bool with_point = holds_number(cell, '.');
      const bool with_comma = holds_number(cell, ',');
      if (with_point != with_comma) ++(with_point ? point_only : comma_only);
      if (with_point && with_comma && cell.find(',') != std::string_view::npos) comma_in_either = cell;
      if (with_point && with_comma && cell.find('.') != std::string_view::npos) point_in_either = cell;
    }
  }
  if (point_only + comma_only > 0) return comma_only > point_only ? ',' : '.';
  const auto ambiguous = [&](std::string_view mark, std::string_view cell) {
    return format_error(
        file.path(),
        "is ambiguous: the {} in '{}' may mark decimals or thousands. Say which mark is the decimal one, "
        "with --decimal comma or --decimal point.",
        mark, short_excerpt(cell));
  };
  if (!comma_in_either.empty()) {
    if (separator == ';') return ',';  // Spreadsheets use semicolons when the comma marks decimals.
    throw ambiguous("comma", comma_in_either);
  }
  if (point_in_either.empty() || separator == ',') return '.';
  if (const std::string_view cell = likely_grouped(rows, separator); !cell.empty())
    throw ambiguous("point", cell);
  if (separator == ';')
    notes.emplace_back(
        "The points in numbers are taken to mark decimals. If they mark thousands, pass --decimal comma.");
  return '.';
}

std::size_t find_first_row(LineList lines, char separator) {
  struct Shape {
    std::size_t cells;
    std::size_t numbers;
    bool is_closed;
    auto operator<=>(const Shape&) const = default;
  };
  std::vector<Shape> shapes;
  std::map<Shape, std::size_t> votes;
  for (const std::string_view line : lines) {
    Cells cells;
    const bool is_closed = split_row(line, separator, cells);
    shapes.push_back(
        {cells.size(), static_cast<std::size_t>(std::ranges::count_if(cells, holds_any_number)), is_closed});
    if (shapes.back().numbers >= 2) ++votes[shapes.back()];
  }
  if (votes.empty()) return lines.size();
  const Shape usual = std::ranges::max_element(votes, {}, [](const auto& vote) {
                        return std::pair(vote.second, vote.first.numbers);
                      })->first;
  // A faulty first row must count as a row, to be reported rather than taken for a title.
  return std::ranges::find_if(shapes,
                              [&](const Shape& shape) {
                                if (shape.numbers < 2) return !shape.is_closed;
                                return shape.numbers == shape.cells || shape.numbers >= usual.numbers + 1 ||
                                       (shape.cells == usual.cells && shape.numbers * 2 > usual.numbers);
                              }) -
         shapes.begin();
}

RowWidths widths_of(LineList rows, char separator) {
  std::map<std::size_t, std::size_t> votes;
  for (const std::string_view row : rows) ++votes[cells_of(row, separator).size()];
  const std::size_t count = rows.size() - votes[0];
  votes.erase(0);
  const auto [usual, uses] = *std::ranges::max_element(
      votes, {}, [](const auto& vote) { return std::pair(vote.second, vote.first); });
  return {usual, count - uses > std::max<std::size_t>(count / 10, 2)};
}

}  // namespace tandem::io
