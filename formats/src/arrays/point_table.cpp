// Arrays as points.

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

#include "arrays/catalog.hpp"

namespace tandem::formats {
namespace {

// One number of each point: a list, a member of a list of records, or a row or column of a matrix.
struct TableColumn {
  const CatalogEntry* entry;
  ArrayMember member;
  std::uint64_t matrix_index = 0;
};

// A matrix holds points if it is long and narrow. Returns the axis along which they lie.
std::optional<std::size_t> point_axis(const CatalogEntry& entry) {
  if (!entry.is_plain() || entry.shape.size() != 2) return std::nullopt;
  for (const std::size_t axis : {0, 1}) {
    const std::uint64_t width = entry.shape[1 - axis];
    if (width >= 3 && width <= 9 && entry.shape[axis] > (width == 3 ? 3 : 8 * width)) return axis;
  }
  return std::nullopt;
}

std::vector<TableColumn> columns_of(const PointTable& table) {
  std::vector<TableColumn> columns;
  for (const CatalogEntry* const entry : table.entries) {
    const std::uint64_t width = element_count(entry->shape) / table.count;
    for (ArrayMember member : entry->members) {
      if (entry->is_plain() && width == 1) member.name = last_name(entry->name);
      for (std::uint64_t index = 0; index < width; ++index) columns.push_back({entry, member, index});
    }
  }
  return columns;
}

std::vector<std::string> names_of(const std::vector<TableColumn>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(),
                         [](const TableColumn& column) { return column.member.name; });
  return names;
}

// A column that is open for reading.
class ColumnReader {
 public:
  ColumnReader(const Catalog& catalog, const TableColumn& column, SharedArray array)
      : array_(std::move(array)),
        member_(column.member),
        packing_(catalog.path, *column.entry, member_.type),
        axis_(point_axis(*column.entry).value_or(0)),
        matrix_index_(column.matrix_index) {}

  std::vector<double> read(std::uint64_t first, std::uint64_t count) const {
    const std::size_t rank = array_->shape().size();
    const Bytes stride = array_->element_size();
    ArrayBox box{Extents(rank, matrix_index_), Extents(rank, 1)};
    box.start[axis_] = first;
    box.count[axis_] = count;
    const ByteBuffer bytes(count * stride);
    array_->read(box, bytes.data(), Extents(rank, stride));
    std::vector<double> values(count);
    io::with_scalar(packing_.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < count; ++i) {
        const T number = io::load<T>(bytes.data() + i * stride + member_.offset, member_.order);
        values[i] = packing_.value_of(static_cast<double>(number));
      }
    });
    return values;
  }

 private:
  SharedArray array_;
  ArrayMember member_;
  Packing packing_;
  std::size_t axis_;
  std::uint64_t matrix_index_;
};

class TablePoints final : public PointSource {
 public:
  using Fields = std::vector<std::pair<io::Role, ColumnReader>>;

  TablePoints(PointSourceInfo info, Fields fields)
      : PointSource(std::move(info)), fields_(std::move(fields)) {}

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    constexpr std::uint64_t batch = 4096;
    for (std::uint64_t first = begin; first < end; first += batch) {
      const std::uint64_t count = std::min(batch, end - first);
      points.resize(points.size() + count);
      const std::span added = std::span(points).last(count);
      for (const auto& [role, column] : fields_) {
        const std::vector<double> values = column.read(first, count);
        for (std::size_t i = 0; i < count; ++i) io::assign(added[i], role, values[i]);
      }
    }
  }

  Fields fields_;
};

std::vector<std::vector<double>> first_rows(std::span<const ColumnReader> columns, std::uint64_t count) {
  std::vector<std::vector<double>> rows(std::min<std::uint64_t>(count, 100));
  for (const ColumnReader& column : columns) {
    const std::vector<double> values = column.read(0, rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(values[i]);
  }
  return rows;
}

}  // namespace

std::vector<PointTable> point_tables(const Catalog& catalog) {
  // The coordinates along the axes of a grid are not points, even if there are equally many of each.
  std::set<std::string_view> grid_axes;
  for (const CatalogEntry& entry : catalog.entries) {
    if (entry.shape.size() > 1) grid_axes.insert(entry.dimensions.begin(), entry.dimensions.end());
  }
  const auto has_coordinates = [&](const std::string& name) { return catalog.find(name) != nullptr; };
  std::vector<PointTable> tables;
  std::map<std::pair<std::string, std::uint64_t>, PointTable> lists;
  for (const CatalogEntry& entry : catalog.entries) {
    const std::uint64_t length = entry.shape[0];
    if (const auto axis = point_axis(entry);
        axis && !std::ranges::all_of(entry.dimensions, has_coordinates)) {
      tables.push_back({entry.name, {&entry}, entry.shape[*axis]});
    } else if (entry.shape.size() == 1 && !entry.is_plain()) {
      PointTable records{entry.name, {&entry}, length};
      if (io::columns_by_name(names_of(columns_of(records)))) tables.push_back(std::move(records));
    } else if (entry.shape.size() == 1 && !grid_axes.contains(entry.name)) {
      lists[{entry.name.substr(0, entry.name.rfind('/') + 1), length}].entries.push_back(&entry);
    }
  }
  for (auto& [group_and_length, table] : lists) {
    table.count = group_and_length.second;
    const std::vector<std::string> names = names_of(columns_of(table));
    std::vector<std::string> coordinates;
    for (const auto& [role, index] : io::columns_by_name(names).value_or(io::Columns())) {
      if (role <= io::Role::z) coordinates.push_back(names[index]);
    }
    table.name = fmt::format("{}{}", group_and_length.first, fmt::join(coordinates, ","));
    if (!coordinates.empty()) tables.push_back(std::move(table));
  }
  return tables;
}

io::SharedPoints open_point_table(const Catalog& catalog, const PointTable& table,
                                  const PointFileOptions& options, PointSourceInfo info) {
  const std::vector<TableColumn> all = columns_of(table);
  std::map<const CatalogEntry*, SharedArray> arrays;
  const auto reader_of = [&](const TableColumn& column) {
    SharedArray& array = arrays[column.entry];
    if (!array) array = catalog.open(*column.entry).array;
    return ColumnReader(catalog, column, array);
  };
  std::vector<std::string> names = names_of(all);
  std::optional<io::Columns> columns = io::columns_by_name(names);
  if (!options.columns.empty()) {
    columns = io::columns_from_option(options.columns, all.size());
    names = io::names_in_option(options.columns);
  } else if (!columns) {
    std::vector<ColumnReader> readers;
    std::ranges::transform(all, std::back_inserter(readers), reader_of);
    columns = io::columns_by_value(catalog.path, first_rows(readers, table.count));
  }
  if (std::ranges::count(*columns, io::Role::z, &io::Column::role) == 0) {
    info.notes.push_back(fmt::format("The file has no z in '{}', so its points lie in a plane.",
                                     io::short_excerpt(table.name)));
  }
  info.length = table.count;
  io::note_up_from_names(names, *columns, info);
  TablePoints::Fields fields;
  for (const io::Column& column : *columns) {
    io::note_role(column.role, info);
    fields.emplace_back(column.role, reader_of(all[column.index]));
  }
  return std::make_shared<TablePoints>(std::move(info), std::move(fields));
}

}  // namespace tandem::formats
