#include <laszip/laszip_api.h>

#include <support/data_files.hpp>
#include <tandem/io/point_export.hpp>

#include "checks.hpp"

namespace tandem::test {
namespace {

PointRecord laz_point(int index, int format) {
  return {.position = {500'000 + 0.01 * index, 0.01 * (index * 7919 % 1000), -0.01 * index},
          .color = format == 1 ? glm::vec3() : glm::vec3(index, 2 * index, 65535),
          .intensity = 3.0 * index,
          .classification = static_cast<std::uint8_t>(index % (format < 6 ? 32 : 200))};
}

// It has chunks of 100 points.
void write_laz(const std::filesystem::path& path, int format, int count, bool is_compressed = true) {
  laszip_POINTER writer = nullptr;
  laszip_header* header = nullptr;
  laszip_point* point = nullptr;
  laszip_create(&writer);
  laszip_get_header_pointer(writer, &header);
  header->point_data_format = static_cast<laszip_U8>(format);
  header->point_data_record_length = format == 1 ? 28 : format == 3 ? 34 : format == 7 ? 36 : 38 + 2;
  header->x_offset = 500'000;
  if (format < 6) {
    header->number_of_point_records = count;
  } else {
    header->version_minor = 4;
    header->offset_to_point_data = header->header_size = 375;
    header->extended_number_of_point_records = count;
    laszip_request_native_extension(writer, 1);
  }
  laszip_set_chunk_size(writer, 100);
  ASSERT_EQ(laszip_open_writer(writer, path.string().c_str(), is_compressed), 0);
  laszip_get_point_pointer(writer, &point);
  for (int i = 0; i < count; ++i) {
    const PointRecord record = laz_point(i, format);
    laszip_set_coordinates(writer, &record.position.x);
    for (int channel = 0; channel < 3; ++channel)
      point->rgb[channel] = static_cast<laszip_U16>(record.color[channel]);
    point->intensity = static_cast<laszip_U16>(record.intensity);
    point->extended_point_type = format >= 6;
    point->extended_classification = record.classification;
    point->classification = record.classification < 32 ? record.classification : 0;
    point->gps_time = 0.37 * i;
    point->rgb[3] = point->point_source_ID = static_cast<laszip_U16>(5 * i);
    point->user_data = static_cast<laszip_U8>(i);
    point->scan_angle_rank = static_cast<laszip_I8>(i % 50 - 25);
    point->extended_scan_angle = static_cast<laszip_I16>(i - 200);
    point->return_number = point->extended_return_number = 1;
    point->number_of_returns = point->extended_number_of_returns = 3;
    point->edge_of_flight_line = i % 2 == 0;
    point->keypoint_flag = i % 3 == 0;
    point->extended_classification_flags = i % 3 == 0 ? 2 : 0;
    point->extended_scanner_channel = i % 5 == 0 ? 3 : 0;
    std::fill_n(point->extra_bytes, point->num_extra_bytes, point->user_data);
    ASSERT_EQ(laszip_write_point(writer), 0);
  }
  laszip_close_writer(writer);
  laszip_destroy(writer);
}

TEST(Laz, AnyRangeIsReadInAnyOrderAndDamageIsSurvived) {
  const Scratch scratch;
  for (const int format : {1, 3, 7}) {
    SCOPED_TRACE(format);
    const std::filesystem::path path = scratch / "a.laz";
    ASSERT_NO_FATAL_FAILURE(write_laz(path, format, 450));
    const auto source = formats::open_points(path);
    EXPECT_EQ(source->info().has_color, format != 1);
    EXPECT_EQ(source->info().piece_length % 100, 0U);
    std::vector<PointRecord> points;
    for (const auto& [begin, end] :
         {std::pair(250, 450), {0, 100}, {100, 130}, {140, 320}, {135, 136}, {449, 450}}) {
      source->read(begin, end, points);
      ASSERT_EQ(std::ssize(points), end - begin);
      for (int i = begin; i < end; ++i) {
        const PointRecord& point = points[i - begin];
        const PointRecord expected = laz_point(i, format);
        ASSERT_THAT(point.position, is_near(expected.position.x, expected.position.y, expected.position.z))
            << i;
        ASSERT_EQ(std::tie(point.color, point.intensity, point.classification),
                  std::tie(expected.color, expected.intensity, expected.classification));
      }
    }
    expect_damage_is_survived(path, path);
  }
}

TEST(Laz, ExportsAsItsUncompressedTwinDoes) {
  const Scratch scratch;
  for (const int format : {1, 3, 7, 8}) {
    for (const std::string extension : {"laz", "las"}) {
      ASSERT_NO_FATAL_FAILURE(write_laz(scratch / ("a." + extension), format, 450, extension == "laz"));
      EXPECT_EQ(
          export_points(*formats::open_points(scratch / ("a." + extension)), scratch / (extension + ".las"),
                        {.filter = {.slab = PointSlab{.from = -3.005}}}),
          301);
    }
    EXPECT_EQ(read_file(scratch / "laz.las"), read_file(scratch / "las.las")) << format;
  }
}

TEST(Laz, ThePreviewHasTheStartsOfChunksOrTheFirstLevelsOfCopc) {
  const Scratch scratch;
  ASSERT_NO_FATAL_FAILURE(write_laz(scratch / "a.laz", 7, 450));
  using Ranges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;
  const auto preview = [](const std::filesystem::path& path, std::uint64_t count) {
    Ranges ranges;
    for (const PointRange& range : formats::open_points(path)->preview(count))
      ranges.emplace_back(range.begin, range.end);
    return ranges;
  };
  EXPECT_EQ(preview(scratch / "a.laz", 16), Ranges({{0, 1}, {400, 401}, {200, 201}}));

  // This gives the file COPC's record and two pages of an octree. No point is decoded, so its chunks may
  // stay.
  std::string bytes = read_file(scratch / "a.laz");
  constexpr std::uint32_t added = 54 + 160;
  const auto points = io::load<std::uint32_t>(&bytes[96]);
  put(bytes, 375 + 54 + 12, UINT32_MAX);
  put(bytes, points, io::load<std::uint64_t>(&bytes[points]) + added);
  put(bytes, 96, points + added);
  put(bytes, 100, std::uint32_t{2});
  bytes.insert(375, std::string(added, '\0').replace(2, 4, "copc").replace(20, 1, 1, '\xA0'));
  const auto entry = [](int level, std::uint64_t offset, int size, int count) {
    return packed<std::int32_t>(std::array{level, 0, 0, 0}) + bytes_of(offset) + bytes_of(size) +
           bytes_of(count);
  };
  const std::uint64_t root = bytes.size();
  bytes.replace(375 + 54 + 40, 16, packed<std::uint64_t>(std::array<std::uint64_t, 2>{root, 96}));
  bytes += entry(0, 9000, 1, 30) + entry(1, 2000, 1, 50) + entry(1, root + 96, 96, -1);
  const std::string page = entry(1, 3000, 1, 70) + entry(2, 1000, 1, 300);
  scratch.write("a.copc.laz", bytes + page + entry(2, 0, 0, 0));
  EXPECT_EQ(preview(scratch / "a.copc.laz", 5), Ranges({{420, 450}}));
  EXPECT_EQ(preview(scratch / "a.copc.laz", 20), Ranges({{420, 450}, {300, 350}, {350, 420}}));
  EXPECT_EQ(preview(scratch.write("loop.laz", bytes + page + entry(2, root, 96, -1)), 20), Ranges());
}

TEST(Laz, ACountThatLeavesOutEvenOnePointOfALayeredFileIsRefused) {
  const Scratch scratch;
  for (const int format : {7, 8}) {
    ASSERT_NO_FATAL_FAILURE(write_laz(scratch / "a.laz", format, 450));
    for (const std::uint64_t count : {449U, 400U, 301U}) {
      std::string bytes = read_file(scratch / "a.laz");
      put(bytes, 247, count);
      EXPECT_TRUE(is_refused(scratch.write("b.laz", bytes), "its chunks hold 450")) << count;
    }
  }
}

TEST(Laz, ACountOrACompressionThatDoesNotSuitThePointsIsRefused) {
  const Scratch scratch;
  ASSERT_NO_FATAL_FAILURE(write_laz(scratch / "a.laz", 1, 450));
  for (const std::uint32_t count : {4'000'000'000U, 700U, 480U, 420U, 400U, 350U}) {
    std::string bytes = read_file(scratch / "a.laz");
    put(bytes, 107, count);
    EXPECT_TRUE(is_refused(scratch.write("b.laz", bytes), "")) << count;
  }
  // These are the bytes that list the two items of a point.
  const std::string whole = read_file(scratch / "a.laz");
  for (std::size_t at = 227 + 54 + 32; at < 227 + 54 + 46; ++at)
    EXPECT_TRUE(
        is_refused(scratch.write("b.laz", std::string(whole).replace(at, 1, "\x7F")), "does not suit"))
        << at;
}

}  // namespace
}  // namespace tandem::test
