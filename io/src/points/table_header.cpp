#include "points/table_header.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

using Names = std::vector<std::string>;

Names names_in(std::string_view line, char separator, std::size_t width) {
  Names names;
  const Cells cells = cells_of(line, separator);
  for (const std::string_view cell : cells) {
    // In "x (m) y (m)" a unit is not a column, and "Point ID" is one name.
    const bool is_unit = cell.starts_with('(') || cell.starts_with('[');
    const bool ends_name =
        separator == ' ' && cells.size() > width && !names.empty() &&
        is_one_of(to_lower(cell), "id|no|no.|nr|nr.|num|number|name|index|coord|coordinate");
    if ((is_unit || ends_name) && !names.empty()) {
      names.back() += fmt::format(" {}", cell);
    } else {
      names.emplace_back(cell);
    }
  }
  if (!names.empty() && names.front().ends_with(':')) names.erase(names.begin());  // "Columns: x y z"
  return names;
}

// Whether the names start with three coordinates, after at most a counter.
bool starts_with_coordinates(const Names& names, const Columns& columns) {
  const std::size_t first = names_a_counter(names.front()) ? 1 : 0;
  return std::ranges::count_if(columns, [&](const Column& column) {
           return column.role <= Role::z && column.index >= first && column.index < first + 3;
         }) == 3;
}

// Reads one line as the names of columns, if it has x and y among them.
std::optional<TableHeader> understood_header(std::string_view line, char separator, std::size_t width) {
  const bool is_comment = starts_as_comment(line);
  for (const char between : {separator, ',', ' '}) {
    TableHeader header{.names = names_in(without_comment_marks(line), between, width),
                       .is_comment = is_comment};
    // A list of any length, as in COLMAP's "TRACK[]", is the last of the names.
    const auto list = std::ranges::find_if(header.names, [](const std::string& name) {
      return name.find("[]") != std::string::npos || name == "...";
    });
    header.is_open_ended = list != header.names.end();
    header.names.erase(list, header.names.end());
    header.columns = columns_by_name(header.names);
    if (!header.columns) continue;
    // A sentence may also contain x and y, so what could be prose must have the look of a header.
    const bool could_be_prose = is_comment || between == ' ';
    if (!could_be_prose || header.names.size() == width) return header;
    if (!starts_with_coordinates(header.names, *header.columns)) continue;
    // "# x y z" above wider rows only says what their values would show anyway.
    if (is_comment && header.names.size() == 3 && header.columns->at(0).index == 0 &&
        header.columns->at(1).index == 1)
      continue;
    const auto is_beyond = [&](const Column& column) { return column.index >= width; };
    if (!header.is_open_ended && std::ranges::any_of(*header.columns, is_beyond)) continue;
    header.is_open_ended = header.is_open_ended || is_comment;
    return header;
  }
  return std::nullopt;
}

// A header has about as many cells as a row. Where spaces separate them, so may a title, and one that
// mentions x and y may be a header whose names have spaces. Words such as "of" give a title away.
bool could_be_header(const Names& names, bool is_comment, char separator, std::size_t width) {
  if (names.size() < 2 || std::ranges::count_if(names, holds_any_number) > 0) return false;
  const auto is_prose = [](const std::string& name) {
    return is_one_of(to_lower(name), "of|the|by|with|for|cloud");
  };
  if (separator == ' ' && std::ranges::any_of(names, is_prose) && !columns_by_name(names)) return false;
  if (is_comment) return names.size() == width;
  return separator == ' ' ? names.size() == width || (width > 3 && columns_by_name(names))
                          : names.size() + 1 >= width;
}

}  // namespace

std::optional<TableHeader> find_header(LineList preamble, char separator, std::size_t width) {
  std::optional<TableHeader> unknown;
  for (std::size_t i = preamble.size(); i-- > 0;) {
    const bool is_comment = starts_as_comment(preamble[i]);
    std::optional<TableHeader> header = understood_header(preamble[i], separator, width);
    if (header) {
      header->line = i;
      return header;
    }
    Names names = names_in(without_comment_marks(preamble[i]), separator, width);
    if (!could_be_header(names, is_comment, separator, width)) continue;
    // Of a header and its row of units, the header comes first.
    if (is_comment ? !unknown && i + 1 == preamble.size()
                   : !unknown || unknown->is_comment || unknown->line == i + 1)
      unknown = {.line = i, .names = std::move(names), .is_comment = is_comment};
  }
  return unknown;
}

void check_unknown_names(const std::filesystem::path& path, const TableHeader& header) {
  bool is_contradicted = header.names.size() > 3 && !header.is_comment;
  for (std::size_t i = 0; i < std::min<std::size_t>(header.names.size(), 3); ++i) {
    const std::optional<Role> role = role_named(header.names[i]);
    // A height may be y or z.
    const bool fits =
        !role || *role == static_cast<Role>(i) || (role == Role::z && i == 1 && header.names[i].size() > 1);
    const bool is_counter =
        names_a_counter(header.names[i]) && (!header.is_comment || (i == 0 && header.names.size() > 3));
    is_contradicted = is_contradicted || (!fits && !header.is_comment) || is_counter;
  }
  if (!is_contradicted) return;
  throw format_error(
      path,
      "is ambiguous: its header, '{}', does not say which columns are x and y. Rename them, or list "
      "the columns in order, as in --columns id,x,y,z. If that line is a title, pass --columns x,y,z.",
      short_excerpt(fmt::format("{}", fmt::join(header.names, ","))));
}

void check_for_unnamed_z(const std::filesystem::path& path, const TableHeader& header) {
  const std::size_t counters = std::ranges::count_if(header.names, names_a_counter);
  if (header.columns->size() + counters < header.names.size() &&
      std::ranges::count(*header.columns, Role::z, &Column::role) == 0) {
    throw format_error(path,
                       "is ambiguous: its header names x and y, but none of its other columns as z. Rename "
                       "one, or list them in order, as in --columns x,y,z.");
  }
}

}  // namespace tandem::io
