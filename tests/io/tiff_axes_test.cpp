// The axes, units and files of TIFF stacks, as OME, ImageJ, tifffile and the names in a folder give them.

#include <map>
#include <numeric>
#include <support/errors.hpp>
#include <support/reading.hpp>
#include <support/volume_files.hpp>

#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

using testing::ElementsAre;

class TiffAxes : public testing::Test {
 protected:
  // Each page is one pixel with the given value.
  std::filesystem::path write(const std::string& name, const std::vector<int>& values,
                              const std::string& description = "") const {
    std::vector<int> pages(values.size());
    std::iota(pages.begin(), pages.end(), 0);
    return write_tiff(scratch / name, {1, 1, static_cast<int>(values.size()), values}, pages,
                      {.description = description});
  }
  static std::string image(std::string_view name, std::string_view attributes,
                           std::string_view contents = "") {
    return fmt::format("<Image Name='{}'><Pixels {}>{}</Pixels><AnnotationRef ID='a'/></Image>", name,
                       attributes, contents);
  }
  static std::string ome(const std::string& contents) {
    return "<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06' UUID='own'>" + contents + "</OME>";
  }
  static std::string in_file(std::string_view name, std::string_view attributes,
                             std::string_view uuid = "other") {
    return fmt::format("<TiffData {}><UUID FileName='{}'>{}</UUID></TiffData>", attributes, name, uuid);
  }

  // One page of 2x2 pixels of uint16, which libtiff could not write in all these forms. Each block is a strip
  // or a tile.
  std::filesystem::path write_page(std::map<int, std::vector<std::size_t>> tags,
                                   const std::vector<std::string>& blocks,
                                   const std::string& description = "none") const {
    std::string bytes("II*\0....", 8);
    const bool is_tiled = tags.contains(TIFFTAG_TILEWIDTH);
    for (const std::string& block : blocks) {
      tags[is_tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS].push_back(bytes.size());
      tags[is_tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS].push_back(block.size());
      bytes += block;
    }
    tags.insert({{TIFFTAG_IMAGEWIDTH, {2}},
                 {TIFFTAG_IMAGELENGTH, {2}},
                 {TIFFTAG_BITSPERSAMPLE, {16}},
                 {TIFFTAG_PHOTOMETRIC, {1}},
                 {TIFFTAG_IMAGEDESCRIPTION, {}}});
    std::string directory = bytes_of(static_cast<std::uint16_t>(tags.size()));
    for (const auto& [tag, values] : tags) {
      const bool is_text = values.empty();
      directory += packed<std::uint16_t>(std::array<int, 2>{tag, is_text ? TIFF_ASCII : TIFF_LONG}) +
                   packed<std::uint32_t>(std::array{is_text ? description.size() + 1 : values.size(),
                                                    values.size() == 1 ? values[0] : bytes.size()});
      bytes += is_text ? description + '\0' : packed<std::uint32_t>(values);
    }
    put(bytes, 4, static_cast<std::uint32_t>(bytes.size()));
    return scratch.write("page.tif", bytes + directory + bytes_of(0));
  }

  Scratch scratch;
};

TEST_F(TiffAxes, UnitsThatDifferByAxisBecomeThatOfX) {
  const VolumeFile imagej(write(
      "a.tif", {1, 2}, "ImageJ=1\nslices=2\nunit=\\u00B5m\nyunit=mm\nzunit=nm\nspacing=1500\nxorigin=8\n"));
  EXPECT_THAT(imagej.info().spacing, is_near(0.25, 500, 1.5));
  EXPECT_THAT(imagej.info().origin, is_near(-2, 0, 0));
  EXPECT_EQ(imagej.info().length_unit, "\u00B5m");
  const VolumeFile of_ome(
      write("b.tif", {1, 2},
            ome(image("",
                      "SizeZ='2' PhysicalSizeX='0.5' PhysicalSizeY='20' PhysicalSizeYUnit='\u00C5' "
                      "PhysicalSizeZ='1e-5' PhysicalSizeZUnit='dm'",
                      "<Plane PositionX='3' PositionXUnit='mm'/>"))));
  EXPECT_TRUE(of_ome.info().spacing == glm::dvec3(0.5, 0.002, 1));
  EXPECT_THAT(of_ome.info().origin, is_near(3000, 0, 0));
  EXPECT_THAT(VolumeFile(write("c.tif", {1, 2}, "ImageJ=1\nslices=2\nunit=mm\nzunit=sec\n")).info().notes,
              mentions("'sec'"));
}

TEST_F(TiffAxes, ImageJsCalibrationIsAppliedOrNamed) {
  const VolumeFile file(
      write("a.tif", {31768, 33493}, "ImageJ=1\nslices=2\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=HU\n"));
  EXPECT_EQ(summarize(file).min, -1000);
  EXPECT_EQ(summarize(file).max, 725);
  EXPECT_EQ(file.info().value_unit, "HU");
  EXPECT_THAT(VolumeFile(write("b.tif", {1}, "ImageJ=1\ncf=1\nc0=1\nc1=2\nc2=3\n")).info().notes,
              mentions("curve"));
}

TEST_F(TiffAxes, EachOmeImageIsAPart) {
  const std::string sizes = "DimensionOrder='XYCZT' SizeC='2' SizeZ='2'";
  const std::string channels = "<Channel Name='DAPI'/><Channel Name='GFP'/>";
  for (const auto& [first, second] :
       {std::pair{"", ""}, {"<TiffData PlaneCount='4'/>", "<TiffData IFD='4' PlaneCount='4'/>"}}) {
    const auto path = write("a.tif", {1, 2, 3, 4, 5, 6, 7, 8},
                            ome(image("left", sizes, first) + image("right", sizes, channels + second)));
    const VolumeFile left(path);
    EXPECT_THAT(left.info().parts, ElementsAre("left", "right"));
    EXPECT_THAT(left.info().notes, mentions("--part"));
    EXPECT_THAT(voxels_of(left), ElementsAre(1, 3));
    const VolumeFile right(path, {.part = "right"});
    EXPECT_THAT(voxels_of(right, {.channel = 1}), ElementsAre(6, 8));
    EXPECT_THAT(right.info().channel_names, ElementsAre("DAPI", "GFP"));
    EXPECT_NE(left.identity().part, right.identity().part);
    EXPECT_TRUE(
        fails_with(ErrorCode::usage, {"'left', 'right'"}, [&] { VolumeFile(path, {.part = "middle"}); }));
  }
  EXPECT_TRUE(
      fails_with(ErrorCode::usage, {"no parts"}, [&] { VolumeFile(write("b.tif", {1}), {.part = "0"}); }));
}

TEST_F(TiffAxes, OmePlanesMayLieInAnyOrderAndFile) {
  const std::string others =
      in_file("b.tif", "FirstC='1' FirstZ='1' IFD='0'") + in_file("b.tif", "FirstC='1' IFD='1'");
  const std::string sizes = "DimensionOrder='XYZCT' SizeC='2' SizeZ='2'";
  write("set/a.tif", {1, 2}, ome(image("", sizes, in_file("before renaming.tif", "", "own") + others)));
  write("set/b.tif", {4, 3}, ome("<BinaryOnly MetadataFile='a.tif'/>"));
  scratch.write("set/a.companion.ome", ome(image("", sizes, in_file("a.tif", "PlaneCount='2'") + others)));
  for (const char* name : {"set/a.tif", "set/b.tif", "set", "set/a.companion.ome"}) {
    const VolumeFile file(scratch / name);
    EXPECT_THAT(voxels_of(file), ElementsAre(1, 2)) << name;
    EXPECT_THAT(voxels_of(file, {.channel = 1}), ElementsAre(3, 4)) << name;
    EXPECT_GE(file.identity().files.size(), 2);
  }
  std::filesystem::remove(scratch / "set/b.tif");
  const VolumeFile alone(scratch / "set/a.tif");
  EXPECT_EQ(shape_of(alone), (Shape{1, 1, 2, 1, 1}));
  EXPECT_THAT(alone.info().notes, mentions("'b.tif'"));
}

TEST_F(TiffAxes, AnAxisWithinZBecomesChannels) {
  const VolumeFile file(write("a.tif", {1, 2, 3, 4, 5, 6},
                              ome(image("", "SizeZ='6'", "<TiffData/>") +
                                  "<StructuredAnnotations><XMLAnnotation ID='a'><Value><Modulo><ModuloAlongZ "
                                  "Start='0' Step='90' End='90'/></Modulo></Value>"
                                  "</XMLAnnotation></StructuredAnnotations>")));
  EXPECT_THAT(voxels_of(file, {.channel = 1}), ElementsAre(2, 4, 6));
}

TEST_F(TiffAxes, OmeThatContradictsItsFileIsRefused) {
  const auto refuses = [&](const std::string& description, const std::string& cause) {
    return fails_with(ErrorCode::file_format, {"a.tif", cause},
                      [&] { VolumeFile{write("a.tif", {1, 2}, description)}; });
  };
  EXPECT_TRUE(refuses(ome(image("", "SizeZ='3'", "<TiffData PlaneCount='3'/>")), "cut short"));
  EXPECT_TRUE(refuses(ome(image("", "SizeZ='2'", "<TiffData FirstZ='2'/>")), "beyond"));
  EXPECT_TRUE(refuses(ome(image("", "SizeZ='999999' SizeT='999999'", "<TiffData/>")), "limit"));
  EXPECT_TRUE(refuses(
      ome(image("", "SizeZ='999999'", "<TiffData IFD='0'/><TiffData IFD='1' FirstZ='999998'/>")), "missing"));
  EXPECT_TRUE(refuses("<OME><Image>", "faulty"));
}

TEST_F(TiffAxes, ADescriptionOfOtherPagesIsNamed) {
  const VolumeFile file(write("a.tif", {1, 2, 3, 4}, "ImageJ=1\nimages=12\nchannels=2\nslices=6\n"));
  EXPECT_THAT(voxels_of(file), ElementsAre(1, 3));
  EXPECT_THAT(file.info().notes, mentions("12 planes"));
}

TEST_F(TiffAxes, APageMayBeSeveralSlicesDeep) {
  std::vector<int> values(12);
  std::iota(values.begin(), values.end(), 300);
  const std::string bytes = packed<std::uint16_t>(values);
  std::vector<std::string> strips;
  std::vector<std::string> tiles(2, std::string(16 * 16 * 2 * 2, '\0'));
  for (std::size_t row = 0; row < 6; ++row) {
    strips.push_back(deflated(bytes.substr(row * 4, 4), false));
    tiles[row / 4].replace((row / 2 % 2 * 16 + row % 2) * 32, 4, bytes.substr(row * 4, 4));
  }
  EXPECT_EQ(
      voxels_of(VolumeFile(write_page(
          {{TIFFTAG_IMAGEDEPTH, {3}}, {TIFFTAG_ROWSPERSTRIP, {1}}, {TIFFTAG_COMPRESSION, {8}}}, strips))),
      values);
  EXPECT_EQ(voxels_of(VolumeFile(write_page({{TIFFTAG_IMAGEDEPTH, {3}},
                                             {TIFFTAG_TILEWIDTH, {16}},
                                             {TIFFTAG_TILELENGTH, {16}},
                                             {TIFFTAG_TILEDEPTH, {2}}},
                                            tiles))),
            values);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"page.tif"},
                         [&] { VolumeFile{write_page({{TIFFTAG_IMAGEDEPTH, {99999}}}, {bytes})}; }));
}

TEST_F(TiffAxes, ThreePlanesOfAnArrayAreSlicesUnlessTheUserSaysColours) {
  const auto plane = [](int value) { return packed<std::uint16_t>(std::vector(4, value)); };
  const auto path =
      write_page({{TIFFTAG_SAMPLESPERPIXEL, {3}}, {TIFFTAG_PLANARCONFIG, {2}}, {TIFFTAG_PHOTOMETRIC, {2}}},
                 {plane(1), plane(2), plane(3)}, R"({"shape": [3, 2, 2]})");
  const VolumeFile slices(path);
  EXPECT_THAT(voxels_of(slices), ElementsAre(1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3));
  EXPECT_THAT(slices.info().notes, mentions("--part colours"));
  EXPECT_THAT(voxels_of(VolumeFile(path, {.part = "colours"}), {.channel = 2}), ElementsAre(3, 3, 3, 3));
}

TEST_F(TiffAxes, TheNamesInAFolderGiveItsAxes) {
  for (int i = 0; i < 24; ++i) {
    const int z = i % 3 + 9;
    const int channel = i / 3 % 2;
    const int time = i / 6 % 2;
    write(fmt::format("labels/cell_s{}_t{}_z{}_ch0{}.tif", i / 12 + 1, time, z, channel), {i});
    if (i < 6) write(fmt::format("words/img_{:03}_{}.tif", z, channel == 0 ? "DAPI" : "GFP"), {i});
    if (i < 2) write(fmt::format("stacks/T{}.tif", i), {i, 5, i + 10, 5}, "ImageJ=1\nchannels=2\nslices=2\n");
    if (i < 4) write(fmt::format("gap/s{}.tif", i * i), {i});
  }
  const VolumeFile labels(scratch / "labels", {.part = "2"});
  EXPECT_EQ(shape_of(labels), (Shape{1, 1, 3, 2, 2}));
  EXPECT_THAT(voxels_of(labels, {.channel = 1, .time = 1}), ElementsAre(21, 22, 23));
  const VolumeFile words(scratch / "words");
  EXPECT_THAT(words.info().channel_names, ElementsAre("DAPI", "GFP"));
  EXPECT_THAT(voxels_of(words, {.channel = 1}), ElementsAre(3, 4, 5));
  EXPECT_THAT(voxels_of(VolumeFile(scratch / "stacks"), {.time = 1}), ElementsAre(1, 11));
  EXPECT_THAT(VolumeFile(scratch / "gap").info().notes, mentions("not evenly spaced"));
  std::filesystem::remove(scratch / "labels/cell_s1_t1_z9_ch00.tif");
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"labels", "2 for another"},
                         [&] { VolumeFile(scratch / "labels"); }));
}

TEST_F(TiffAxes, TwoBareNumbersInTheNamesAreTwoAxesAndADecimalIsOne) {
  for (int i = 0; i < 6; ++i) {
    write(fmt::format("bare/a_{:03}_{}.tif", i / 2, i % 2), {i});
    write(fmt::format("decimal/z{:.1f}.tif", i / 2.0), {i});
    write(fmt::format("timed/a_{}_{}.tif", i, 100 + 7 * i), {i});
  }
  const VolumeFile bare(scratch / "bare");
  EXPECT_THAT(voxels_of(bare, {.channel = 1}), ElementsAre(1, 3, 5));
  EXPECT_THAT(bare.info().notes, mentions("3 along z, 2 along channels"));
  for (const char* folder : {"decimal", "timed"})
    EXPECT_THAT(voxels_of(VolumeFile(scratch / folder)), ElementsAre(0, 1, 2, 3, 4, 5)) << folder;
}

TEST_F(TiffAxes, ACompressionThatLibtiffLacksIsNoDamage) {
  const std::filesystem::path path = write_tiff(scratch / "a.tif", {1, 1, 1, {7}}, {0});
  std::string bytes = read_file(path);
  const std::size_t tag = bytes.find(packed<std::uint16_t>(std::array{259, 3, 1, 0, 1}));
  ASSERT_NE(tag, std::string::npos);
  put(bytes, tag + 8, std::uint16_t{COMPRESSION_JP2000});
  write_file(path, bytes);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"a.tif", "compression 34712", "bfconvert"},
                         [&] { return VolumeFile(path); }));
}

TEST_F(TiffAxes, PagesThatAreDecodedSideBySideKeepTheirOrder) {
  Voxels voxels{200, 200, 9, std::vector<int>(360'000)};
  for (int i = 0; i < 360'000; ++i) voxels.values[i] = i / 7;
  const VolumeFile file(
      write_tiff(scratch / "a.tif", voxels, {0, 1, 2, 3, 4, 5, 6, 7, 8}, {.compression = COMPRESSION_LZW}));
  EXPECT_TRUE(voxels_of(file) == voxels.values);
}

}  // namespace
}  // namespace tandem::test
