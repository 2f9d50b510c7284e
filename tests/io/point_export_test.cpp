// Exporting points, folders of tiles, and previews.

#include <tandem/core/stop_scope.hpp>
#include <tandem/io/point_export.hpp>

#include <gmock/gmock.h>

#include <set>
#include <support/data_files.hpp>
#include <support/errors.hpp>
#include <support/scratch.hpp>
#include <tandem/io/detail/format_table.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::test {
namespace {

// A row of points that are a metre apart, from x = 500,000 on, whose classes are 1, 2, 3, 1 and so on.
std::vector<LasPoint> row_of_points(int count, int y = 0) {
  std::vector<LasPoint> points(count);
  for (int i = 0; i < count; ++i)
    points[i] = {{100 * i, y - i, 7 * i},
                 {65535, 257, 0},
                 static_cast<std::uint16_t>(i),
                 static_cast<std::uint8_t>(1 + i % 3)};
  return points;
}

// It keeps the points 2, 3, 5 and 6 of such a row.
PointFilter some_of_the_row() {
  return {.hidden_classes = 1 << 2,
          .box = PointBounds{{500'002, 0, 0}, {600'000, 6e6, 9}},
          .slab = PointSlab{{1, 0, 0}, 0, 500'006}};
}

std::vector<PointRecord> all_points_in(const std::filesystem::path& path) {
  const auto source = open_points(path);
  std::vector<PointRecord> points;
  source->read(0, source->info().length, points);
  return points;
}

template <class Length>
std::string las_record(const std::string& user, const std::string& contents) {
  std::string record(52 + sizeof(Length), '\0');
  record.replace(2, user.size(), user);
  put(record, 20, static_cast<Length>(contents.size()));
  return record + contents;
}

// The file has a record before its points and, from version 1.4, one after them. Each point is the second
// return.
std::string full_las_file(const std::vector<LasPoint>& points, LasOptions options) {
  const std::string before = las_record<std::uint16_t>("mine", "before");
  options.gap = before.size() + 2;
  std::string bytes = las_file(points, options);
  bytes.replace(io::load<std::uint16_t>(&bytes[94]), before.size(), before);
  put(bytes, 100, std::uint32_t{1});
  for (std::size_t at = io::load<std::uint32_t>(&bytes[96]); at < bytes.size();
       at += io::load<std::uint16_t>(&bytes[105]))
    bytes[at + 14] = '\xD2';
  if (options.minor_version < 4) return bytes;
  put(bytes, 235, std::uint64_t{bytes.size()});
  put(bytes, 243, std::uint32_t{1});
  return bytes + las_record<std::uint64_t>("mine", "after");
}

TEST(PointExport, LasKeepsEveryByteOfItsRecordsAndGetsARightHeader) {
  const Scratch scratch;
  const std::vector<LasPoint> row = row_of_points(10);
  for (const LasOptions options : {LasOptions{2, 3, 5}, {3, 1}, {4, 2}, {4, 8, 3}}) {
    const auto source = open_points(scratch.write("row.las", full_las_file(row, options)));
    EXPECT_EQ(export_points(*source, scratch / "part.LAS", {.filter = some_of_the_row()}), 4);
    std::string expected = full_las_file({row[2], row[3], row[5], row[6]}, options);
    if (options.format < 6) put(expected, 115, std::uint32_t{4});
    if (options.minor_version == 4) put(expected, 263, std::uint64_t{4});
    expected.replace(179, 48,
                     packed<double>(std::array{500'006.0, 500'002.0, 5e6 - 2 * 0.01, 5e6 - 6 * 0.01,
                                               42 * 0.01, 14 * 0.01}));
    EXPECT_EQ(read_file(scratch / "part.LAS"), expected) << int{options.format};
  }
}

TEST(PointExport, PlyReadsBackAsTheSamePointsInTheSameOrder) {
  const Scratch scratch;
  const std::filesystem::path las = scratch.write("row.las", las_file(row_of_points(140'000)));
  float progress = 0;
  EXPECT_EQ(export_points(*open_points(las), scratch / "all.ply",
                          {.on_progress = [&](float share) { progress = share; }}),
            140'000);
  EXPECT_EQ(progress, 1);
  const auto is_same = [](const PointRecord& a, const PointRecord& b) {
    return a.position == b.position && a.color * 257.0f == b.color && a.intensity == b.intensity &&
           a.classification == b.classification;
  };
  EXPECT_TRUE(std::ranges::equal(all_points_in(scratch / "all.ply"), all_points_in(las), is_same));
  EXPECT_TRUE(open_points(scratch / "all.ply")->info().z_is_up);
  export_points(*open_points(scratch.write("bare.xyz", "0.1 2 3\n4 5 6\n")), scratch / "all.ply",
                {.filter = {.slab = PointSlab{.to = 4}}});
  ASSERT_EQ(all_points_in(scratch / "all.ply").size(), 1);
  EXPECT_TRUE(all_points_in(scratch / "all.ply")[0].position == glm::dvec3(0.1, 2, 3));
}

TEST(PointExport, WhatFailsOrIsStoppedChangesNoFile) {
  const Scratch scratch;
  const std::string las = las_file(row_of_points(10));
  const auto source = open_points(scratch.write("row.las", las));
  scratch.write("old.las", las);
  scratch.write("notes.ply", "my notes");
  const auto is_refused = [&](const char* name, const char* words, const PointFilter& filter = {}) {
    return fails_with(ErrorCode::usage, {name, words},
                      [&] { export_points(*source, scratch / name, {.filter = filter}); });
  };
  EXPECT_TRUE(is_refused("row.las", "is an input"));
  EXPECT_TRUE(is_refused("notes.ply", "another kind"));
  EXPECT_TRUE(is_refused("new.laz", ".ply or .las"));
  EXPECT_TRUE(is_refused("old.las", "no point is left", {.hidden_classes = 15}));
  {
    bool has_begun = false;
    const StopScope scope([&] { return has_begun; });
    EXPECT_TRUE(fails_with(ErrorCode::closed, {"stopped"}, [&] {
      export_points(*source, scratch / "old.las", {.on_progress = [&](float) { has_begun = true; }});
    }));
  }
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"a.xyz", ".ply"}, [&] {
    export_points(*open_points(scratch.write("a.xyz", "1 2 3\n")), scratch / "old.las");
  }));
  std::filesystem::resize_file(scratch / "row.las", 300);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"cut short"},
                         [&] { export_points(*source, scratch / "old.las"); }));
  EXPECT_EQ(read_file(scratch / "old.las"), las);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 4);
}

TEST(PointExport, ASymbolicLinkToTheInputIsRefused) {
  const Scratch scratch;
  const std::string las = las_file(row_of_points(10));
  const auto source = open_points(scratch.write("row.las", las));
  std::filesystem::create_symlink("row.las", scratch / "link.las");
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"link.las", "is an input"},
                         [&] { export_points(*source, scratch / "link.las"); }));
  EXPECT_EQ(read_file(scratch / "row.las"), las);
}

TEST(PointTiles, AFolderIsOneCloudAndExportsAsOneLasFile) {
  const Scratch scratch;
  const std::filesystem::path folder = scratch / "tiles";
  // More tiles than stay open, each with an offset of its own.
  constexpr int tiles = 40;
  for (int tile = 0; tile < tiles; ++tile) {
    std::string bytes = las_file(row_of_points(10));
    put(bytes, 163, 5e6 + 10.25 * tile);
    scratch.write(fmt::format("tiles/{:02}.las", tile), bytes);
  }
  scratch.write("tiles/empty.las", las_file({}));
  scratch.write("tiles/ortho.tif", "II*");
  scratch.write("tiles/index.csv", "1,2,3\n");
  EXPECT_EQ(io::FormatTable().kind_of(folder, ""), FileKind::points);
  const auto source = open_points(folder);
  EXPECT_THAT(source->notes(), testing::ElementsAre(testing::HasSubstr("1 of the folder's 41")));
  std::vector<PointRecord> points;
  source->read(18, 32, points);
  ASSERT_EQ(points.size(), 14);
  EXPECT_EQ(points[0].intensity, 8);
  EXPECT_EQ(points[2].position.y, 5e6 + 20.5);
  EXPECT_EQ(points[13].intensity, 1);
  std::set<std::uint64_t> previewed;
  for (const PointRange& range : source->preview(80)) previewed.insert(range.begin / 10);
  EXPECT_EQ(previewed.size(), tiles);

  EXPECT_EQ(export_points(*source, scratch / "joined.las"), 10 * tiles);
  EXPECT_TRUE(std::ranges::equal(all_points_in(scratch / "joined.las"), all_points_in(folder),
                                 [](const PointRecord& a, const PointRecord& b) {
                                   return a.position.x == b.position.x &&
                                          std::abs(a.position.y - b.position.y) < 1e-8 &&
                                          a.intensity == b.intensity;
                                 }));
  EXPECT_TRUE(
      fails_with(ErrorCode::usage, {"is an input"}, [&] { export_points(*source, folder / "07.las"); }));

  std::string shifted = las_file(row_of_points(10));
  put(shifted, 163, 5e6 + 0.005);
  for (const auto& [bytes, words] :
       {std::pair(shifted, "rounded"), {las_file(row_of_points(10), {.format = 3}), "differ in format"}}) {
    scratch.write("tiles/odd.las", bytes);
    EXPECT_TRUE(fails_with(ErrorCode::usage, {"odd.las", words},
                           [&] { export_points(*open_points(folder), scratch / "joined.las"); }));
  }
  scratch.write("tiles/odd.las", shifted.substr(0, 300));
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"odd.las", "cut short"}, [&] { open_points(folder); }));

  scratch.write("tables/a.xyz", "1 2 3\n4 5 6\n");
  scratch.write("tables/b.xyz", "7 8 9\n");
  EXPECT_EQ(to_json(summarize(*open_points(scratch / "tables"))),
            R"({"count":3,"min":[1.0,2.0,3.0],"max":[7.0,8.0,9.0]})");
  scratch.write("tables/slice.tif", "II*");
  EXPECT_EQ(io::FormatTable().kind_of(scratch / "tables", ""), FileKind::volume);
}

TEST(PointPreview, ItsFirstRangesAlreadySpanTheFile) {
  const Scratch scratch;
  std::string text;
  for (int i = 0; i < 8000; ++i) text += fmt::format("{} 0 0\n", 500'000 + i);
  for (const std::string& contents : {las_file(row_of_points(8000)), text}) {
    const auto source = open_points(scratch.write("row", contents));
    const std::vector<PointRange> ranges = source->preview(200);
    ASSERT_EQ(ranges.size(), 200);
    std::set<int> tenths;
    std::vector<PointRecord> points;
    for (const PointRange& range : std::span(ranges).first(16)) {
      source->read(range.begin, range.end, points);
      EXPECT_LE(points.size(), 1);
      for (const PointRecord& point : points)
        tenths.insert(static_cast<int>(point.position.x - 500'000) / 800);
    }
    EXPECT_EQ(tenths.size(), 10);
  }
}

TEST(Tiles, InTwoMapProjectionsAreNotOneCloud) {
  const Scratch scratch;
  const auto write_tile = [&](const std::string& name, std::uint16_t id, const std::string& system) {
    std::string record = las_record<std::uint16_t>("LASF_Projection", system);
    put(record, 18, id);
    std::string bytes = las_file(row_of_points(3), {.gap = record.size()});
    bytes.replace(io::load<std::uint16_t>(&bytes[94]), record.size(), record);
    put(bytes, 100, std::uint32_t{1});
    scratch.write(name, bytes);
  };
  const auto write_keys = [&](const std::string& name, int code) {
    write_tile(name, 34735, packed<std::uint16_t>(std::vector{1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, code}));
  };
  const std::string parts =
      R"(PROJCS["a",GEOGCS["b",AUTHORITY["EPSG","4326"]],UNIT["metre",1,AUTHORITY["EPSG","9001"]])";
  write_keys("a.las", 32610);
  write_tile("b.las", 2112, parts + R"(,AUTHORITY["EPSG","32610"]])");
  write_tile("c.las", 2112, parts + "]");
  EXPECT_EQ(open_points(scratch / "b.las")->info().projection_code, 32610U);
  EXPECT_EQ(summarize(*open_points(scratch.path())).count, 9U);
  write_keys("d.las", 32611);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"d.las", "EPSG:32611", "EPSG:32610"},
                         [&] { open_points(scratch.path()); }));
}

}  // namespace
}  // namespace tandem::test
