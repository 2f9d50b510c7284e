// The Point Cloud Library's format: text, records, or a compressed array for each field.

#include <tandem/io/detail/binary_points.hpp>
#include <tandem/io/detail/cache_folder.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text_rows.hpp>
#include "pcd/lzf_pieces.hpp"
#include "pcd/pcd_header.hpp"
#include "readers.hpp"

namespace tandem::formats {
namespace {

using io::Role;

// The fields that are used. PCL packs blue, green and red into the bytes of one.
struct PcdColumns {
  io::Columns columns;
  std::optional<std::size_t> packed_color;
};

// Where the values of one role lie: the first at `offset`, and the others at every `stride` after it.
struct PcdArray {
  Role role;
  ScalarType type;
  Bytes offset;
  Bytes stride;
};

// Each field starts after `repeats` values of all those before it. Returns the arrays, and the size of them
// all.
std::pair<std::vector<PcdArray>, Bytes> locate_fields(const PcdHeader& header, const PcdColumns& used,
                                                      std::uint64_t repeats) {
  std::vector<Bytes> offsets = {0};
  for (const PcdField& field : header.fields) {
    const bool is_absent = field.name == "_" && header.form == PcdHeader::Form::compressed;  // Padding.
    offsets.push_back(
        io::saturating_sum(offsets.back(), is_absent ? 0 : io::saturating_product(field.size(), repeats)));
  }
  std::vector<PcdArray> arrays;
  for (const auto& [role, index] : used.columns)
    arrays.push_back({role, header.fields[index].type, offsets[index], header.fields[index].size()});
  for (Bytes byte = 0; used.packed_color && byte < 3; ++byte) {
    const auto role = static_cast<Role>(static_cast<Bytes>(Role::blue) - byte);
    arrays.push_back({role, ScalarType::uint8, offsets[*used.packed_color] + byte,
                      header.fields[*used.packed_color].size()});
  }
  return {arrays, offsets.back()};
}

// Holds the unpacked arrays in memory if they are small, and otherwise in a file without a name.
class UnpackedPcd final : public PointSource {
 public:
  UnpackedPcd(const io::File& file, Bytes offset, Bytes packed_size, Bytes size, std::vector<PcdArray> arrays,
              PointSourceInfo info)
      : PointSource(std::move(info)), arrays_(std::move(arrays)) {
    if (size > 32 * mib) on_disk_ = io::create_unnamed(io::cache_folder({}), size);
    Bytes done = 0;
    unpack_lzf_in_pieces(file, offset, packed_size, [&](std::string_view piece) {
      if (done + piece.size() > size)
        throw io::damaged_file(file.path(), "it unpacks to more than its {} bytes", size);
      if (on_disk_) on_disk_->write(done, std::as_bytes(std::span(piece)));
      if (!on_disk_) in_memory_ += piece;
      done += piece.size();
    });
    if (done < size) throw io::damaged_file(file.path(), "it unpacks to {} of its {} bytes", done, size);
  }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    points.resize(points.size() + (end - begin));
    const std::span added = std::span(points).last(end - begin);
    std::string from_disk;
    for (const PcdArray& array : arrays_) {
      const Bytes first = array.offset + begin * array.stride;
      if (on_disk_) {
        from_disk.resize((added.size() - 1) * array.stride + size_of(array.type));
        on_disk_->read(first, std::as_writable_bytes(std::span(from_disk)));
      }
      const char* const values = on_disk_ ? from_disk.data() : &in_memory_[first];
      io::with_scalar(array.type, [&]<class T>(T) {
        for (std::size_t i = 0; i < added.size(); ++i)
          io::assign(added[i], array.role,
                     static_cast<double>(io::load<T>(values + i * array.stride, std::endian::little)));
      });
    }
  }

  std::vector<PcdArray> arrays_;
  std::string in_memory_;
  io::SharedFile on_disk_;
};

io::SharedPoints open_compressed_pcd(const io::File& file, const PcdHeader& header, const PcdColumns& used,
                                     PointSourceInfo info) {
  constexpr Bytes best_lzf_ratio = 88;
  file.require(header.data_offset, 8, "the sizes of its data");
  const std::string sizes = file.read_some(header.data_offset, 8);
  const Bytes packed_size = io::load<std::uint32_t>(sizes.data(), std::endian::little);
  const Bytes size = io::load<std::uint32_t>(&sizes[4], std::endian::little);
  auto [arrays, needed] = locate_fields(header, used, header.point_count);
  if (size != needed || size / best_lzf_ratio > packed_size)
    throw io::damaged_file(file.path(), "the size of its data does not suit its {} points",
                           header.point_count);
  file.require(header.data_offset + 8, packed_size, "its compressed points");
  for (const PcdArray& array : arrays) io::note_role(array.role, info);
  return std::make_shared<UnpackedPcd>(file, header.data_offset + 8, packed_size, size, std::move(arrays),
                                       std::move(info));
}

io::SharedPoints open_binary_pcd(io::File file, const PcdHeader& header, const PcdColumns& used,
                                 PointSourceInfo info) {
  const auto [arrays, record_size] = locate_fields(header, used, 1);
  file.require(header.data_offset, io::saturating_product(record_size, header.point_count),
               fmt::format("{} points", header.point_count));
  io::BinaryLayout layout{.start = header.data_offset, .stride = record_size};
  for (const PcdArray& array : arrays) layout.fields.push_back({array.role, array.type, array.offset});
  return io::open_binary_points(std::move(file), std::move(layout), std::move(info));
}

io::SharedPoints open_text_pcd(io::File file, const PcdHeader& header, const PcdColumns& used,
                               PointSourceInfo info) {
  io::TextFile text(std::move(file));
  std::vector<std::size_t> cells_before = {0};
  for (const PcdField& field : header.fields)
    cells_before.push_back(cells_before.back() + (field.name == "_" ? 0 : field.count));
  const std::string what = fmt::format("{} points", header.point_count);
  io::TextLayout layout{
      .begin = header.data_offset,
      .end = io::skip_rows(text, header.data_offset, header.point_count, what),
      .least_cells = cells_before.back(),
      .most_cells = cells_before.back(),
      .single_precision = header.fields[used.columns.front().index].type == ScalarType::float32};
  if (io::has_row_at(text, layout.end))
    throw io::damaged_file(text.path(), "it has more rows than its {}", what);
  for (const auto& [role, index] : used.columns) layout.columns.push_back({role, cells_before[index]});
  if (const auto& index = used.packed_color)
    layout.packed_color = {cells_before[*index], header.fields[*index].type == ScalarType::float32};
  return io::open_text_rows(std::move(text), std::move(layout), std::move(info));
}

}  // namespace

io::SharedPoints open_pcd(const std::filesystem::path& path, const PointFileOptions& /*options*/) {
  io::File file(path);
  const PcdHeader header = read_pcd_header(file);
  std::vector<std::string> names;
  PcdColumns used;
  for (const PcdField& field : header.fields) {
    if (field.size() == 4 && field.count == 1 && (field.name == "rgb" || field.name == "rgba"))
      used.packed_color = names.size();
    names.push_back(field.count == 1 ? field.name : "");
  }
  const std::optional<io::Columns> columns = io::columns_by_name(names);
  if (!columns)
    throw io::format_error(
        path, "has no fields x and y, as a file of features has none. Open the cloud that it describes.");
  used.columns = *columns;
  PointSourceInfo info{.name = path.string(), .length = header.point_count};
  if (used.packed_color) info.full_color = 255;
  io::note_up_from_names(names, used.columns, info);
  if (header.form == PcdHeader::Form::compressed)
    return open_compressed_pcd(file, header, used, std::move(info));
  return (header.form == PcdHeader::Form::text ? open_text_pcd : open_binary_pcd)(std::move(file), header,
                                                                                  used, std::move(info));
}

}  // namespace tandem::formats
