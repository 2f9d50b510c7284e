#include <tandem/io/detail/text_rows.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

// Rounds to a float, unless that would change a digit that `cell` shows.
double as_written_float(double value, std::string_view cell) {
  constexpr std::ptrdiff_t float_digits = 7;
  const auto narrow = static_cast<double>(static_cast<float>(value));
  if (std::ranges::count_if(cell, is_digit) <= float_digits) return narrow;
  const std::size_t exponent = std::min(cell.find_first_of("eEdD"), cell.size());
  const std::size_t mark = std::min(cell.find_first_of(".,"), exponent);
  const double power = exponent < cell.size() ? parse_real(cell.substr(exponent + 1)).value_or(0) : 0;
  const double last_place =
      std::pow(10.0, power - static_cast<double>(exponent - std::min(mark + 1, exponent)));
  return std::abs(narrow - value) <= last_place / 2 ? narrow : value;
}

glm::vec3 unpacked_color(double value, bool is_float) {
  const std::uint32_t bits = is_float ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                             : std::abs(value) < 0x1p32
                                 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value))
                                 : 0;
  return glm::uvec3(bits >> 16, bits >> 8, bits) & 0xFFU;
}

class TextRows final : public PointSource {
 public:
  TextRows(TextFile file, TextLayout layout, PointSourceInfo info)
      : PointSource(std::move(info)), file_(std::move(file)), layout_(std::move(layout)) {}

  // A range that is as long as the first rows are holds about one point.
  std::vector<PointRange> preview(std::uint64_t count) const override {
    constexpr std::uint64_t start = 16 * kib;
    std::vector<PointRecord> first;
    read(0, start, first);
    return first.empty() ? std::vector<PointRange>{} : spread_ranges(count, start / first.size());
  }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    const TextFile::Lines lines = file_.lines(layout_.begin + begin, layout_.begin + end);
    Cells cells;
    for (std::string_view rest = lines.text; !rest.empty();) {
      const std::string_view line = take_line(rest);
      const bool is_closed = split_row(line, layout_.dialect.separator, cells);
      if (cells.empty() && !is_named_row(line, cells)) continue;
      PointRecord point;
      const std::optional<std::string> fault =
          is_closed ? parse_row(line, cells, point) : "a quoted cell runs on past the end of the line";
      if (!fault) {
        points.push_back(point);
        if (is_total(cells.front()))
          add_note("A row that starts with a word such as 'Total' is drawn as a point.");
      } else if (!is_ignored(line, cells)) {
        const bool has_advice = !has_width(cells) && !layout_.advice_on_width.empty();
        throw format_error(
            file_.path(), "cannot be read at line {} ('{}'): {}. {}",
            file_.line_number(file_.position_of(lines, line)), short_excerpt(line), *fault,
            has_advice ? layout_.advice_on_width : "Mend that line, or start it with '# ' to leave it out.");
      }
    }
  }

  bool has_width(const Cells& cells) const {
    return cells.size() >= layout_.least_cells && cells.size() <= layout_.most_cells;
  }

  // A line that starts as a comment is a point if it reads as one whose name starts with '#'. Any other that
  // has a point's numbers is left out with a note.
  bool is_named_row(std::string_view line, Cells& cells) const {
    if (!starts_as_comment(line)) return false;
    const std::string_view body = without_comment_marks(trim(line));
    const bool is_attached = body.size() + 1 == trim(line).size();
    split_row(body, layout_.dialect.separator, cells);
    const auto has_number = [&](const Column& column) {
      return column.role > Role::z || (column.index == 0 && is_attached) ||
             parse_cell(cells[column.index], layout_.dialect.decimal_mark).has_value();
    };
    if (!has_width(cells) || !std::ranges::all_of(layout_.columns, has_number)) return false;
    if (layout_.starts_with_names && is_attached && trim(line).starts_with('#')) return true;
    add_note("Rows that start with #, % or // are taken for comments, and are left out.");
    return false;
  }

  // Returns what is wrong with the row, if anything.
  std::optional<std::string> parse_row(std::string_view line, Cells& cells, PointRecord& point) const {
    const char separator = layout_.dialect.separator;
    if (cells.size() < layout_.least_cells && separator != ' ' &&
        static_cast<std::size_t>(std::ranges::count(line, separator)) + 1 >= layout_.least_cells) {
      cells.resize(layout_.least_cells);  // The last values are missing, but their cells are there.
    }
    if (!has_width(cells)) {
      return fmt::format("it has {} values where {} are expected", cells.size(),
                         std::clamp(cells.size(), layout_.least_cells, layout_.most_cells));
    }
    for (const auto& [role, index] : layout_.columns) {
      const std::optional<double> value = parse_cell(cells[index], layout_.dialect.decimal_mark);
      if (value) {
        assign(point, role, layout_.single_precision ? as_written_float(*value, cells[index]) : *value);
      } else if (role != Role::classification) {  // A class may be a word.
        return fmt::format("'{}' is not a number with '{}' as its decimal mark", short_excerpt(cells[index]),
                           layout_.dialect.decimal_mark);
      }
    }
    if (const auto& packed = layout_.packed_color) {
      const std::optional<double> value = parse_cell(cells[packed->index], layout_.dialect.decimal_mark);
      if (!value) return fmt::format("'{}' is not a colour", short_excerpt(cells[packed->index]));
      point.color = unpacked_color(*value, packed->is_float);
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

std::uint64_t skip_rows(const TextFile& text, std::uint64_t position, std::uint64_t count,
                        std::string_view what) {
  std::uint64_t rows = 0;
  for (; rows < count && position < text.end(); position += mib) {
    const TextFile::Lines lines = text.lines(position, position + mib);
    for (std::string_view rest = lines.text; !rest.empty();) {
      const std::string_view line = trim(take_line(rest));
      if (!line.empty() && !line.starts_with('#') && ++rows == count) return text.position_of(lines, rest);
    }
  }
  if (rows == count) return position;
  throw cut_file(text.path(), "it has {} of its {}", rows, what);
}

bool has_row_at(const TextFile& text, std::uint64_t position) {
  const std::string after = text.lines(position, position + kib).text;
  const std::vector<std::string_view> words = split_words(after);
  return !words.empty() && parse_real(words.front());
}

std::shared_ptr<const PointSource> open_text_rows(TextFile file, TextLayout layout, PointSourceInfo info) {
  info.name = file.path().string();
  info.length = layout.end - layout.begin;
  info.piece_length = 4 * mib;
  for (const Column& column : layout.columns) note_role(column.role, info);
  if (layout.packed_color) info.has_color = true;
  const auto rows = std::make_shared<TextRows>(std::move(file), std::move(layout), std::move(info));
  // A file that is cut short has a faulty last row. That is checked now, because reading in order would take
  // long to reach it.
  if (std::vector<PointRecord> last; rows->piece_count() > 1)
    rows->read(rows->info().length - 4 * kib, rows->info().length, last);
  return rows;
}

}  // namespace tandem::io
