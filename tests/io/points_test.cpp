#include <tandem/io/points.hpp>

#include <support/data_files.hpp>
#include <support/errors.hpp>
#include <support/scratch.hpp>

namespace tandem::test {
namespace {

using Positions = std::vector<std::array<double, 3>>;

class PointFiles : public testing::Test {
 protected:
  std::vector<PointRecord> read(std::string_view contents, const PointFileOptions& options = {}) {
    source = open_points(scratch.write("Cloud.DAT", contents), options);
    std::vector<PointRecord> points;
    source->read(0, source->info().length, points);
    return points;
  }

  Positions positions(std::string_view contents, const PointFileOptions& options = {}) {
    Positions result;
    for (const PointRecord& point : read(contents, options)) {
      result.push_back({point.position.x, point.position.y, point.position.z});
    }
    return result;
  }

  testing::AssertionResult refuses(std::string_view contents, const std::string& cause) {
    return fails_with(ErrorCode::file_format, {"Cloud.DAT", cause},
                      [&] { summarize(*open_points(scratch.write("Cloud.DAT", contents))); });
  }

  Scratch scratch;
  std::shared_ptr<const PointSource> source;
  const Positions two = {{1.5, -2, 3}, {5648340.499471, 5, 6.25}};
};

TEST_F(PointFiles, LasReadsEveryFormatWithExtraBytesAndGaps) {
  for (std::uint8_t format = 0; format <= 10; ++format) {
    SCOPED_TRACE(+format);
    const auto version = static_cast<std::uint8_t>(format < 4 ? format : format < 6 ? 3 : 4);
    const auto points =
        read(las_file({{}, {{101, -202, 303}, {10, 20, 65535}, 777, 9}}, {version, format, 3, 55}));
    ASSERT_EQ(points.size(), 2);
    EXPECT_DOUBLE_EQ(points[1].position.x, 500001.01);
    EXPECT_DOUBLE_EQ(points[1].position.y, 4999997.98);
    EXPECT_DOUBLE_EQ(points[1].position.z, 3.03);
    EXPECT_EQ(points[1].intensity, 777);
    EXPECT_EQ(points[1].classification, 9);
    const bool has_color =
        format == 2 || format == 3 || format == 5 || format == 7 || format == 8 || format == 10;
    EXPECT_EQ(source->info().has_color, has_color);
    EXPECT_TRUE(points[1].color == (has_color ? glm::vec3(10, 20, 65535) : glm::vec3(0)));
  }
}

TEST_F(PointFiles, LasWithUncountedPointsIsRefusedButWaveformsAndPaddingAreNot) {
  const std::string three = las_file({{}, {}, {}}, {.minor_version = 3});
  for (const std::uint32_t count : {0, 2}) {
    std::string unfinished = three;
    put(unfinished, 107, count);
    EXPECT_TRUE(
        refuses(unfinished, fmt::format("counts {} points in its header, and has data for 3", count)));
  }
  EXPECT_EQ(read(three + std::string(512, '\0')).size(), 3);
  std::string with_waveforms = three + std::string(512, 'w');
  put(with_waveforms, 227, std::uint64_t{three.size()});
  EXPECT_EQ(read(with_waveforms).size(), 3);
}

TEST_F(PointFiles, LasThatContradictsItselfIsRefusedByItsHeader) {
  const auto with = [](std::size_t offset, auto value) {
    std::string bytes = las_file({{}, {}}, {.minor_version = 4});
    put(bytes, offset, value);
    return bytes;
  };
  EXPECT_TRUE(refuses(with(104, std::uint8_t{0x82}), "laszip"));
  EXPECT_TRUE(refuses(with(104, std::uint8_t{11}), "no point format 11"));
  EXPECT_TRUE(refuses(with(105, std::uint16_t{20}), "needs 26"));
  EXPECT_TRUE(refuses(with(96, std::uint32_t{10}), "start at byte 10"));
  EXPECT_TRUE(refuses(with(139, 0.0), "y scale is 0"));
  EXPECT_TRUE(refuses(with(247, std::uint64_t{1}), "both 2 and 1"));
  EXPECT_TRUE(refuses(with(247, std::uint64_t{1} << 63), "no file could hold"));
  EXPECT_TRUE(refuses(las_file({}), "no points"));
}

std::string ply_file(std::string_view format, std::string_view newline, std::string_view data) {
  std::string header;
  for (const std::string_view line : {std::string_view("ply"),
                                      format,
                                      {"comment made by end_header"},
                                      {""},
                                      {"element camera 1"},
                                      {"property list uchar short views"},
                                      {"element vertex 002 "},
                                      {"property uchar diffuse_red"},
                                      {"property double x"},
                                      {"property float32 Y"},
                                      {"property float z"},
                                      {"property uchar diffuse_green"},
                                      {"property uint8 diffuse_blue"},
                                      {"element face 1"},
                                      {"property list uchar int vertex_indices"},
                                      {"end_header"}}) {
    header += fmt::format("{}{}", line, newline);
  }
  return header + std::string(data);
}

// The first byte of the data is a line feed.
std::string binary_ply(std::endian order, std::string_view newline) {
  const auto vertex = [=](double x, float y, float z) {
    return "\x01" + bytes_of(x, order) + bytes_of(y, order) + bytes_of(z, order) + "\x02\x03";
  };
  return ply_file(
      order == std::endian::big ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0", newline,
      "\x0A" + std::string(20, 'v') + vertex(1.5, -2, 3) + vertex(5648340.499471, 5, 6.25) + "\x01zzzz");
}

TEST_F(PointFiles, PlyReadsEveryEncodingAndLineEnding) {
  for (const std::string_view newline : {"\n", "\r\n", "\r"}) {
    const std::string rows =
        fmt::format("2 7 7{0}1 1.5 -2 3 2 3{0}{0}1 5648340.499471 5 6.25 2 3 {0}3 0 1 1", newline);
    for (const std::string& file :
         {binary_ply(std::endian::little, newline), binary_ply(std::endian::big, newline),
          ply_file("format ascii 1.0", newline, rows)}) {
      EXPECT_EQ(positions(file), two);
      EXPECT_TRUE(read(file).at(1).color == glm::vec3(1, 2, 3));
      EXPECT_EQ(source->info().full_color, 255);
    }
  }
}

TEST_F(PointFiles, PlyVerticesMayHoldLists) {
  std::string file =
      "ply\nformat binary_little_endian 1.0\nelement vertex 3000\nproperty list uchar uchar seen\n"
      "property short x\nproperty short y\nproperty short z\nend_header\n";
  for (int i = 0; i < 3000; ++i)
    file += static_cast<char>(i % 3) + std::string(i % 3, 's') + packed<std::int16_t>(std::array{i, 1, 2});
  ASSERT_EQ(read(file).size(), 3000);
  std::vector<PointRecord> some;
  source->read(2050, 2052, some);
  ASSERT_EQ(some.size(), 2);
  EXPECT_TRUE(some[1].position == glm::dvec3(2051, 1, 2));
}

TEST_F(PointFiles, TextPlyMustHaveTheRowsThatItCounts) {
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float "
      "z\nend_header\n";
  EXPECT_TRUE(refuses(header + "1 2 3\n", "1 of its 2"));
  EXPECT_TRUE(refuses(header + "1 2 3\n4 5", "line 9"));
  EXPECT_TRUE(refuses(header + "1 2 3\n4 5 6\n7 8 9\n", "more rows"));
}

TEST(OwnPoints, NeedPiecesOfSomeLength) {
  class Nothing : public PointSource {
    using PointSource::PointSource;
    void append(std::uint64_t, std::uint64_t, std::vector<PointRecord>&) const override {}
  };
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'mine'", "piece_length"},
                         [] { const Nothing source({.name = "mine", .length = 5, .piece_length = 0}); }));
}

TEST_F(PointFiles, NpyReadsEveryLayout) {
  const std::array rows = {1.5, -2.0, 3.0, 5648340.499471, 5.0, 6.25};
  const std::array columns = {1.5, 5648340.499471, -2.0, 5.0, 3.0, 6.25};
  EXPECT_EQ(positions(npy_file("'<f8'", "(2, 3)", packed<double>(rows))), two);
  EXPECT_EQ(positions(npy_file("'>f8'", "(2L, 3L)", packed<double>(columns, std::endian::big), true, 2)),
            two);
  EXPECT_EQ(positions(npy_file("[('xyz', '<f8', (3,)), ('name', '<U1')]", "(2,)",
                               packed<double>(rows).insert(24, "aaaa") + "bbbb", false, 3)),
            two);
  std::vector<int> transposed(60);
  transposed[19] = 7;
  transposed[59] = 9;
  EXPECT_EQ(positions(npy_file("'<i2'", "(3, 20)", packed<std::int16_t>(transposed))).at(19),
            (std::array{7.0, 0.0, 9.0}));
  EXPECT_EQ(positions(npy_file("'|u1'", "(3, 10)", std::string(30, '\1'))).size(), 10U);
  EXPECT_EQ(positions(npy_file("'|u1'", "(3, 9)", std::string(27, '\1')), {.columns = "x,y,z"}).size(), 3U);
  EXPECT_EQ(positions(npy_file("'|u1'", "(4, 16)", std::string(64, '\1')), {.columns = "x,y,z"}).size(), 4U);
  EXPECT_EQ(positions(npy_file("'|u1'", "(4, 17)", std::string(68, '\1')), {.columns = "x,y,z"}).size(), 17U);
  EXPECT_TRUE(refuses(npy_file("'|u1'", "(2, 2, 2)", "12345678"), "tandem-volume"));
  EXPECT_TRUE(refuses(npy_file("'|O'", "(2, 3)", "pickle"), "not real numbers"));
}

TEST_F(PointFiles, EveryCutOfABinaryFileIsNoticed) {
  for (const std::string& whole :
       {las_file({{}, {}}, {.minor_version = 4, .format = 7}), binary_ply(std::endian::big, "\n"),
        npy_file("'<f4'", "(1, 3)", std::string(12, '\0'))}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      EXPECT_TRUE(refuses(whole.substr(0, size), size == 0  ? "is empty"
                                                 : size < 6 ? ""
                                                            : "cut short"))
          << size;
    }
  }
}

TEST_F(PointFiles, TextReadsAsPeopleSaveIt) {
  for (const std::string_view file : {
           "1.5 -2 3\n5648340.499471 5 6.25",
           "  1.5\t-2   3 \r\n\r\n\t5648340.499471 +5 625e-2\r\n\x1A",
           "1.5,-2,3,\r5648340.499471, 5, 6.25,\r,,,\r",
           "\xEF\xBB\xBF\"X\",\"Y\",\"Z\"\n\"1.5\",\"\u22122\",\"3\"\n\"5,648,340.499471\",\"5\",\"6.25\"\n",
           "Site 12, 2024\n\nName,Z (m),Y,X\n,m,m,m\n\"a, \"\"b\"\"\",3,-2,1.5\nc,6.25,5,5648340.499471",
           "sep=;\nx;y;z\n1,5;-2;3\n5648340,499471;5;6,25\n",
           "1,5;-2;3\n5.648.340,499471;5;6,25\n",
           "1,5 -2 3\n5648340,499471 5 6,25\n",
           "Easting\tNorthing\tElevation\n1,5\t-2\t3\n5 648 340,499471\t5\t6,25\n",
           "//Z,Y,X\n2\n3,-2,1.5\n6.25,5,5648340.499471\n",
           "# x and y are in metres\n# z y x\n3 -2 1.5 # first\n% aside\n6.25 5 5648340.499471\n",
           "1\n1.5 -2 3\n1\n5648340.499471 5 6.25\n",
           "x,y,z\n1.5,-2,3\n7,NA,8\nnan,1,1\n9,9,\nx,y,z\n5648340.499471,5,6.25\n",
           ",x,y,z,remark\n0,1.5,-2,3\n1,5648340.499471,5,6.25,tall\n",
           "name,x,y,z\na,1.5,-2,3\nb,5648340.499471,5,6.25\nTotal,5648341.999471,3,9.25\n",
           "C 1.5 -2 3\nH 5648340.499471 5 6.25\n",
       }) {
    EXPECT_EQ(positions(file), two) << file;
  }
  std::string wide = "\xFF\xFE";
  for (const char c : std::string_view("x\ty\tz\r\n1.5\t-2\t3\r\n5648340.499471\t5\t6.25\r\n"))
    wide += {c, '\0'};
  EXPECT_EQ(positions(wide), two);
  EXPECT_EQ(positions("x,y,z,name\n1.5,-2,3," + std::string(99, 'a') + '\0' + "\n5648340.499471,5,6.25,b"),
            two);
  EXPECT_EQ(positions(std::string("x,y,z,name\n1.5,-2,3,a") + '\0' + "\n5648340.499471,5,6.25,b\n"), two);
}

TEST_F(PointFiles, PointsTooFarApartToSubtractAreLeftOut) {
  EXPECT_EQ(positions("1e308 0 0\n-1e308 1e308 0\n1e299 2 3\n"), (Positions{{1e299, 2, 3}}));
}

TEST_F(PointFiles, TextColumnsWithoutNamesAreToldByTheirValues) {
  EXPECT_TRUE(read("1 2 3 10 20 30\n").at(0).color == glm::vec3(10, 20, 30));
  EXPECT_TRUE(read("1 2 3 0.6 0.8 0 0.5 0.25 1\n").at(0).color == glm::vec3(0.5, 0.25, 1));
  const PointRecord pts = read("1 2 3 -700 10 20 30\n").at(0);
  EXPECT_TRUE(pts.color == glm::vec3(10, 20, 30));
  EXPECT_EQ(pts.intensity, -700);
  read("1 2 3 0 0.6 0.8\n");
  EXPECT_FALSE(source->info().has_color);
}

TEST_F(PointFiles, AmbiguousTextIsRefusedUntilTheUserDecides) {
  const std::string numbered = "1 5 6 7\n2 5 6 7\n3 5 6 7\n4 5 6 7\n5 5 6 7\n";
  EXPECT_TRUE(refuses(numbered, "--columns id,x,y,z"));
  EXPECT_EQ(positions(numbered, {.columns = "id,x,y,z"}).at(4), (std::array{5.0, 6.0, 7.0}));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"a,b"}, [&] { read(numbered, {.columns = "a,b"}); }));

  EXPECT_TRUE(refuses("1,234\t2,500\t3\n", "--decimal"));
  EXPECT_EQ(positions("1,234\t2,500\t3\n", {.decimal_mark = ','}), (Positions{{1.234, 2.5, 3}}));
  EXPECT_EQ(positions("1,234\t2,500\t3\n", {.decimal_mark = '.'}), (Positions{{1234, 2500, 3}}));
  EXPECT_TRUE(refuses("x,y,hoehe\n1,2,3\n", "--columns x,y,z"));
}

TEST_F(PointFiles, AnOptionThatTheFormatHasNoUseForIsRefused) {
  for (const std::string& file : {las_file({{}}), binary_ply(std::endian::big, "\n")}) {
    EXPECT_TRUE(
        fails_with(ErrorCode::usage, {"--columns", "Cloud.DAT"}, [&] { read(file, {.columns = "y,x,z"}); }));
  }
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"--decimal"},
                         [&] { read(npy_file("'|u1'", "(1, 3)", "123"), {.decimal_mark = ','}); }));
}

TEST_F(PointFiles, ACutInALongTextIsNoticedOnOpening) {
  std::string rows;
  for (int i = 0; i < 500'000; ++i) rows += i % 2 == 0 ? "10 20 30\r\n" : "40 50 60\r";
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"line 500001 ('70 8')"},
                         [&] { open_points(scratch.write("cut.xyz", rows + "70 8")); }));
}

TEST_F(PointFiles, AFaultyRowIsNamedByItsLine) {
  EXPECT_TRUE(refuses("1 2 3\r\n\r\n4 5 6\r\n7 8", "line 4"));
  EXPECT_TRUE(refuses("1 2 3O\n4 5 6\n7 8 9\n", "'3O' is not a number"));
  EXPECT_TRUE(refuses("x,y,z\n1,5,2,5,3,5\n", "6 values"));
  EXPECT_TRUE(refuses("x,y,z\n1 2 3 4\n", "4 values where 3"));
  EXPECT_TRUE(refuses("id,name,x,y,z\n1,\"oak\ntree\",1,2,0\n2,ash,3,4,0\n3,elm,5,6,0\n", "line 2"));
}

TEST_F(PointFiles, TextPiecesMeetWhereverTheyAreCut) {
  ASSERT_EQ(read("x y z\r\n1 2 3\r\n\r\n44 55 66\n7 8 9").size(), 3);
  const std::uint64_t length = source->info().length;
  for (std::uint64_t cut = 0; cut <= length; ++cut) {
    std::vector<PointRecord> before;
    std::vector<PointRecord> after;
    source->read(0, cut, before);
    source->read(cut, length, after);
    double sum = 0;
    for (const auto& part : {before, after}) {
      for (const PointRecord& point : part) sum += point.position.x + point.position.z;
    }
    EXPECT_EQ(sum, 130) << cut;
  }
}

TEST_F(PointFiles, OtherFilesAreNamedForWhatTheyAre) {
  EXPECT_TRUE(
      fails_with(ErrorCode::file_missing, {"absent.las"}, [&] { open_points(scratch / "absent.las"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"folder"}, [&] { open_points(scratch.path()); }));
  EXPECT_TRUE(refuses(std::string(128, '\0') + "DICM", "dcm2niix"));
  EXPECT_TRUE(refuses("NRRD0004\n", "tandem-volume"));
  EXPECT_TRUE(refuses("\x01\x02\x03", "no point format"));
  EXPECT_TRUE(refuses("Dear reader,\nhello.\n", "no points"));
  EXPECT_TRUE(refuses("x,y,z\n", "no points"));
}

TEST_F(PointFiles, SummaryIsJsonWithEveryDigit) {
  read("1.5 -2 3\n5648340.499471 5 6.25");
  EXPECT_EQ(to_json(summarize(*source)),
            R"({"count":2,"min":[1.5,-2.0,3.0],"max":[5648340.499471,5.0,6.25]})");
}

}  // namespace
}  // namespace tandem::test
