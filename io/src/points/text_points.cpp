// A table of points as text: which of its first lines are rows, and what its columns mean.

#include <algorithm>
#include <limits>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include "points/table_header.hpp"
#include "points/table_total.hpp"
#include "readers.hpp"

namespace tandem::io {
namespace {

// The lines at the start of a table, without the blank ones.
class TableStart {
 public:
  // The start of the file is read anew, twice as far each time, until it takes in a fair sample of rows.
  explicit TableStart(const TextFile& text) : text_(text) {
    constexpr std::uint64_t least_sample = 32 * kib;
    for (std::uint64_t length = 2 * least_sample;; length *= 2) {
      read(length);
      const std::uint64_t preamble_length =
          first_row < lines.size() ? position_of(first_row) - text.begin() : length;
      if (text.begin() + length >= text.end() || preamble_length + least_sample <= length) break;
      if (length < longest_header) continue;
      if (first_row < lines.size()) break;
      throw over_limit(text.path(), "more than {} of text before any point", format_bytes(longest_header));
    }
    if (lines.empty()) throw no_points_error(text.path());
    if (first_row == lines.size()) {
      throw format_error(text.path(),
                         "holds no points: it is text, but no line of it has coordinates such as '1.5 2 3'.");
    }
  }
  TableStart(const TableStart&) = delete;
  TableStart& operator=(const TableStart&) = delete;

  LineList preamble() const { return LineList(lines).first(first_row); }
  LineList rows() const { return LineList(lines).subspan(first_row); }
  std::uint64_t position_of(std::size_t line) const {
    const std::string_view whole = lines[line];
    return text_.position_of(head_, whole) -
           (has_marked_rows && whole.data() != head_.text.data() && whole.data()[-1] == '#' ? 1 : 0);
  }

  std::vector<std::string_view> lines;
  char separator = ' ';
  std::size_t first_row = 0;
  /// Whether every row starts with '#', which `lines` then lack.
  bool has_marked_rows = false;

 private:
  void read(std::uint64_t length) {
    head_ = text_.lines(text_.begin(), text_.begin() + length);
    for (const bool strips_marks : {false, true}) {
      has_marked_rows = strips_marks;
      lines.clear();
      for (std::string_view rest = head_.text; !rest.empty();) {
        std::string_view line = take_line(rest);
        if (strips_marks && line.size() > 1 && line[0] == '#' && !is_space(line[1])) line.remove_prefix(1);
        if (!trim(line).empty()) lines.push_back(line);
      }
      if (!lines.empty()) separator = detect_separator(lines);
      first_row = find_first_row(lines, separator);
      // Rows without a mark may yet follow.
      if (first_row < lines.size() || (text_.begin() + length < text_.end() && length < longest_header))
        return;
    }
  }

  const TextFile& text_;
  TextFile::Lines head_;
};

std::vector<std::vector<double>> sample_values(LineList rows, const Dialect& dialect, std::size_t width,
                                               std::size_t first_column) {
  std::vector<std::vector<double>> table;
  for (const std::string_view row : rows) {
    const Cells cells = cells_of(row, dialect.separator);
    if (cells.size() != width) continue;
    table.emplace_back(width, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = first_column; i < width; ++i)
      table.back()[i] = parse_cell(cells[i], dialect.decimal_mark).value_or(table.back()[i]);
  }
  return table;
}

// pandas names its columns 0, 1, 2 and so on, after an empty cell if it writes its index. Returns how many
// columns that index takes, if the first row is such a header.
std::optional<std::size_t> take_numbered_header(TableStart& start, std::vector<std::string>& notes) {
  const Cells cells = cells_of(start.rows().front(), start.separator);
  if (start.separator == ' ' || cells.size() < 3 || start.rows().size() < 2) return std::nullopt;
  const std::size_t index_width = cells.front().empty() || cells.front() == "Unnamed: 0" ? 1 : 0;
  for (std::size_t i = index_width; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - index_width)) return std::nullopt;
  }
  const auto has_fraction = [&](std::string_view row) {
    return std::ranges::any_of(cells_of(row, start.separator), [](std::string_view cell) {
      return holds_any_number(cell) && cell.find_first_of(".,") != std::string_view::npos;
    });
  };
  if (index_width == 0 && std::ranges::none_of(start.rows(), has_fraction)) {
    notes.emplace_back(
        "The first row, which counts from 0, is taken for a point. Remove it if it is a header.");
    return std::nullopt;
  }
  if (index_width == 0) notes.emplace_back("The first row, which counts from 0, is taken for a header.");
  ++start.first_row;
  return index_width;
}

bool is_count(std::string_view line) { return parse_number<std::int64_t>(trim(line)).has_value(); }

// Whether the count on line `index` is less than the number of rows that follow it, as a broken row would be.
bool counts_too_few(const TableStart& start, std::size_t index) {
  const LineList rows =
      start.rows().first(std::ranges::find_if(start.rows(), is_count) - start.rows().begin());
  return index + 1 == start.first_row &&
         parse_number<std::int64_t>(trim(start.lines[index])) <
             std::ranges::count_if(
                 rows, [&](std::string_view row) { return !cells_of(row, start.separator).empty(); });
}

// Decides which of the lines before the first sound row are faulty rows, so that they are reported and not
// lost. After a header, that is any line with a number but a count. Returns the first line that is read as a
// row.
std::size_t first_line_of_rows(const TableStart& start, const std::optional<TableHeader>& header,
                               std::size_t width, std::vector<std::string>& notes) {
  std::size_t first = header ? header->line + 1 : 0;
  std::string_view skipped;
  for (std::size_t i = 0; i < start.first_row; ++i) {
    const std::string_view line = start.lines[i];
    const Cells cells = cells_of(line, start.separator);
    if (cells.empty() || (header && i == header->line)) continue;
    const bool is_row = header ? i > header->line && (std::ranges::any_of(cells, holds_any_number) ||
                                                      trim(line).starts_with('#'))
                               : start.separator != ' ' && cells.size() == width &&
                                     std::ranges::any_of(cells, holds_any_number);
    if (is_row && !is_count(line)) break;
    first = std::max(first, i + 1);
    const bool is_before_header = header && i < header->line;
    const bool is_true_count = is_count(line) && !counts_too_few(start, i);
    if (!is_true_count && !is_before_header && !to_lower(cells.front()).starts_with("sep=")) skipped = line;
  }
  if (!skipped.empty())
    notes.push_back(fmt::format("The text before the first point, up to '{}', is not read as a point.",
                                short_excerpt(skipped)));
  return first;
}

// R writes no name for its first column, which names or counts the rows.
void name_row_labels(TableHeader& header, const TableStart& start, std::size_t width) {
  if (!header.columns || header.is_comment || header.names.size() + 1 != width ||
      !trim(start.rows().front()).starts_with('"') || trim(start.rows().front()).ends_with('"')) {
    return;
  }
  header.names.insert(header.names.begin(), "");
  for (Column& column : *header.columns) ++column.index;
}

void note_up_axis(const TableStart& start, const std::optional<TableHeader>& header,
                  const PointFileOptions& options, const Columns& columns, PointSourceInfo& info) {
  note_up_from_names(names_in_option(options.columns), columns, info);
  if (header && header->columns) note_up_from_names(header->names, columns, info);
  for (std::size_t i = 0; i < start.first_row; ++i) {
    if (!header || !header->columns || i != header->line) note_up_from_remark(start.lines[i], info);
  }
  // Names that do not tell which column is x may still tell which is the height.
  if (header) note_up_from_names(header->names, columns, info);
}

}  // namespace

SharedPoints open_text_points(const std::filesystem::path& path, const PointFileOptions& options) {
  TextFile text{File(path)};
  TableStart start(text);
  PointSourceInfo info;
  const char separator = start.separator;
  const RowWidths widths = widths_of(start.rows(), separator);
  const std::size_t width = widths.usual;
  std::optional<TableHeader> header = find_header(start.preamble(), separator, width);
  const std::optional<std::size_t> index_width =
      header ? std::nullopt : take_numbered_header(start, info.notes);
  if (header) name_row_labels(*header, start, width);
  const std::size_t first_line =
      index_width ? start.first_row : first_line_of_rows(start, header, width, info.notes);
  TextLayout layout{.begin = start.position_of(first_line),
                    .end = text.end(),
                    .dialect = {separator, options.decimal_mark ? *options.decimal_mark
                                                                : detect_decimal_mark(text, start.rows(),
                                                                                      separator, info.notes)},
                    .most_cells = header && header->columns ? header->names.size() : width};
  for (const std::string_view line : LineList(start.lines).first(first_line)) {
    layout.ignored_lines.emplace(trim(line));
    layout.has_counts = layout.has_counts || is_count(line);
  }

  if (!options.columns.empty()) {
    layout.most_cells = std::max(layout.most_cells, width);
    layout.columns = columns_from_option(options.columns, layout.most_cells);
  } else if (header && header->columns) {
    check_for_unnamed_z(path, *header);
    layout.columns = *header->columns;
  } else {
    if (header) check_unknown_names(path, *header);
    if (header && (!header->is_comment || width > 3))
      info.notes.emplace_back(
          "No header names x and y, so the columns are taken in order. --columns says otherwise.");
    const auto values = sample_values(start.rows(), layout.dialect, width,
                                      index_width.value_or(start.has_marked_rows ? 1 : 0));
    if (values.empty()) throw no_points_error(path);
    layout.columns = columns_by_value(path, values);
  }
  // Unless spaces separate the cells, a row may leave out last columns that are not needed, such as a remark.
  const std::size_t needed = std::ranges::max(layout.columns, {}, &Column::index).index + 1;
  layout.least_cells = separator == ' ' ? std::clamp(width, needed, layout.most_cells) : needed;
  if ((header && header->is_open_ended) || (widths.vary && !options.columns.empty())) {
    layout.least_cells = needed;
    layout.most_cells = impossible_size;
  } else if (widths.vary || width > layout.most_cells) {
    layout.advice_on_width =
        "Many rows are like it. If the first columns hold the points, name those, as in --columns id,x,y,z.";
  }
  const auto starts_with_word = [&](std::string_view row) {
    const Cells cells = cells_of(row, separator);
    return !cells.empty() && !holds_any_number(cells.front());
  };
  layout.starts_with_names = std::ranges::count(layout.columns, 0U, &Column::index) == 0 &&
                             (start.has_marked_rows || std::ranges::any_of(start.rows(), starts_with_word));

  note_up_axis(start, header, options, layout.columns, info);
  leave_out_total(text, layout, info.notes);
  return open_text_rows(std::move(text), std::move(layout), std::move(info));
}

}  // namespace tandem::io
