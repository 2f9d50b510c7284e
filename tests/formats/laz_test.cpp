#include <laszip/laszip_api.h>

#include <support/data_files.hpp>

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
void write_laz(const std::filesystem::path& path, int format, int count) {
  laszip_POINTER writer = nullptr;
  laszip_header* header = nullptr;
  laszip_point* point = nullptr;
  laszip_create(&writer);
  laszip_get_header_pointer(writer, &header);
  header->point_data_format = static_cast<laszip_U8>(format);
  header->point_data_record_length = format == 1 ? 28 : format == 3 ? 34 : 36;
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
  ASSERT_EQ(laszip_open_writer(writer, path.c_str(), 1), 0);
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

TEST(Laz, ACountOrACompressionThatDoesNotSuitThePointsIsRefused) {
  const Scratch scratch;
  ASSERT_NO_FATAL_FAILURE(write_laz(scratch / "a.laz", 1, 450));
  for (const std::uint32_t count : {4'000'000'000U, 700U, 480U, 420U}) {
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
