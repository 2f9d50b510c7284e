// ASPRS LAS 1.0 to 1.4, point formats 0 to 10.

#include <cmath>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/las_header.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "points/binary_points.hpp"
#include "readers.hpp"

namespace tandem::io {
namespace {

// For each point format, the length of a record, and where its colour lies. Zero means that it has none.
constexpr std::array<Bytes, 11> las_record_lengths = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
constexpr std::array<Bytes, 11> las_color_offsets = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};

LasHeader parse_las_header(const File& file) {
  constexpr Bytes first_size = 227;
  constexpr Bytes size_since_1_3 = 235;
  constexpr Bytes size_since_1_4 = 375;
  file.require(0, first_size, "a LAS header");
  const std::string bytes = file.read_some(0, size_since_1_4);
  const auto at = [&]<class T>(std::size_t offset, T) {
    return load<T>(&bytes[offset], std::endian::little);
  };
  const unsigned major_version = at(24, std::uint8_t{});
  const unsigned minor_version = at(25, std::uint8_t{});
  if (major_version != 1) {
    throw damaged_file(file.path(), "there is no LAS {}.{}", major_version, minor_version);
  }
  LasHeader header{.size = at(94, std::uint16_t{}),
                   .points_offset = at(96, std::uint32_t{}),
                   .format = at(104, std::uint8_t{}) & 0x3FU,
                   .record_length = at(105, std::uint16_t{}),
                   .count = at(107, std::uint32_t{}),
                   .scale = {at(131, double{}), at(139, double{}), at(147, double{})},
                   .shift = {at(155, double{}), at(163, double{}), at(171, double{})},
                   .record_count = at(100, std::uint32_t{})};
  if (header.size < first_size || header.points_offset < header.size) {
    throw damaged_file(file.path(), "its points start at byte {}, and its header is {} bytes long",
                       header.points_offset, header.size);
  }
  if (minor_version >= 3 && std::min<Bytes>(header.size, bytes.size()) >= size_since_1_3)
    header.waveforms_offset = at(227, std::uint64_t{});
  if (minor_version >= 4 && header.size >= size_since_1_4) {
    file.require(0, size_since_1_4, "a LAS 1.4 header");
    // The old 32-bit count is zero for the newer point formats, and for more points than it can hold.
    const std::uint64_t count = at(247, std::uint64_t{});
    if (count != 0 && header.count != 0 && count != header.count && count >> 32 == 0) {
      throw damaged_file(file.path(), "it counts both {} and {} points", header.count, count);
    }
    header.count = std::max(header.count, count);
    header.extended_record_count = at(243, std::uint32_t{});
    if (header.extended_record_count > 0) header.extended_records_offset = at(235, std::uint64_t{});
  }
  return header;
}

void check_las_header(const File& file, const LasHeader& header) {
  if (header.format >= las_record_lengths.size()) {
    throw damaged_file(file.path(), "LAS has no point format {}", header.format);
  }
  if (const Bytes needed = las_record_lengths[header.format]; header.record_length < needed) {
    throw damaged_file(file.path(), "its records are {} bytes long, and point format {} needs {}",
                       header.record_length, header.format, needed);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (header.scale[axis] == 0 || !std::isfinite(header.scale[axis] + header.shift[axis])) {
      throw damaged_file(file.path(), "its {} scale is {} and its offset {}", "xyz"[axis], header.scale[axis],
                         excerpt(fmt::format("{}", header.shift[axis])));
    }
  }
}

// A writer sets the count last, so one that was interrupted leaves it too low. After the points there may
// only be waveforms, extended records, and zeros for padding.
void refuse_uncounted_points(const File& file, const LasHeader& header) {
  const Bytes counted_end = header.points_offset + header.count * header.record_length;
  Bytes end = file.size();
  for (const Bytes next : {header.waveforms_offset, header.extended_records_offset})
    if (next >= counted_end) end = std::min(end, next);
  const std::uint64_t uncounted = (end - counted_end) / header.record_length;
  if (uncounted == 0 ||
      file.read_some(counted_end, header.record_length).find_first_not_of('\0') == std::string::npos)
    return;
  throw format_error(file.path(),
                     "counts {} points in its header, and has data for {}. Mend the count, as with "
                     "`lasinfo -repair`, or export it again.",
                     header.count, header.count + uncounted);
}

class LasPoints final : public BinaryPoints {
 public:
  LasPoints(File file, const LasHeader& header, PointSourceInfo info)
      : BinaryPoints(std::move(file), {header.points_offset, header.record_length, las_fields(header)},
                     std::move(info)),
        header_(header) {}

  void visit_las_records(const std::function<void(const LasRecords&)>& visit) const override {
    visit({file(), header_, [this](std::uint64_t first, std::span<std::byte> records) {
             file().read(header_.points_offset + first * header_.record_length, records);
           }});
  }

 private:
  LasHeader header_;
};

}  // namespace

LasHeader read_las_header(const File& file) {
  const LasHeader header = parse_las_header(file);
  check_las_header(file, header);
  return header;
}

std::vector<BinaryField> las_fields(const LasHeader& header) {
  // Before format 6, the class shares its byte with three flags.
  const bool legacy = header.format < 6;
  std::vector<BinaryField> fields = {{Role::intensity, ScalarType::uint16, 12},
                                     {.role = Role::classification,
                                      .type = ScalarType::uint8,
                                      .offset = legacy ? 15U : 16U,
                                      .mask = static_cast<std::uint8_t>(legacy ? 0x1F : 0xFF)}};
  const Bytes color_offset = las_color_offsets[header.format];
  for (int i = 0; i < 3; ++i) {
    fields.push_back({.role = static_cast<Role>(i),
                      .type = ScalarType::int32,
                      .offset = Bytes{4} * i,
                      .scale = header.scale[i],
                      .shift = header.shift[i]});
    if (color_offset == 0) continue;
    const auto channel = static_cast<Role>(static_cast<int>(Role::red) + i);
    fields.push_back({channel, ScalarType::uint16, color_offset + Bytes{2} * i});
  }
  return fields;
}

SharedPoints open_las(const std::filesystem::path& path, const PointFileOptions& /*options*/) {
  File file(path);
  const LasHeader header = read_las_header(file);
  const Bytes bytes = saturating_product(header.count, header.record_length);
  file.require(header.points_offset, bytes, fmt::format("{} points", header.count));
  if (header.extended_records_offset != 0 && header.extended_records_offset < header.points_offset + bytes) {
    throw damaged_file(file.path(), "its {} points run into the records after them", header.count);
  }
  refuse_uncounted_points(file, header);
  if (header.count == 0) throw no_points_error(file.path());
  PointSourceInfo info = las_info(file, header);
  return std::make_shared<LasPoints>(std::move(file), header, std::move(info));
}

}  // namespace tandem::io
