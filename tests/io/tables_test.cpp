// That no row of a table is lost without a word, no column is read against its header, and units are not
// mixed.

#include <support/data_files.hpp>
#include <support/errors.hpp>
#include <support/reading.hpp>
#include <support/scratch.hpp>

#include <tandem/io/point_survey.hpp>

namespace tandem::test {
namespace {

using testing::ElementsAre;

class Tables : public testing::Test {
 protected:
  // The x of each point.
  std::vector<double> read(std::string_view contents, const PointFileOptions& options = {}) {
    source = open_points(scratch.write("table", contents), options);
    source->read(0, source->info().length, points);
    std::vector<double> xs(points.size());
    std::ranges::transform(points, xs.begin(), [](const PointRecord& point) { return point.position.x; });
    return xs;
  }
  testing::AssertionResult refuses(std::string_view contents, const std::string& cause) {
    return fails_with(ErrorCode::file_format, {cause}, [&] { read(contents); });
  }
  PointSurvey survey_of(std::string_view contents, const PointFileOptions& options = {}) {
    read(contents, options);
    return survey(*source);
  }
  // A sloping field of 100 points, 9 steps across and 18 high.
  static std::string field(glm::dvec2 corner, double step) {
    std::string rows;
    for (int i = 0; i < 100; ++i) {
      const glm::dvec2 at = corner + step * glm::dvec2(glm::ivec2(i % 10, i / 10));
      rows += fmt::format("{},{},{}\n", at.x, at.y, i % 10 + i / 10);
    }
    return rows;
  }

  Scratch scratch;
  std::shared_ptr<const PointSource> source;
  std::vector<PointRecord> points;
};

TEST_F(Tables, HeadersAreUnderstoodAsPeopleWriteThem) {
  for (const std::string_view file : {
           "id,x_mm,y_mm,z_mm\n3,1.5,2,3\n7,4,5,6\n",
           "Point ID X Y Z\n3 1.5 2 3\n7 4 5 6\n",
           "Point No X Y Z Code\n3 1.5 2 3 9\n7 4 5 6 9\n",
           "X Y Z Return Number\n1.5 2 3 1\n4 5 6 1\n",
           "Point,N,E,Z,Desc\n3,2,1.5,3,IP\n7,5,4,6,TREE\n",
           "label,height,centroid_z,centroid_y,centroid_x\n3,9,3,2,1.5\n7,9,6,5,4\n",
           "time,gpsLat,gpsLon,gpsAlt\n3,2,1.5,3\n7,5,4,6\n",
           "# timestamp tx ty tz qx qy qz qw\n3 1.5 2 3 0 0 0 1\n7 4 5 6 0 0 0 1\n",
           ",0,1,2\n0,1.5,2,3\n1,4,5,6\n",
           "0,1,2\n1.5,2,3\n4,5,6\n",
           "\"x\" \"y\" \"z\"\n\"1\" 1.5 2 3\n\"2\" 4 5 6\n",
           "#  POINT3D_ID, X, Y, Z, ERROR, TRACK[] as (A, B)\n#\n3 1.5 2 3 1 8 8\n7 4 5 6 1 8 8 8 8\n",
           "1.5 2 3.125,\n4 5 6,\n",
           "name,x,y,z\n#1,1.5,2,3\noak,4,5,6\n",
           "id,x,y,z\n#1,1.5,2,3\n#2,4,5,6\n",
       }) {
    EXPECT_THAT(read(file), ElementsAre(1.5, 4)) << file;
    EXPECT_THAT(points.back().position, is_near(4, 5, 6)) << file;
  }
}

TEST_F(Tables, AHeaderThatIsNotUnderstoodIsNotOverruled) {
  for (const std::string_view file :
       {"Nr;Rechts;Hoch;Hoehe\n3;1;2;3\n7;4;5;6\n", "id a b\n3 1 2\n7 4 5\n", "y,a,b\n1,2,3\n",
        "# id a b c\n3 1 2 3\n7 4 5 6\n", "Scan Line Angle X Y Z\n3 9 1 2 3\n7 9 4 5 6\n",
        "x y z\n3 1 2 3\n7 4 5 6\n", "101 1.5 2 3\n105 4 5 6\n120 7 8 9\n"}) {
    EXPECT_TRUE(refuses(file, "--columns")) << file;
  }
  EXPECT_THAT(read("Nr;Rechts;Hoch;Hoehe\n3;1;2;3\n", {.columns = "id,x,y,z"}), ElementsAre(1));
  EXPECT_THAT(read("V1,V2,V3\n1,2,3\n"), ElementsAre(1));
  EXPECT_THAT(source->notes(), mentions("in order"));
}

TEST_F(Tables, AFaultyRowIsReportedWhereverItIs) {
  EXPECT_TRUE(refuses("x,y,z\n1,abc,def\n4,5,6\n7,8,9\n", "line 2"));
  EXPECT_TRUE(refuses("1,abc,def\n4,5,6\n7,8,9\n", "line 1"));
  EXPECT_TRUE(refuses("x,y,z\n1,2,3\n#VALUE!,5,6\n7,8,9\n", "line 3"));
  EXPECT_TRUE(refuses("x,y,z\n#REF!,#REF!,#REF!\n7,8,9\n", "line 2"));
  EXPECT_TRUE(refuses("x,y,z\n1,2,3\n####,5,6\n", "line 3"));
}

TEST_F(Tables, ARowThatIsLeftOutGetsANote) {
  const std::array<std::array<std::string, 2>, 7> cases = {
      {{"x,y,z\n1,2,3\n#7,8,9\n4,5,6\n", "comments"},
       {"x y z\n1\n1 2 3\n4 5 6\n", "'1'"},
       {"% 7 8 9\n1 2 3\n4 5 6\n", "comments"},
       {"x,y,z\n1,2,3\nNA,8,9\n4,5,6\n", "missing"},
       {"x,y,z\nabc,def,ghi\n1,2,3\n4,5,6\n", "abc,def,ghi"},
       {"name,x,y,z\na,1,2,3\nb,4,5,6\nTotal,5,7,9\n", "total"},
       {"x,y,z\n1,2,3\n4,5,6\nTotal,,9\n,,\n", "total"}}};
  for (const auto& [file, note] : cases) {
    EXPECT_THAT(read(file), ElementsAre(1, 4)) << file;
    EXPECT_THAT(source->notes(), mentions(note)) << file;
  }
  read("# made by hand\nx,y,z\n1,2,3\n# the end\n");
  EXPECT_THAT(source->notes(), testing::IsEmpty());
}

TEST_F(Tables, TotalMayBeAName) {
  EXPECT_THAT(read("brand,x,y,z\nTotal,1,2,3\nEsso,4,5,6\nSum,7,8,9\nTotal,2,2,2\n"),
              ElementsAre(1, 4, 7, 2));
  EXPECT_THAT(source->notes(), mentions("drawn as a point"));
}

TEST_F(Tables, APointThatMayMarkThousandsNeedsAFlag) {
  const std::string_view file = "x;y;z\n1.200;2.300;15\n980;2.400;17\n";
  EXPECT_TRUE(refuses(file, "--decimal"));
  EXPECT_THAT(read(file, {.decimal_mark = ','}), ElementsAre(1200, 980));
  EXPECT_THAT(read("1.200 2.300 15.000\n980.000 2.400 17.000\n"), ElementsAre(1.2, 980));
}

TEST_F(Tables, TitlesAreNoHeadersAndPointNumbersAreNoCoordinates) {
  for (const std::string title : {"Scan of the quarry", "# Point cloud from scanner"})
    EXPECT_THAT(read(title + "\n1.5 2 3 7\n4 5 6 9\n"), ElementsAre(1.5, 4)) << title;
  const std::string_view terse = "North quarry second scan\n1.5 2 3 7\n4 5 6 9\n";
  EXPECT_TRUE(refuses(terse, "If that line is a title, pass --columns x,y,z"));
  EXPECT_THAT(read(terse, {.columns = "x,y,z"}), ElementsAre(1.5, 4));
  EXPECT_TRUE(
      refuses("101,50.1,20.2,3.5,TREE\n205,51.1,23.2,4.5,EP\n150,52.1,24.2,5.5,EP\n", "--columns id,x,y,z"));
  EXPECT_TRUE(refuses("ITEM: TIMESTEP\n0\nITEM: BOX BOUNDS\n0 10\n0 10\n0 10\n", "OVITO"));
}

TEST_F(Tables, RowsOfManyLengthsAreReadOnceTheirColumnsAreNamed) {
  const std::string_view file = "9 1 2 3 8\n7 2 2 3 8 8\n8 3 2 3 8 8 8\n5 4 2 3\n6 5 2 3 8\n";
  EXPECT_TRUE(refuses(file, "--columns"));
  EXPECT_THAT(read(file, {.columns = "id,x,y,z"}), ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(Tables, DegreesAreToldByTheirShapeUnlessTheUserKnowsBetter) {
  const std::string degrees = field({10, 60}, 1e-4);
  const PointSurvey found = survey_of(degrees);
  EXPECT_NEAR(found.stretch.x, 55'597, 2);
  EXPECT_EQ(found.up_axis, 2);
  EXPECT_THAT(found.notes, mentions("--xy"));
  EXPECT_THAT(survey_of(degrees, {.is_geographic = false}).stretch, is_near(1, 1, 1));
  EXPECT_THAT(survey_of(field({10, 60}, 1)).stretch, is_near(1, 1, 1));
  EXPECT_EQ(survey_of(field({10, 60}, 1), {.is_geographic = true}).stretch.y, 111'195);
  EXPECT_THAT(survey_of("x (mm),y (mm),z (\u00B5m)\n" + degrees).stretch, is_near(1, 1, 0.001));
}

TEST_F(Tables, ALasFilesCoordinateSystemGivesItsUnits) {
  const auto stretch_with = [&](std::uint16_t id, const std::string& record) {
    std::string bytes = las_file({{}, {{100, 100, 100}}}, {.gap = 54 + record.size()});
    bytes.replace(155, 16, packed<double>(std::array{10, 20}));
    put(bytes, 100, 1);
    bytes.replace(229, 15, "LASF_Projection");
    bytes.replace(245, 4, packed<std::uint16_t>(std::array<std::size_t, 2>{id, record.size()}));
    return survey_of(bytes.replace(281, record.size(), record)).stretch;
  };
  const auto keys = [](const std::vector<int>& numbers) {
    return std::string(8, '\1') + packed<std::uint16_t>(numbers);
  };
  EXPECT_EQ(stretch_with(34735, keys({1024, 0, 1, 2})).y, 111'195);
  EXPECT_THAT(stretch_with(34735, keys({1024, 0, 1, 1, 3076, 0, 1, 9001, 4099, 0, 1, 9002})),
              is_near(1, 1, 0.3048));
  EXPECT_EQ(stretch_with(2112, R"(GEOGCS["WGS 84",UNIT["degree",0.01745]])").y, 111'195);
  EXPECT_THAT(
      stretch_with(
          2112,
          R"(COMPD_CS["a",PROJCS["b",GEOGCS["c",UNIT["degree",0.01745]],UNIT["foot",0.3048]],VERT_CS["d",UNIT["metre",1]]])"),
      is_near(1, 1, 1 / 0.3048));
}

TEST_F(Tables, FailedMeasurementsAtOnePlaceStayOutOfView) {
  for (const int failures : {3, 100, 900}) {
    std::string rows = field({500'000, 4'100'000}, 1);
    for (int i = 0; i < failures; ++i) rows += "0,0,0\n";
    const PointSurvey found = survey_of(rows);
    EXPECT_THAT(found.bounds.min, is_near(500'000, 4'100'000, 0)) << failures;
    EXPECT_THAT(found.notes, mentions("far from the others"));
  }
}

}  // namespace
}  // namespace tandem::test
