// Splits a line of a table into cells, and reads the numbers in them.

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <limits>

#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_rows.hpp>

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

bool starts_with_error_value(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(",;|\t ", 1));
  // A row of "#" stands for a number that was too wide for its column, but also starts many a comment.
  const bool is_too_wide = word.size() > 2 && word.find_first_not_of('#') == std::string_view::npos &&
                           word.size() < text.size() && text[word.size()] != ' ' &&
                           std::ranges::any_of(text, is_digit);
  return is_too_wide || word == "#N/A" ||
         (word.size() > 3 && word.size() < 12 && word[0] == '#' &&
          (word.back() == '!' || word.back() == '?'));
}

}  // namespace

bool starts_as_comment(std::string_view line) {
  line = trim(line);
  return line.starts_with("//") || line.starts_with('%') ||
         (line.starts_with('#') && !starts_with_error_value(line));
}

std::string_view without_comment_marks(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of("#/% "), line.size()));
}

bool split_row(std::string_view line, char separator, Cells& cells) {
  constexpr char dos_end_of_file = '\x1A';
  cells.clear();
  const std::string_view content = trim(line);
  if (starts_as_comment(content) || content.starts_with(dos_end_of_file)) return true;
  // Rows that were copied from a program's source end in a comma, whatever separates their numbers.
  if (is_space(separator) && (content.ends_with(',') || content.ends_with(';')))
    line = line.substr(0, line.rfind(content.back()));
  bool quoted = false;
  const auto separates = [&](char c) { return separator == ' ' ? is_space(c) : c == separator; };
  for (std::size_t at = 0; at < line.size(); ++at) {
    while (at < line.size() && is_space(line[at]) && line[at] != separator) ++at;
    if (at == line.size()) break;
    if (separator == ' ' && line[at] == ' ') continue;
    // "#N/A" and "#ff0000" are values, and a closing comment follows a space.
    if (line[at] == '#' && at > 0 && is_space(line[at - 1]) && !starts_with_error_value(line.substr(at)))
      break;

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

bool is_total(std::string_view cell) {
  return !cell.empty() && std::string_view("TtSsGg").find(cell.front()) != std::string_view::npos &&
         is_one_of(to_lower(cell), "total|totals|total:|subtotal|grand total|sum|sum:");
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

}  // namespace tandem::io
