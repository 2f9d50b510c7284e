// Which axis of a NRRD, NIfTI, Analyze, MetaImage, MRC or VTK file is which, and where it points.

#include <numeric>
#include <support/errors.hpp>
#include <support/grid_files.hpp>
#include <support/reading.hpp>

#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

using testing::ElementsAre;

class VolumeAxes : public testing::Test {
 protected:
  VolumeAxes() { std::iota(voxels.values.begin(), voxels.values.end(), 0); }

  VolumeFile open(std::string_view contents, const std::string& part = "") const {
    return VolumeFile(scratch.write("a.dat", contents), {.part = part});
  }
  std::string data(std::endian order = std::endian::little) const {
    return packed<std::uint16_t>(voxels.values, order);
  }
  VolumeFile nrrd(std::string_view fields, bool is_packed = false) const {
    return open(fmt::format("NRRD0005\ntype: uint16\nendian: little\nencoding: {}\n{}\n\n{}",
                            is_packed ? "gzip" : "raw", fields, is_packed ? deflated(data()) : data()));
  }
  testing::AssertionResult refuses(std::string_view contents, const std::string& cause) const {
    return fails_with(ErrorCode::file_format, {"a.dat", cause}, [&] { summarize(open(contents)); });
  }

  Scratch scratch;
  Voxels voxels{2, 2, 3, std::vector<int>(12)};
  const std::string vtk = "# vtk DataFile Version 3.0\n\n";
  const std::string grid = "\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 3\nSPACING 2 3 -4\nORIGIN 1 1 1\n";
};

TEST_F(VolumeAxes, ANrrdsOtherAxesMayLieAmongThoseOfSpace) {
  for (const bool is_packed : {false, true}) {
    const VolumeFile list = nrrd(
        "dimension: 4\nsizes: 2 1 3 2\nkinds: space space list space\nspace directions: (2,0,0) (0,3,0) none "
        "(0,0,4)",
        is_packed);
    EXPECT_EQ(shape_of(list), (Shape{2, 1, 2, 1, 3}));
    EXPECT_THAT(list.info().spacing, is_near(2, 3, 4));
    EXPECT_THAT(voxels_of(list, {.time = 1}), ElementsAre(2, 3, 8, 9));
    EXPECT_THAT(voxels_of(nrrd("dimension: 4\nsizes: 1 3 2 2\nkinds: space 3-vector space space", is_packed),
                          {.channel = 2}),
                ElementsAre(2, 5, 8, 11));
    EXPECT_THAT(voxels_of(nrrd("dimension: 4\nsizes: 3 1 2 2\nkinds: time space space space", is_packed),
                          {.time = 1}),
                ElementsAre(1, 4, 7, 10));
  }
  EXPECT_EQ(shape_of(nrrd("dimension: 4\nsizes: 2 1 3 2\nspace directions: (2,0,0) (0,3,0) none (0,0,4)")),
            (Shape{2, 1, 2, 1, 3}));
  EXPECT_EQ(shape_of(nrrd("dimension: 3\nsizes: 2 2 3\nkinds: space space time")), (Shape{2, 2, 1, 1, 3}));
  EXPECT_THAT(nrrd("dimension: 3\nsizes: 2 2 3\nkinds: domain domain RGB-color").info().channel_names,
              ElementsAre("red", "green", "blue"));
}

TEST_F(VolumeAxes, ANrrdHasUnitsAndLabels) {
  const std::string sizes = "dimension: 3\nsizes: 2 2 3\n";
  EXPECT_THAT(nrrd(sizes + "spacings: 1 2 3\n" + R"(units: "mm" "cm" "um")").info().spacing,
              is_near(1, 20, 0.003));
  const VolumeInfo info =
      nrrd(sizes +
           "space directions: (0,0,1) (0,2,0) (3,0,0)\nspace origin: (1,1,1)\nSegment0_Name:=Liver\n"
           "Segment0_LabelValue:=5\n" +
           R"(space units: "mm" "mm" "m")")
          .info();
  EXPECT_THAT(info.spacing, is_near(1000, 2, 3));
  EXPECT_THAT(info.origin, is_near(1, 1, 1000));
  EXPECT_TRUE(info.is_labels);
  EXPECT_EQ(info.label_names.at(5), "Liver");
}

TEST_F(VolumeAxes, AnSformsScaleOverrulesPixdim) {
  std::string header = nifti1_header(voxels);
  put(header, 254, std::int16_t{1});
  header.replace(280, 48, packed<float>(std::array{1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0}));
  const VolumeInfo info = open(header + data()).info();
  EXPECT_THAT(info.spacing, is_near(1, 3, 2));
  EXPECT_THAT(info.notes, mentions("pixdim"));
}

TEST_F(VolumeAxes, AnalyzeRunsFromThePatientsRightToLeft) {
  std::string header = nifti1_header(voxels).replace(344, 4, 4, '\0');
  put(header, 108, 0.0F);
  scratch.write("a.img", data());
  EXPECT_TRUE(open(header).info().directions == glm::dmat3(-1, 0, 0, 0, 1, 0, 0, 0, 1));
  header[252] = 4;  // Coronal, and flipped.
  EXPECT_TRUE(open(header).info().directions == glm::dmat3(-1, 0, 0, 0, 0, -1, 0, 1, 0));
}

TEST_F(VolumeAxes, TheNumbersAfterAMetaImagePatternAreOptional) {
  for (int i = 0; i < 7; ++i)
    scratch.write(fmt::format("a slice {:03}.raw", i), packed<std::uint16_t>(std::array{i, i}));
  const auto last_value = [&](const std::string& numbers) {
    return voxels_of(open(meta_header({1, 2, 3, {}}, "ElementDataFile = a slice %03d.raw" + numbers))).back();
  };
  EXPECT_EQ(last_value(""), 3);
  EXPECT_EQ(last_value(" 0"), 2);
  EXPECT_EQ(last_value(" 2 4"), 4);
  EXPECT_EQ(last_value(" 2 6"), 6);
  EXPECT_EQ(last_value(" 1 6 1"), 3);
  EXPECT_EQ(last_value(" 5 1 -2"), 1);
}

TEST_F(VolumeAxes, MrcReadsInEitherOrderPackedOrNot) {
  std::string extended = mrc_header(voxels);
  put(extended, 92, 5);
  for (const std::string& bytes : {mrc_header(voxels, std::endian::big) + data(std::endian::big),
                                   deflated(extended + "extra" + data())}) {
    const VolumeFile file = open(bytes);
    EXPECT_EQ(voxels_of(file), voxels.values);
    EXPECT_THAT(file.info().spacing, is_near(2, 3, 4));
    EXPECT_EQ(file.info().length_unit, "\u00C5");
  }
  EXPECT_EQ(
      summarize(VolumeFile(scratch.write("old.MRC", mrc_header(voxels).replace(208, 4, 4, '\0') + data())))
          .max,
      11);
}

TEST_F(VolumeAxes, AMapsAxesFollowItsCell) {
  std::string header = mrc_header(voxels);
  header.replace(16, 12, packed<std::int32_t>(std::array{1, 0, -2}));
  header.replace(64, 12, packed<std::int32_t>(std::array{3, 1, 2}));
  put(header, 60, 120.0F);
  const VolumeInfo info = open(header + data()).info();
  EXPECT_THAT(info.spacing, is_near(4, 2, 3));
  EXPECT_THAT(info.directions[0], is_near(0, 0, 1));
  EXPECT_THAT(info.directions[2], is_near(-0.5, std::sqrt(0.75), 0));
  EXPECT_THAT(info.origin, is_near(3, -6 * std::sqrt(0.75), 4));
  header.replace(196, 12, packed<float>(std::array{7, 8, 9}));
  EXPECT_THAT(open(header + data()).info().origin, is_near(7, 8, 9));
}

TEST_F(VolumeAxes, MrcHasStacksOfVolumesAndBytesOfEitherSign) {
  std::string stack = mrc_header(voxels);
  put(stack, 36, 1);
  put(stack, 88, 401);
  EXPECT_THAT(voxels_of(open(stack + data()), {.time = 2}), ElementsAre(8, 9, 10, 11));
  std::string bytes = mrc_header({1, 1, 1, {}}) + "\xC8";
  put(bytes, 12, 0);
  EXPECT_EQ(summarize(open(bytes)).max, -56);
  put(bytes, 80, 200.0F);
  EXPECT_EQ(summarize(open(bytes)).max, 200);
  bytes.replace(152, 8, std::string("IMOD\1\0\0\0", 8));
  EXPECT_EQ(summarize(open(bytes)).max, -56);
}

TEST_F(VolumeAxes, EachArrayOfALegacyVtkFileIsAPart) {
  const auto file = [&](bool is_binary) {
    return vtk + (is_binary ? "BINARY" : "ascii") + grid + "FIELD f 1\nremark 1 1 string\n" +
           (is_binary ? "\xC2hi" : "hi") + "\nCELL_DATA 2\nVECTORS flow%20rate unsigned_short\n" +
           (is_binary ? packed<std::uint16_t>(std::array{1, 2, 3, 4, 5, 6}, std::endian::big)
                      : "1 2 3 4 5 6") +
           "\nMETADATA\nINFORMATION 0\n\nPOINT_DATA 12\nSCALARS level unsigned_short\nLOOKUP_TABLE "
           "default\n" +
           (is_binary ? data(std::endian::big) : "0 1 2 3 4 5\r\n6 7 8 9 10 11");
  };
  for (const bool is_binary : {false, true}) {
    const VolumeFile level = open(file(is_binary));
    EXPECT_THAT(level.info().parts, ElementsAre("flow rate", "level"));
    EXPECT_EQ(voxels_of(level), voxels.values);
    EXPECT_THAT(level.info().directions[2], is_near(0, 0, -1));
    const VolumeFile flow = open(file(is_binary), "flow rate");
    EXPECT_THAT(voxels_of(flow, {.channel = 1}), ElementsAre(2, 5));
    EXPECT_THAT(flow.info().origin, is_near(2, 2.5, -1));
  }
}

TEST_F(VolumeAxes, CutAndAbsurdFilesAreRefused) {
  const std::string scalars = "POINT_DATA 12\nSCALARS level unsigned_short 1\n";
  for (const std::string& whole : {mrc_header(voxels) + data(), vtk + "BINARY" + grid + scalars + data(),
                                   vtk + "ASCII" + grid + scalars + "1 1 1 1 1 1 1 1 1 1 1 1"}) {
    EXPECT_GT(summarize(open(whole)).max, 0);
    for (std::size_t size = whole.size(); size > 0; size -= std::min(size, size / 64 + 1))
      EXPECT_TRUE(refuses(whole.substr(0, size - 1), "")) << size;
  }
  EXPECT_TRUE(refuses(mrc_header({99999, 99999, 99999, {}}), "cut short"));
  EXPECT_TRUE(refuses(mrc_header({-1, 1, 1, {}}).replace(3, 1, 1, '\0'), "limit"));
  EXPECT_TRUE(refuses(vtk + "ASCII" + grid + "POINT_DATA 13\nSCALARS a int\n1", "13 values"));
  EXPECT_TRUE(refuses(vtk + "ASCII\nDIMENSIONS 9999 9999 9999\nPOINT_DATA 999700029999\nSCALARS a int\n1",
                      "cut short"));
  EXPECT_TRUE(refuses(vtk + "ASCII\nDATASET POLYDATA\nPOINTS 1 float\n1 2 3\n", "ParaView"));
}

TEST_F(VolumeAxes, FormatsThatAreNotReadNameAConverter) {
  const std::array<std::array<std::string, 2>, 6> cases = {
      {{"ASTM-E57", "pdal"},
       {"1\n1\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n5 5 5 1\n1 2 3 0.5\n", "IN.ptx"},
       {"<?xml version='1.0'?>\n<VTKFile type='PolyData'>", "IN.vtp"},
       {"ncols 3\nnrows 1\n1 2 3\n", "gdal_translate"},
       {"OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "assimp"},
       {"ZISRAWFILE", "bfconvert"}}};
  for (const auto& entry : cases) EXPECT_TRUE(refuses(entry[0], entry[1]));
}

}  // namespace
}  // namespace tandem::test
