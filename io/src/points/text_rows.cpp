#include "points/text_rows.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <limits>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

// Removes the thousands separators from "1,234,567.8". Returns false unless they stand exactly between groups
// of three digits.
bool remove_grouping(std::string& number, char decimal_mark) {
  const std::string marks = decimal_mark == '.' ? ", '" : ". '";
  const std::size_t first = number.find_first_of(marks);
  if (first == std::string::npos) return true;
  const std::size_t start = number.find_first_not_of("+-");
  const std::size_t end = std::min(number.find(decimal_mark), number.size());
  if (first == start || first > start + 3 || first > end || (end - first) % 4 != 0 || number[start] == '0') {
    return false;
  }
  const char mark = number[first];
  for (std::size_t i = first; i < number.size(); ++i) {
    if ((number[i] == mark) != (i < end && (i - first) % 4 == 0)) return false;
  }
  std::erase(number, mark);
  return true;
}

// A spreadsheet's closing row of sums would be drawn as a point far from all others.
bool is_total(std::string_view cell) {
  return !cell.empty() && cell.front() >= 'A' &&
         is_one_of(to_lower(cell), "total|totals|total:|grand total|sum");
}

class TextRows final : public PointSource {
 public:
  TextRows(TextFile file, TextLayout layout, PointSourceInfo info)
      : PointSource(std::move(info)), file_(std::move(file)), layout_(std::move(layout)) {}

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    const TextFile::Lines lines = file_.lines(layout_.begin + begin, layout_.begin + end);
    Cells cells;
    for (std::string_view rest = lines.text; !rest.empty();) {
      const std::string_view line = take_line(rest);
      const bool is_closed = split_row(line, layout_.dialect.separator, cells);
      if (cells.empty() || std::ranges::any_of(cells, is_total)) continue;
      PointRecord point;
      const std::optional<std::string> fault =
          is_closed ? parse_row(line, cells, point) : "a quoted cell runs on past the end of the line";
      if (!fault) {
        points.push_back(point);
      } else if (!is_ignored(line, cells)) {
        throw format_error(
            file_.path(),
            "cannot be read at line {} ('{}'): {}. Mend that line, or start it with # to leave it out.",
            file_.line_number(file_.position_of(lines, line)), short_excerpt(line), *fault);
      }
    }
  }

  // Returns what is wrong with the row, if anything.
  std::optional<std::string> parse_row(std::string_view line, Cells& cells, PointRecord& point) const {
    const char separator = layout_.dialect.separator;
    if (cells.size() < layout_.least_cells && separator != ' ' &&
        static_cast<std::size_t>(std::ranges::count(line, separator)) + 1 >= layout_.least_cells) {
      cells.resize(layout_.least_cells);  // The last values are missing, but their cells are there.
    }
    if (cells.size() < layout_.least_cells || cells.size() > layout_.most_cells) {
      return fmt::format("it has {} values where {} are expected", cells.size(),
                         std::clamp(cells.size(), layout_.least_cells, layout_.most_cells));
    }
    for (const auto& [role, index] : layout_.columns) {
      const std::optional<double> value = parse_cell(cells[index], layout_.dialect.decimal_mark);
      if (value) {
        constexpr std::ptrdiff_t float_digits = 7;
        const bool narrow =
            layout_.single_precision && std::ranges::count_if(cells[index], is_digit) <= float_digits;
        assign(point, role, narrow ? static_cast<float>(*value) : *value);
      } else if (role != Role::classification) {  // A class may be a word.
        return fmt::format("'{}' is not a number with '{}' as its decimal mark", short_excerpt(cells[index]),
                           layout_.dialect.decimal_mark);
      }
    }
    return std::nullopt;
  }

  bool is_ignored(std::string_view line, const Cells& cells) const {
    line = trim(line.substr(byte_order_mark(line).size()));
    return layout_.ignored_lines.contains(line) ||
           (layout_.has_counts && cells.size() == 1 && parse_number<std::int64_t>(line));
  }

  TextFile file_;
  TextLayout layout_;
};

}  // namespace

bool split_row(std::string_view line, char separator, Cells& cells) {
  constexpr char dos_end_of_file = '\x1A';
  cells.clear();
  const std::string_view content = trim(line);
  if (content.starts_with("//") || content.starts_with('%') || content.starts_with(dos_end_of_file))
    return true;
  bool quoted = false;
  const auto separates = [&](char c) { return separator == ' ' ? is_space(c) : c == separator; };
  for (std::size_t at = 0; at < line.size(); ++at) {
    while (at < line.size() && is_space(line[at]) && line[at] != separator) ++at;
    if (at == line.size()) break;
    if (separator == ' ' && line[at] == ' ') continue;
    // "#N/A" and "#ff0000" are values; a comment opens the line, or follows a space.
    if (line[at] == '#' && (at == 0 || is_space(line[at - 1])) && !line.substr(at).starts_with("#N/A")) break;

    const std::size_t start = at;
    for (; at < line.size() && (quoted || !separates(line[at])); ++at) {
      if (line[at] == '"' && line[start] == '"') quoted = !quoted;
    }
    std::string_view cell = trim(line.substr(start, at - start));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = trim(cell.substr(1, cell.size() - 2));
    } else if (at == line.size()) {
      cell = trim(cell.substr(0, cell.find(" #")));
    }
    cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return !quoted;
}

std::optional<double> parse_cell(std::string_view cell, char decimal_mark) {
  if (decimal_mark == '.') {
    if (const std::optional<double> value = parse_real(cell)) return value;
  }
  std::string number(cell);
  if (std::ranges::any_of(number, [](unsigned char c) { return c >= 0x80; })) {
    boost::replace_all(number, "\u2212", "-");
    boost::replace_all(number, "\u2019", "'");
    for (const std::string_view space : {"\u00A0", "\u202F", "\xA0"}) boost::replace_all(number, space, " ");
    number = std::string(trim(number));
  }
  if (remove_grouping(number, decimal_mark)) {
    std::ranges::replace(number, decimal_mark, '.');
    if (const std::optional<double> value = parse_real(number)) return value;
  }
  if (cell.empty() || is_one_of(to_lower(cell), "na|n/a|#n/a|null|none|-")) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return std::nullopt;
}

std::shared_ptr<const PointSource> open_text_rows(TextFile file, TextLayout layout, PointSourceInfo info) {
  info.name = file.path().string();
  info.length = layout.end - layout.begin;
  info.piece_length = 4 * mib;
  for (const Column& column : layout.columns) note_role(column.role, info);
  const auto rows = std::make_shared<TextRows>(std::move(file), std::move(layout), std::move(info));
  // A file that is cut short has a faulty last row. That is checked now, because reading in order would take
  // long to reach it.
  if (std::vector<PointRecord> last; rows->piece_count() > 1)
    rows->read(rows->info().length - 4 * kib, rows->info().length, last);
  return rows;
}

}  // namespace tandem::io
