#include <lzf.h>

#include <cmath>
#include <support/errors.hpp>
#include <support/grid_files.hpp>
#include <support/reading.hpp>

#include <tandem/formats/open.hpp>

namespace tandem::test {
namespace {

class PcdFiles : public testing::Test {
 protected:
  // Point i is at (i, 0.1, -2), with the colour (1, 2, 3).
  static std::string file_of(std::size_t count, std::string_view form) {
    std::string rows;
    std::array<std::string, 5> arrays;
    for (std::size_t i = 0; i < count; ++i) {
      const std::array<std::string, 5> values = {"nnnn", bytes_of(static_cast<float>(i)), bytes_of(0.1F),
                                                 bytes_of(-2.0F), bytes_of(0xFF010203)};
      for (std::size_t field = 0; field < values.size(); ++field)
        (form == "binary" ? rows : arrays[field]) += values[field];
      if (form == "ascii") rows += fmt::format("7 7 {} 0.100000001 -2 4278256131\n", i);
    }
    if (form != "binary_compressed") return pcd_header(count, form) + rows;
    for (const std::string& array : arrays) rows += array;
    std::string block(rows.size() * 2, '\0');
    block.resize(lzf_compress(rows.data(), static_cast<unsigned>(rows.size()), block.data(),
                              static_cast<unsigned>(block.size())));
    return pcd_header(count, form) + packed<std::uint32_t>(std::array{block.size(), rows.size()}) + block;
  }
  std::vector<PointRecord> read(std::string_view contents) const {
    const auto source = formats::open_points(scratch.write("a.dat", contents));
    std::vector<PointRecord> points;
    source->read(0, source->info().length, points);
    return points;
  }
  testing::AssertionResult refuses(std::string_view contents, const std::string& cause) const {
    return fails_with(ErrorCode::file_format, {"a.dat", cause}, [&] { read(contents); });
  }

  Scratch scratch;
};

TEST_F(PcdFiles, EveryFormReadsAndNoticesACut) {
  for (const std::string_view form : {"ascii", "binary", "binary_compressed"}) {
    SCOPED_TRACE(form);
    const std::string whole = file_of(3, form);
    const std::vector<PointRecord> points = read(whole);
    ASSERT_EQ(points.size(), 3);
    EXPECT_TRUE(points[2].position == glm::dvec3(2, 0.1F, -2));
    EXPECT_TRUE(points[2].color == glm::vec3(1, 2, 3));
    // A text that is cut within its last number is a whole one.
    for (std::size_t size = 0; size + (form == "ascii" ? 11 : 0) < whole.size(); ++size)
      EXPECT_TRUE(refuses(whole.substr(0, size), "")) << size;
  }
}

TEST_F(PcdFiles, ALongCompressedBlockIsUnpackedInPieces) {
  const std::vector<PointRecord> points = read(file_of(120'000, "binary_compressed"));
  ASSERT_EQ(points.size(), 120'000);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < points.size(); ++i)
    wrong += points[i].position != glm::dvec3(i, 0.1F, -2) || points[i].color != glm::vec3(1, 2, 3) ? 1 : 0;
  EXPECT_EQ(wrong, 0);
}

TEST_F(PcdFiles, OlderTextHasColoursAsFloatsAndNoComment) {
  const std::string text = pcd_header(2, "ascii", 'F') + "7 7 nan nan nan 0\n7 7 1 2 3 4.2108e+06\n";
  const std::vector<PointRecord> points = read(text.substr(text.find("VERSION")));
  ASSERT_EQ(points.size(), 1);
  EXPECT_TRUE(points[0].color == glm::vec3(128, 128, 224));
}

TEST_F(PcdFiles, DamageAndAbsurdSizesAreRefused) {
  EXPECT_TRUE(refuses(pcd_header(1ULL << 62, "binary") + "1234", "no file could hold"));
  EXPECT_TRUE(refuses(pcd_header(1ULL << 62, "ascii") + "7 7 1 2 3 4\n", "cut short"));
  EXPECT_TRUE(refuses(pcd_header(200'000'000, "binary_compressed") +
                          packed<std::uint32_t>(std::array{2U, 4'000'000'000U}) + "ab",
                      "does not suit"));
  EXPECT_TRUE(
      refuses(pcd_header(1, "binary_compressed") + packed<std::uint32_t>(std::array{3, 20}) + "\xE0\x0B\x05",
              "cannot be unpacked"));
  EXPECT_TRUE(refuses(file_of(1, "ascii") + "7 7 1 2 3 4\n", "more rows"));
  EXPECT_TRUE(refuses("FIELDS x y z\nSIZE 4 4\nPOINTS 1\nDATA ascii\n1 2 3\n", "3 fields"));
}

}  // namespace
}  // namespace tandem::test
