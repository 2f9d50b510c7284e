#include "laz/laz_layout.hpp"

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::formats {
namespace {

template <class T>
T number_at(const io::File& file, Bytes offset) {
  std::array<std::byte, sizeof(T)> bytes{};
  file.require(offset, sizeof(T), "its records");
  file.read(offset, bytes);
  return io::load<T>(bytes.data(), std::endian::little);
}

// Returns where the contents of LASzip's variable-length record start.
Bytes find_laszip_record(const io::File& file, const io::LasHeader& header) {
  constexpr Bytes record_header_size = 54;
  std::optional<Bytes> found;
  Bytes at = header.size;
  for (std::uint32_t record = 0; record < header.record_count; ++record) {
    const Bytes length = number_at<std::uint16_t>(file, at + 20);
    if (file.read_some(at + 2, 16).starts_with("laszip encoded")) found = at + record_header_size;
    at += record_header_size + length;
    if (at > header.points_offset) throw io::damaged_file(file.path(), "its records run into its points");
  }
  if (!found) throw io::damaged_file(file.path(), "it lacks the record that says how it is compressed");
  return *found;
}

// The record ends with a type, a size and a version for each item of a point. LASzip crashes on a wrong one.
// Returns where the version of the waveforms of formats 4 and 5 lies, or 0.
Bytes check_items(const io::File& file, const io::LasHeader& header, Bytes record) {
  enum Type {
    extra = 0,
    point = 6,
    time,
    color,
    waveform,
    point_14,
    color_14,
    infrared_14,
    waveform_14,
    extra_14
  };
  const std::array<std::vector<Type>, 11> types_of_format = {{{point},
                                                              {point, time},
                                                              {point, color},
                                                              {point, time, color},
                                                              {point, time, waveform},
                                                              {point, time, color, waveform},
                                                              {point_14},
                                                              {point_14, color_14},
                                                              {point_14, infrared_14},
                                                              {point_14, waveform_14},
                                                              {point_14, infrared_14, waveform_14}}};
  constexpr std::array<Bytes, 8> sizes = {20, 8, 6, 29, 30, 6, 8, 29};
  const bool is_layered = header.format >= 6;
  const std::vector<Type>& types = types_of_format.at(header.format);
  Bytes left = header.record_length;
  Bytes waveform_version = 0;
  Bytes item = 0;
  bool suits = (number_at<std::uint16_t>(file, record) == 3) == is_layered &&
               number_at<std::uint16_t>(file, record + 2) == 0;
  for (; suits && left > 0; ++item) {
    const Bytes at = record + 34 + 6 * item;
    const Type type = item < types.size() ? types[item] : is_layered ? extra_14 : extra;
    const Bytes size = item < types.size() ? sizes[type - point] : left;
    const int version = number_at<std::uint16_t>(file, at + 4) - (is_layered ? 2 : 0);
    suits = number_at<std::uint16_t>(file, at) == type && number_at<std::uint16_t>(file, at + 2) == size &&
            (version == 1 || version == 2);
    if (type == waveform) waveform_version = at + 4;
    left -= size;
  }
  if (!suits || number_at<std::uint16_t>(file, record + 32) != item)
    throw io::damaged_file(file.path(), "its compression does not suit its point format {}", header.format);
  return waveform_version;
}

// COPC keeps its octree in one of these. Without it the file is not whole.
void require_extended_records(const io::File& file, const io::LasHeader& header) {
  constexpr Bytes record_header_size = 60;
  Bytes at = header.extended_records_offset;
  for (std::uint32_t record = 0; record < header.extended_record_count && at != 0; ++record) {
    file.require(at, record_header_size, "its records");
    const Bytes length = number_at<std::uint64_t>(file, at + 20);
    file.require(at + record_header_size, length, "its records");
    at += record_header_size + length;
  }
}

// From point format 6 on, a chunk has its first point as it is, a count, and the size of each layer that
// follows. The fields of the format make 9 to 12 layers, and each extra byte is one more.
std::uint64_t count_layered_points(const io::File& file, const io::LasHeader& header, Bytes table) {
  constexpr std::array<Bytes, 5> format_lengths = {30, 36, 38, 59, 67};
  constexpr std::array<Bytes, 5> format_layers = {9, 10, 11, 10, 12};
  const Bytes layers =
      format_layers.at(header.format - 6) + header.record_length - format_lengths.at(header.format - 6);
  std::vector<std::byte> numbers(4 * (1 + layers));
  std::uint64_t count = 0;
  for (Bytes at = header.points_offset + 8; at + header.record_length + numbers.size() <= table;) {
    file.read(at + header.record_length, numbers);
    at += header.record_length + numbers.size();
    count += io::load<std::uint32_t>(numbers.data(), std::endian::little);
    for (Bytes layer = 1; layer <= layers; ++layer)
      at += io::load<std::uint32_t>(&numbers[4 * layer], std::endian::little);
  }
  return count;
}

// An entry of a page of COPC's octree. A count of -1 marks another page, and not a chunk of points.
struct CopcEntry {
  std::int32_t level;
  Bytes offset;
  Bytes size;
  std::int32_t count;
};

// Returns the nodes that have points, or none if a page is not within the file.
std::vector<CopcEntry> read_copc_nodes(const io::File& file, CopcEntry root) {
  constexpr Bytes entry_size = 32;
  std::vector<CopcEntry> nodes;
  // Pages do not overlap, which also ends a search through pages that lead to each other.
  Bytes unread = std::min(file.size(), 256 * mib);
  for (std::vector<CopcEntry> pages = {root}; !pages.empty();) {
    const CopcEntry page = pages.back();
    pages.pop_back();
    if (page.size > unread || page.offset > file.size() - page.size) return {};
    unread -= page.size;
    const std::string bytes = file.read_some(page.offset, page.size);
    for (Bytes at = 0; at + entry_size <= bytes.size(); at += entry_size) {
      const CopcEntry entry{io::load<std::int32_t>(&bytes[at], std::endian::little),
                            io::load<std::uint64_t>(&bytes[at + 16], std::endian::little),
                            io::load<std::uint32_t>(&bytes[at + 24], std::endian::little),
                            io::load<std::int32_t>(&bytes[at + 28], std::endian::little)};
      if (entry.count != 0) (entry.count < 0 ? pages : nodes).push_back(entry);
    }
  }
  return nodes;
}

}  // namespace

std::vector<std::vector<PointRange>> read_copc_levels(const io::File& file, const io::LasHeader& header) {
  // COPC's record comes first. After its header, the octree's cube and the spacing, it locates the root page.
  const Bytes root = header.size + 54 + 40;
  if (header.points_offset < root + 16 || !file.read_some(header.size + 2, 4).starts_with("copc")) return {};
  std::vector<CopcEntry> nodes = read_copc_nodes(
      file, {0, number_at<std::uint64_t>(file, root), number_at<std::uint64_t>(file, root + 8), -1});
  // Each node is one chunk, so their order in the file gives the index of each one's first point.
  std::ranges::sort(nodes, {}, &CopcEntry::offset);
  std::vector<std::vector<PointRange>> levels(32);
  std::uint64_t first = 0;
  for (const CopcEntry& node : nodes) {
    if (node.level < 0 || node.level >= std::ssize(levels)) return {};
    levels[node.level].push_back({first, first + node.count});
    first += node.count;
  }
  if (first != header.count) return {};
  std::erase_if(levels, [](const std::vector<PointRange>& level) { return level.empty(); });
  return levels;
}

LazLayout read_laz_layout(const io::File& file, const io::LasHeader& header) {
  enum Compressor { unchunked = 1, chunked, layered };
  const std::filesystem::path& path = file.path();
  file.require(header.points_offset, 8, "its points");
  require_extended_records(file, header);
  const Bytes record = find_laszip_record(file, header);
  const int compressor = number_at<std::uint16_t>(file, record);
  if (compressor < unchunked || compressor > layered)
    throw io::damaged_file(path, "LAZ has no compressor {}", compressor);
  // Even equal points take a few bytes for each thousand.
  if (header.count / 4096 > file.size())
    throw io::damaged_file(path, "it is too small for {} points", header.count);
  if (header.count >> 32 != 0) throw io::over_limit(path, "more than 4,294,967,295 points in one LAZ file");
  const Bytes waveform_version = check_items(file, header, record);
  if (compressor == unchunked) return {.chunk_length = header.count};

  // A writer that could not seek back has put the offset of the table at the very end.
  auto table = number_at<std::uint64_t>(file, header.points_offset);
  if (table == io::impossible_size) table = number_at<std::uint64_t>(file, file.size() - 8);
  if (table <= header.points_offset + 8)
    throw io::cut_file(path, "its writer did not finish the table of its chunks");
  file.require(table, 8, fmt::format("{} points", header.count));
  const std::uint64_t chunks = number_at<std::uint32_t>(file, table + 4);
  const std::uint64_t length = number_at<std::uint32_t>(file, record + 12);
  const bool varies = length == 0 || length == UINT32_MAX;
  // A writer may leave one empty chunk at the end.
  if (number_at<std::uint32_t>(file, table) != 0 || chunks == 0 || chunks > table - header.points_offset ||
      (!varies && chunks - io::divide_up(header.count, length) > 1))
    throw io::damaged_file(path, "its table of {} chunks does not suit its {} points", chunks, header.count);
  return {.chunk_length = varies ? 0 : length,
          .table = table,
          .may_end_empty = varies || chunks > io::divide_up(header.count, length),
          .waveform_version = waveform_version};
}

void require_end_of_points(const io::File& file, const io::LasHeader& header, const LazLayout& layout,
                           Bytes position) {
  if (header.format >= 6) {
    if (const std::uint64_t count = count_layered_points(file, header, layout.table); count != header.count) {
      throw io::damaged_file(file.path(), "its header counts {} points, and its chunks hold {}", header.count,
                             count);
    }
    return;
  }
  // An empty chunk has only the bytes with which the coder ends.
  const Bytes slack = layout.may_end_empty ? 4 : 0;
  if (layout.table != 0 && layout.table - position > slack)
    throw io::damaged_file(file.path(), "its compressed points do not end after {}, as its header says",
                           header.count);
}

}  // namespace tandem::formats
