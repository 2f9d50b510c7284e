#include <tandem/io/detail/binary_points.hpp>
#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "common/npy_header.hpp"
#include "readers.hpp"

namespace tandem::io {
namespace {

constexpr std::uint64_t most_npy_columns = 64;

// An array seen as a table, with a field for each column.
struct NpyTable {
  std::uint64_t rows;
  Bytes stride;
  std::vector<NpyField> columns;
};

NpyTable as_table(const File& file, const NpyHeader& header) {
  const std::vector<std::uint64_t>& shape = header.shape;
  if (header.is_structured()) {
    std::uint64_t rows = 1;
    for (const std::uint64_t length : shape) rows *= length;
    return {rows, header.element_size, header.fields};
  }
  // Each point is a row, or else a column, as in `numpy.array([x, y, z])`.
  const bool transposed = shape.size() == 2 && shape[0] <= 9 && shape[1] > (shape[0] <= 3 ? 9 : 16);
  const std::uint64_t width = shape.size() == 2 ? shape[transposed ? 0 : 1] : 0;
  if (width < 2 || width > most_npy_columns) {
    throw format_error(file.path(),
                       "holds an array of shape {}, and points need (N, 3). Reshape it, or open it with "
                       "tandem-volume if it is a volume.",
                       header.shape_text());
  }
  const bool interleaved = header.fortran_order == transposed;
  NpyTable table{shape[transposed ? 1 : 0], header.element_size * (interleaved ? width : 1), {}};
  for (std::uint64_t column = 0; column < width; ++column) {
    table.columns.push_back(header.fields.front());
    table.columns.back().offset = column * header.element_size * (interleaved ? 1 : table.rows);
  }
  return table;
}

std::vector<std::string> npy_names(const NpyTable& table) {
  std::vector<std::string> names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), &NpyField::name);
  return names;
}

Columns npy_columns(const File& file, const NpyHeader& header, const NpyTable& table) {
  if (const std::optional<Columns> named = columns_by_name(npy_names(table))) return *named;
  const auto& first = table.columns.front().name;
  if (header.is_structured() && names_a_counter(first)) {
    throw format_error(file.path(),
                       "does not name its fields x and y. List them in order, as in --columns id,x,y,z.");
  }

  // Rows are sampled from all through the array, because an organised cloud may begin with nothing but NaN.
  constexpr std::uint64_t sampled_rows = 256;
  const auto sampled_columns =
      std::span(table.columns).first(std::min<std::size_t>(table.columns.size(), most_npy_columns));
  std::vector<std::vector<double>> rows(std::min(table.rows, sampled_rows));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Bytes row = header.data_offset + i * (table.rows / rows.size()) * table.stride;
    for (const NpyField& column : sampled_columns) {
      const std::string bytes = file.read_some(row + column.offset, size_of(column.type));
      rows[i].push_back(load_number(bytes.data(), column.type, column.order));
    }
  }
  return columns_by_value(file.path(), rows);
}

}  // namespace

// An array of two axes is a picture, unless one of them is as short as a point's record.
FileKind kind_of_npy(const std::filesystem::path& path, std::string_view /*part*/) {
  const NpyHeader header = read_npy_header(File(path));
  const bool is_list = header.shape.size() == 2 && std::ranges::min(header.shape) <= 9;
  return header.is_structured() || is_list ? FileKind::points : FileKind::volume;
}

SharedPoints open_npy_points(const std::filesystem::path& path, const PointFileOptions& options) {
  File file(path);
  const NpyHeader header = read_npy_header(file);
  const NpyTable table = as_table(file, header);
  const Columns columns = options.columns.empty()
                              ? npy_columns(file, header, table)
                              : columns_from_option(options.columns, table.columns.size());
  BinaryLayout layout{.start = header.data_offset, .stride = table.stride};
  for (const auto& [role, index] : columns) {
    const NpyField& field = table.columns[index];
    layout.fields.push_back({role, field.type, field.offset, field.order});
  }
  PointSourceInfo info{.length = table.rows};
  note_up_from_names(names_in_option(options.columns), columns, info);
  note_up_from_names(npy_names(table), columns, info);
  return open_binary_points(std::move(file), std::move(layout), std::move(info));
}

}  // namespace tandem::io
