// Works out from its first lines how a table of points is written.

#include <algorithm>
#include <limits>
#include <map>

#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>
#include "points/text_rows.hpp"
#include "readers.hpp"

namespace tandem::io {
namespace {

using LineList = std::span<const std::string_view>;

constexpr std::uint64_t least_sample = 32 * kib;

bool holds_number(std::string_view cell, char decimal_mark) {
  return std::ranges::any_of(cell, is_digit) && parse_cell(cell, decimal_mark);
}

bool holds_any_number(std::string_view cell) { return holds_number(cell, '.') || holds_number(cell, ','); }

Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  split_row(line, separator, cells);
  return cells;
}

// Returns the separator that Excel's "sep=;" line names, or else the one that yields the most numbers and the
// fewest other cells.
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

char detect_decimal_mark(const TextFile& file, LineList rows, char separator) {
  std::size_t point_only = 0;
  std::size_t comma_only = 0;
  std::string_view either;
  for (const std::string_view row : rows) {
    for (const std::string_view cell : cells_of(row, separator)) {
      const bool with_point = holds_number(cell, '.');
      const bool with_comma = holds_number(cell, ',');
      if (with_point != with_comma) ++(with_point ? point_only : comma_only);
      if (with_point && with_comma && cell.find(',') != std::string_view::npos) either = cell;
    }
  }
  if (point_only + comma_only > 0) return comma_only > point_only ? ',' : '.';
  if (either.empty()) return '.';
  if (separator == ';') return ',';  // Spreadsheets use semicolons when the comma marks decimals.
  throw format_error(file.path(),
                     "is ambiguous: the comma in '{}' may mark decimals or thousands. Pass --decimal comma "
                     "or --decimal point.",
                     short_excerpt(either));
}

// Returns the first line that has the same shape as most rows of numbers. Titles, counts and headers come
// before it.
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

using Names = std::vector<std::string>;

struct TextHeader {
  Columns columns;
  Names names;
};

// Returns each way of reading a line before the points as the names of columns, starting with the last such
// line. A comment counts too, because CloudCompare writes its header as one.
std::vector<Names> possible_headers(LineList preamble, char separator, std::size_t row_width) {
  std::vector<Names> headers;
  for (std::size_t i = preamble.size(); i-- > 0;) {
    std::string_view line = preamble[i];
    const std::size_t marks = std::min(line.find_first_not_of("#/% "), line.size());
    const bool is_comment = !trim(line.substr(0, marks)).empty();
    line.remove_prefix(marks);
    for (const char between : {separator, ',', ' '}) {
      Names names;
      for (const std::string_view cell : cells_of(line, between)) {
        // In "x (m) y (m)", a unit is not a column.
        if (!cell.starts_with('(') && !cell.starts_with('[')) {
          names.emplace_back(cell);
        } else if (!names.empty()) {
          names.back() += cell;
        }
      }
      if (!names.empty() && names.front().ends_with(':')) names.erase(names.begin());  // "Columns: x y z"
      // A sentence may also contain x and y, so a line that could be prose must have one word for each
      // column.
      if ((!is_comment && between != ' ') || names.size() == row_width) headers.push_back(std::move(names));
    }
  }
  return headers;
}

// Returns the first header that names x and y.
std::optional<TextHeader> find_header(std::span<const Names> headers) {
  for (const Names& names : headers) {
    if (const std::optional<Columns> columns = columns_by_name(names)) return {{*columns, names}};
  }
  return std::nullopt;
}

std::vector<std::vector<double>> sample_values(LineList rows, const Dialect& dialect, std::size_t width) {
  std::vector<std::vector<double>> table;
  for (const std::string_view row : rows) {
    const Cells cells = cells_of(row, dialect.separator);
    if (cells.size() != width) continue;
    table.emplace_back(width);
    std::ranges::transform(cells, table.back().begin(), [&](std::string_view cell) {
      return parse_cell(cell, dialect.decimal_mark).value_or(std::numeric_limits<double>::quiet_NaN());
    });
  }
  return table;
}

std::size_t usual_width(LineList rows, char separator) {
  std::map<std::size_t, std::size_t> votes;
  for (const std::string_view row : rows) ++votes[cells_of(row, separator).size()];
  votes.erase(0);
  return std::ranges::max_element(votes, {},
                                  [](const auto& vote) { return std::pair(vote.second, vote.first); })
      ->first;
}

// Refuses a header that may have z under an unknown name. That column would be dropped, and the cloud drawn
// flat.
void check_for_unnamed_z(const TextFile& file, const TextHeader& header) {
  if (header.columns.size() < header.names.size() &&
      std::ranges::count(header.columns, Role::z, &Column::role) == 0) {
    throw format_error(file.path(),
                       "is ambiguous: its header names x and y, but none of its other columns as z. Rename "
                       "one, or list them in order, as in --columns x,y,z.");
  }
}

}  // namespace

SharedPoints open_text_points(const std::filesystem::path& path, const PointFileOptions& options) {
  TextFile text{File(path)};
  TextFile::Lines head;
  std::vector<std::string_view> lines;
  char separator = ' ';
  std::size_t first_row = 0;
  // The start of the file is read anew, twice as far each time, until it takes in a fair sample of rows.
  for (std::uint64_t length = 2 * least_sample;; length *= 2) {
    head = text.lines(text.begin(), text.begin() + length);
    lines.clear();
    for (std::string_view rest = head.text; !rest.empty();) {
      if (const std::string_view line = take_line(rest); !trim(line).empty()) lines.push_back(line);
    }
    if (!lines.empty()) separator = detect_separator(lines);
    first_row = find_first_row(lines, separator);
    const std::uint64_t preamble_length =
        first_row < lines.size() ? text.position_of(head, lines[first_row]) - text.begin() : length;
    if (text.begin() + length >= text.end() || preamble_length + least_sample <= length) break;
    if (length < longest_header) continue;
    if (first_row < lines.size()) break;
    throw over_limit(text.path(), "more than {} of text before any point", format_bytes(longest_header));
  }
  if (lines.empty()) throw no_points_error(text.path());
  if (first_row == lines.size()) {
    throw format_error(text.path(),
                       "holds no points: it is text, but no line of it has coordinates such as '1.5 2 3'. "
                       "Tandem reads LAS, PLY, XYZ, CSV and .npy.");
  }
  const LineList preamble = LineList(lines).first(first_row);
  const LineList rows = LineList(lines).subspan(first_row);
  const std::size_t width = usual_width(rows, separator);
  TextLayout layout{.begin = text.position_of(head, rows.front()),
                    .end = text.end(),
                    .dialect = {separator, options.decimal_mark ? *options.decimal_mark
                                                                : detect_decimal_mark(text, rows, separator)},
                    .least_cells = width,
                    .most_cells = width};
  for (const std::string_view line : preamble) {
    layout.ignored_lines.emplace(trim(line));
    layout.has_counts = layout.has_counts || parse_number<std::int64_t>(trim(line));
  }

  const std::vector<Names> headers = possible_headers(preamble, separator, width);
  const std::optional<TextHeader> header = find_header(headers);
  if (header) layout.most_cells = header->names.size();
  if (!options.columns.empty()) {
    layout.most_cells = std::max(layout.most_cells, width);
    layout.columns = columns_from_option(options.columns, layout.most_cells);
  } else if (header) {
    check_for_unnamed_z(text, *header);
    layout.columns = header->columns;
  } else {
    layout.columns = columns_by_value(text.path(), sample_values(rows, layout.dialect, width));
  }
  // Unless spaces separate the cells, a row may leave out last columns that are not needed, such as a remark.
  const std::size_t needed = std::ranges::max(layout.columns, {}, &Column::index).index + 1;
  layout.least_cells = separator == ' ' ? std::clamp(width, needed, layout.most_cells) : needed;

  PointSourceInfo info;
  note_up_from_names(names_in_option(options.columns), layout.columns, info);
  if (header) note_up_from_names(header->names, layout.columns, info);
  for (const std::string_view& line : preamble) {
    if (!find_header(possible_headers({&line, 1}, separator, width))) note_up_from_remark(line, info);
  }
  // Names that do not tell which column is x may still tell which is the height.
  for (const Names& names : headers) {
    if (names.size() == width) note_up_from_names(names, layout.columns, info);
  }
  return open_text_rows(std::move(text), std::move(layout), std::move(info));
}

}  // namespace tandem::io
