#include "points/table_total.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/text.hpp>
#include "points/table_dialect.hpp"

namespace tandem::io {
namespace {

glm::dvec3 sum_of_positions(const PointSource& source) {
  std::vector<glm::dvec3> sums(source.piece_count(), glm::dvec3(0));
  run_in_parallel(sums.size(), [&](std::size_t piece) {
    std::vector<PointRecord> points;
    source.read_piece(piece, points);
    for (const PointRecord& point : points) sums[piece] += point.position;
  });
  return std::accumulate(sums.begin(), sums.end(), glm::dvec3(0));
}

}  // namespace

void leave_out_total(const TextFile& text, TextLayout& layout, std::vector<std::string>& notes) {
  const TextFile::Lines tail =
      text.lines(layout.end - std::min<std::uint64_t>(layout.end - layout.begin, 64 * kib), layout.end);
  TextLayout before = layout;
  Cells last;
  for (std::string_view rest = tail.text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (Cells cells = cells_of(line, layout.dialect.separator); !cells.empty()) {
      last = std::move(cells);
      before.end = text.position_of(tail, line);
    }
  }
  if (std::ranges::none_of(last, is_total) || before.end == before.begin) return;

  PointRecord point;
  last.resize(std::max(last.size(), layout.least_cells));
  for (const auto& [role, index] : layout.columns)
    assign(point, role, parse_cell(last[index], layout.dialect.decimal_mark).value_or(std::nan("")));
  if (std::isfinite(point.position.x + point.position.y + point.position.z)) {
    const glm::dvec3 sum = sum_of_positions(*open_text_rows(TextFile(File(text.path())), before, {}));
    // A sheet may show its sums with fewer digits than their terms.
    const auto is_sum = [&](int axis) {
      return std::abs(point.position[axis] - sum[axis]) <= 1e-3 * std::abs(sum[axis]);
    };
    if (!is_sum(0) || !is_sum(1)) return;
  }
  layout.end = before.end;
  notes.emplace_back("The last row is a total, and is left out.");
}

}  // namespace tandem::io
