// Public files against what independent readers found in them. TANDEM_CORPUS names a folder with the files,
// laid out as CONTRIBUTING.md says.

#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <support/errors.hpp>
#include <support/reading.hpp>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/formats/open.hpp>
#include <tandem/io/point_survey.hpp>

namespace tandem::test {
namespace {

class Corpus : public testing::Test {
 protected:
  void SetUp() override {
    const char* const named = std::getenv("TANDEM_CORPUS");
    if (named == nullptr || *named == '\0')
      GTEST_SKIP() << "TANDEM_CORPUS does not name a folder of public files";
    folder = named;
  }

  // A cell that is absent or "-" is not known.
  bool has(const std::string& column) const { return row.contains(column) && row.at(column) != "-"; }
  void expect_column(const std::string& column, double found, double tolerance) const {
    if (!has(column)) return;
    const double expected = std::stod(row.at(column));
    EXPECT_NEAR(found, expected, tolerance * std::abs(expected)) << column;
  }
  void expect_bounds(const PointBounds& bounds, double tolerance) const {
    for (int axis = 0; axis < 3; ++axis) {
      expect_column(std::string("min_") + "xyz"[axis], bounds.min[axis], tolerance);
      expect_column(std::string("max_") + "xyz"[axis], bounds.max[axis], tolerance);
    }
  }

  void check_volume(const VolumeSource& source) const {
    EXPECT_EQ(to_string(source.info().type), row.at("type"));
    for (int axis = 0; axis < 3; ++axis) {
      expect_column(std::string("n") + "xyz"[axis], source.info().size[axis], 0);
      expect_column(std::string("spacing_") + "xyz"[axis], source.info().spacing[axis], 1e-6);
    }
    expect_column("channels", static_cast<double>(source.info().channels), 0);
    expect_column("time_steps", static_cast<double>(source.info().time_steps), 0);
    const VolumeSummary summary = summarize(source);
    expect_column("min", summary.min, 1e-8);
    expect_column("max", summary.max, 1e-8);
    expect_column("mean", summary.mean, 1e-8);
  }

  void check_row(const std::filesystem::path& path) const {
    if (path.extension() == ".e57" || path.extension() == ".vtp") {
      EXPECT_TRUE(fails_with(ErrorCode::file_format, {"Convert"}, [&] { formats::kind_of(path); }));
      return;
    }
    const std::string part = has("part") ? row.at("part") : "";
    if (row.at("kind") == "volume") {
      EXPECT_EQ(formats::kind_of(path, part), FileKind::volume);
      check_volume(*formats::open_volume(path, {.part = part}));
    } else if (row.at("kind") == "points") {
      const PointSummary summary = summarize(*formats::open_points(path, {.part = part}));
      expect_column("count", static_cast<double>(summary.count), 0);
      expect_bounds(summary.bounds, 1e-12);
    } else {
      const formats::TriangleMesh mesh = formats::open_mesh(path);
      expect_column("triangles", static_cast<double>(mesh.triangle_count()), 0);
      expect_bounds(mesh.bounds, 1e-6);
      // The table counts the vertices that a file lists. An OBJ file's are repeated for each face that uses
      // them, since their normals may differ.
      std::set<std::array<float, 3>> places;
      for (const glm::vec3 corner : mesh.positions) places.insert({corner.x, corner.y, corner.z});
      expect_column("count",
                    static_cast<double>(path.extension() == ".obj" ? places.size() : mesh.positions.size()),
                    0);
    }
  }

  void check_table(const std::filesystem::path& table_folder) {
    std::istringstream table(read_text_file(table_folder / "expected.tsv"));
    std::string header;
    std::getline(table, header);
    int rows = 0;
    for (std::string line; std::getline(table, line); ++rows) {
      std::istringstream cells(line);
      for (const std::string_view column : split_words(header))
        std::getline(cells, row[std::string(column)], '\t');
      SCOPED_TRACE(row.at("file"));
      try {
        check_row(table_folder / row.at("file"));
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("this build of Tandem cannot read"));
      }
    }
    EXPECT_GT(rows, 0);
  }

  std::filesystem::path folder;
  std::map<std::string, std::string> row;
};

TEST_F(Corpus, EveryFileIsDescribedAsExpected) { check_table(folder); }

TEST_F(Corpus, EveryFileOfTheOtherFormatsIsDescribedAsExpected) { check_table(folder / "formats"); }

TEST_F(Corpus, VolumesThatAreEasilyMisreadAreRight) {
  const auto open = [&](const char* name) { return formats::open_volume(folder / "misread" / name); };
  for (const char* name : {"ome_z_in_dm.ome.tif", "imagej_zunit_nm.tif"})
    EXPECT_THAT(open(name)->info().spacing, is_near(0.5, 0.5, 1)) << name;
  EXPECT_THAT(open("fiji_three_units.tif")->info().spacing, is_near(2, 0.011000011, 130'000));
  EXPECT_THAT(open("sform_scale_pixdim_one.nii")->info().spacing, is_near(1, 1, 2));
  const std::vector<std::pair<const char*, Shape>> shapes = {
      {"ome_two_positions.ome.tif", {24, 24, 12, 2, 1}},
      {"imagej_time_channels_no_z.tif", {24, 24, 1, 2, 6}},
      {"imagedepth_tiles.tif", {24, 24, 12, 1, 1}},
      {"ome_multifile/multifile-Z1.ome.tiff", {18, 24, 5, 1, 1}},
      {"ome_multifile/multifile-Z4.ome.tiff", {18, 24, 5, 1, 1}},
      {"folder_two_channels", {24, 24, 12, 2, 1}},
      {"three_slices_default.tif", {24, 24, 3, 1, 1}},
      {"imagej_one_ifd_2ch.tif", {24, 24, 12, 2, 1}}};
  for (const auto& [name, shape] : shapes) EXPECT_EQ(shape_of(*open(name)), shape) << name;
  for (const char* name : {"ome_two_positions.ome.tif", "imagedepth_tiles.tif", "folder_two_channels",
                           "imagej_one_ifd_2ch.tif"}) {
    EXPECT_EQ(summarize(*open(name)).max, 172) << name;
    EXPECT_NEAR(summarize(*open(name)).mean, 11.164, 1e-3) << name;
  }
  EXPECT_NEAR(summarize(*open("imagej_time_channels_no_z.tif")).mean, 12.06, 0.01);
  EXPECT_EQ(summarize(*open("imagej_signed16.tif")).min, -1000);
  EXPECT_EQ(summarize(*open("imagej_signed16.tif")).max, 725);
  EXPECT_GT(summarize(*open("rgb24_green.nii.gz"), {.channel = 1}).max, 0);
}

TEST_F(Corpus, CloudsThatAreEasilyMisreadAreRight) {
  const auto open = [&](const char* name) { return formats::open_points(folder / "misread" / name); };
  for (const char* name : {"phantoms_at_origin.las", "lonlat.las"}) {
    const PointSurvey found = survey(*open(name));
    const PointBounds box = found.box_in_world(found.bounds);
    EXPECT_NEAR(box.max.x - box.min.x, 60, 2) << name;
    EXPECT_NEAR(box.max.y - box.min.y, 60, 2) << name;
  }
  EXPECT_EQ(summarize(*open("points3D.txt")).count, 400);
  EXPECT_TRUE(open("points3D.txt")->info().has_color);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"pdal"}, [&] { open("complex-transform.ptx"); }));
}

TEST_F(Corpus, TablesThatAreEasilyMisreadAreRight) {
  const auto read = [&](const char* name) {
    return summarize(*formats::open_points(folder / "tables" / name));
  };
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"line 2"}, [&] { read("bad-first-row.csv"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"line 3"}, [&] { read("excel-error-first-column.csv"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"--decimal"}, [&] { read("dot-thousands.csv"); }));
  EXPECT_EQ(read("cell-total.csv").count, 3);
  EXPECT_EQ(read("pandas-default.csv").count, 6);
  EXPECT_THAT(read("trailing-comma.xyz").bounds.max, is_near(1200.5, 5300.75, 12.5));
  EXPECT_THAT(read("header-x_mm.csv").bounds.min, is_near(10, 20, 30));
  EXPECT_THAT(read("header-point-id.txt").bounds.min, is_near(10.5, 20.5, 30.5));
  EXPECT_THAT(read("pandas-default.csv").bounds.min, is_near(10.5, 20.5, 30.5));
  EXPECT_THAT(read("header-pnezd.csv").bounds.min, is_near(500'100.5, 5'400'200.5, 310.2));
}

}  // namespace
}  // namespace tandem::test
