// The vertices of a PLY file. Other elements are only stepped over.

#include <cmath>

#include <tandem/io/detail/binary_points.hpp>
#include <tandem/io/detail/columns.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_rows.hpp>
#include "points/ply_header.hpp"
#include "readers.hpp"

namespace tandem::io {
namespace {

// Binary faces are read only to notice that a file is cut short. Beyond this size, that is not worth the
// time.
constexpr Bytes most_ply_bytes_checked = 64 * mib;

std::string ply_count_text(const PlyElement& element) {
  return fmt::format("{} '{}' elements", element.count, short_excerpt(element.name));
}

// Steps through binary records whose lists make their sizes vary.
class PlyCursor {
 public:
  PlyCursor(const File& file, std::endian order, Bytes offset)
      : file_(file), order_(order), offset_(offset) {}

  Bytes offset() const { return offset_; }

  // Leaves each property's value in `values`, or its length if it is a list.
  void read_record(const PlyElement& element, std::vector<double>& values) {
    values.clear();
    for (const PlyProperty& property : element.properties) {
      values.push_back(take(property.length_type.value_or(property.type)));
      if (!property.length_type) continue;
      if (std::isnan(values.back()) || values.back() < 0 ||
          values.back() > std::numeric_limits<std::uint32_t>::max()) {
        throw damaged_file(file_.path(), "one of its lists has a length of {}",
                           excerpt(fmt::format("{}", values.back())));
      }
      offset_ += static_cast<Bytes>(values.back()) * size_of(property.type);
    }
    if (offset_ > file_.size())
      throw cut_file(file_.path(), "it ends within its {}", ply_count_text(element));
  }

 private:
  double take(ScalarType type) {
    const Bytes size = size_of(type);
    if (offset_ + size > window_offset_ + window_.size()) {
      file_.require(offset_, size, "all its elements");
      window_offset_ = offset_;
      window_ = file_.read_some(offset_, 64 * kib);
    }
    offset_ += size;
    return load_number(&window_[offset_ - size - window_offset_], type, order_);
  }

  const File& file_;
  std::endian order_;
  Bytes offset_;
  Bytes window_offset_ = 0;
  std::string window_;
};

// Reads binary vertices that contain lists, and so vary in size. A read starts from the nearest of the
// offsets that a first pass has noted.
class VaryingPlyPoints final : public PointSource {
 public:
  static constexpr std::uint64_t records_per_offset = 1024;

  struct Layout {
    PlyElement element;
    std::endian order;
    Columns columns;
    std::vector<Bytes> offsets;
  };

  VaryingPlyPoints(File file, Layout layout, PointSourceInfo info)
      : PointSource(std::move(info)), file_(std::move(file)), layout_(std::move(layout)) {}

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    PlyCursor cursor(file_, layout_.order, layout_.offsets[begin / records_per_offset]);
    std::vector<double> values;
    for (std::uint64_t record = begin - begin % records_per_offset; record < end; ++record) {
      cursor.read_record(layout_.element, values);
      if (record < begin) continue;
      PointRecord& point = points.emplace_back();
      for (const auto& [role, index] : layout_.columns) assign(point, role, values[index]);
    }
  }

  File file_;
  Layout layout_;
};

// Returns the offset of every `records_per_offset`th vertex if vertices vary in size, and otherwise that of
// the first.
std::vector<Bytes> locate_binary_vertices(const File& file, const PlyHeader& header,
                                          const PlyElement& vertices) {
  std::vector<Bytes> offsets;
  std::vector<double> values;
  Bytes offset = header.data_offset;
  for (const PlyElement& element : header.elements) {
    const Bytes least_size = saturating_product(element.count, element.least_record_size());
    file.require(offset, least_size, ply_count_text(element));
    if (!element.has_lists() || (!offsets.empty() && file.size() - offset > most_ply_bytes_checked)) {
      if (&element == &vertices) offsets.push_back(offset);
      offset += least_size;
      if (element.has_lists()) break;
      continue;
    }
    PlyCursor cursor(file, *header.order, offset);
    for (std::uint64_t record = 0; record < element.count; ++record) {
      if (&element == &vertices && record % VaryingPlyPoints::records_per_offset == 0) {
        offsets.push_back(cursor.offset());
      }
      cursor.read_record(element, values);
    }
    offset = cursor.offset();
  }
  return offsets;
}

std::shared_ptr<const PointSource> open_binary_ply(File file, const PlyHeader& header,
                                                   const PlyElement& vertices, const Columns& columns,
                                                   PointSourceInfo info) {
  std::vector<Bytes> offsets = locate_binary_vertices(file, header, vertices);
  info.length = vertices.count;
  if (vertices.has_lists()) {
    info.name = file.path().string();
    for (const Column& column : columns) note_role(column.role, info);
    return std::make_shared<VaryingPlyPoints>(
        std::move(file), VaryingPlyPoints::Layout{vertices, *header.order, columns, std::move(offsets)},
        std::move(info));
  }
  BinaryLayout layout{.start = offsets.front(), .stride = vertices.least_record_size()};
  for (const auto& [role, index] : columns) {
    Bytes offset = 0;
    for (std::size_t i = 0; i < index; ++i) offset += size_of(vertices.properties[i].type);
    layout.fields.push_back({role, vertices.properties[index].type, offset, *header.order});
  }
  return open_binary_points(std::move(file), std::move(layout), std::move(info));
}

// A cut within the last row leaves the count of rows right.
void require_whole_last_row(const TextFile& text, const PlyElement& element) {
  const std::string tail =
      text.lines(text.end() - std::min<std::uint64_t>(text.end(), 4 * kib), text.end()).text;
  const std::vector<std::string_view> cells =
      split_words(std::string_view(tail).substr(tail.find_last_of("\r\n") + 1));
  std::size_t needed = 0;
  for (const PlyProperty& property : element.properties) {
    const bool is_list = property.length_type && needed < cells.size();
    needed += std::size_t{1} + (is_list ? parse_number<std::uint32_t>(cells[needed]).value_or(0) : 0);
  }
  if (!cells.empty() && cells.size() < needed)
    throw cut_file(text.path(), "it ends within its {}", ply_count_text(element));
}

std::shared_ptr<const PointSource> open_text_ply(File file, const PlyHeader& header,
                                                 const PlyElement& vertices, const Columns& columns,
                                                 PointSourceInfo info) {
  const std::size_t last_used = std::ranges::max(columns, {}, &Column::index).index;
  for (std::size_t i = 0; i < last_used; ++i) {
    if (!vertices.properties[i].length_type) continue;
    throw format_error(file.path(),
                       "has a list before its vertices' coordinates or colours. Save it as binary PLY.");
  }
  TextFile text(std::move(file));
  TextLayout layout{
      .columns = columns,
      .least_cells = vertices.properties.size(),
      .most_cells = vertices.has_lists() ? impossible_size : vertices.properties.size(),
      .single_precision = vertices.properties[columns.front().index].type == ScalarType::float32};
  std::uint64_t position = header.data_offset;
  for (const PlyElement& element : header.elements) {
    if (&element == &vertices) layout.begin = position;
    if (!element.properties.empty())
      position = skip_rows(text, position, element.count, ply_count_text(element));
    if (&element == &vertices) layout.end = position;
    if (&element != &vertices && element.count > 0 && position >= text.end())
      require_whole_last_row(text, element);
  }
  if (&vertices == &header.elements.back() && has_row_at(text, position))
    throw damaged_file(text.path(), "it has more rows than its {}", ply_count_text(vertices));
  // Some exporters write decimal commas because of their locale, although the format does not allow them.
  const std::string first_rows = text.lines(layout.begin, std::min(layout.end, layout.begin + 4 * kib)).text;
  if (first_rows.find(',') != std::string::npos && first_rows.find('.') == std::string::npos) {
    layout.dialect.decimal_mark = ',';
  }
  return open_text_rows(std::move(text), std::move(layout), std::move(info));
}

}  // namespace

FileKind kind_of_ply(const std::filesystem::path& path, std::string_view /*part*/) {
  const auto is_surface = [](const PlyElement& element) {
    return is_one_of(element.name, "face|tristrips") && element.count > 0;
  };
  return std::ranges::any_of(read_ply_header(File(path)).elements, is_surface) ? FileKind::mesh
                                                                               : FileKind::points;
}

SharedPoints open_ply(const std::filesystem::path& path, const PointFileOptions& /*options*/) {
  File file(path);
  const PlyHeader header = read_ply_header(file);
  const auto vertices = std::ranges::find(header.elements, "vertex", &PlyElement::name);
  if (vertices == header.elements.end() || vertices->count == 0) throw no_points_error(file.path());

  std::vector<std::string> names(vertices->properties.size());
  std::ranges::transform(vertices->properties, names.begin(), [](const PlyProperty& property) {
    return property.length_type ? "" : property.name;
  });
  const std::optional<Columns> columns = columns_by_name(names);
  if (!columns) throw damaged_file(file.path(), "its vertices have no x and y");

  PointSourceInfo info;
  note_up_from_names(names, *columns, info);
  for (const std::string& remark : header.remarks) note_up_from_remark(remark, info);
  for (const auto& [role, index] : *columns) {
    if (role == Role::red && size_of(vertices->properties[index].type) == 1) info.full_color = 255;
  }
  return (header.order ? open_binary_ply : open_text_ply)(std::move(file), header, *vertices, *columns, info);
}

}  // namespace tandem::io
