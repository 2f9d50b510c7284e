#include <cmath>
#include <glm/matrix.hpp>
#include <numeric>
#include <support/errors.hpp>
#include <support/volume_files.hpp>

#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

namespace tandem::test {
namespace {

class VolumeFiles : public testing::Test {
 protected:
  VolumeFiles() { std::iota(voxels.values.begin(), voxels.values.end(), 300); }

  VolumeFile open(std::string_view contents, const VolumeFileOptions& options = {}) {
    return VolumeFile(scratch.write("Scan.DAT", contents), options);
  }
  VolumeInfo nrrd_info(std::string_view fields) {
    return open(nrrd_header(voxels,
                            fmt::format("type: uint16\nencoding: raw\nendian: little\n{}\n\n", fields)) +
                data())
        .info();
  }
  std::string data() const { return packed<std::uint16_t>(voxels.values); }
  testing::AssertionResult refuses(std::string_view contents, const std::string& cause) {
    return fails_with(ErrorCode::file_format, {"Scan.DAT", cause}, [&] { summarize(open(contents)); });
  }

  Scratch scratch;
  Voxels voxels{19, 4, 3, std::vector<int>(228)};
};

TEST_F(VolumeFiles, EveryFormatGivesEachVoxelItsPlace) {
  for (const std::filesystem::path& path : write_in_every_format(scratch, voxels)) {
    SCOPED_TRACE(path.filename());
    const VolumeFile file(path);
    EXPECT_EQ(
        to_json(file.info(), summarize(file)),
        R"({"size":[19,4,3],"type":"uint16","spacing":[1.0,1.0,1.0],"min":300.0,"max":527.0,"mean":413.5})");
    EXPECT_EQ(glm::determinant(file.info().directions), 1);
    std::vector<std::uint16_t> texels(voxels.values.size());
    VolumePyramid(file).read(0, {{}, file.info().size}, std::as_writable_bytes(std::span(texels)));
    EXPECT_TRUE(std::ranges::equal(texels, voxels.values));
  }
}

TEST_F(VolumeFiles, EveryTypeReadsInBothByteOrders) {
  const auto check = [&]<class T>(std::string_view name, T low, T high) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      const VolumeFile file =
          open(packed<T>(std::array{high, low}, order),
               {.raw = fmt::format("2x1x1_{}_{}", name, order == std::endian::big ? "be" : "le")});
      EXPECT_EQ(to_string(file.info().type), name);
      EXPECT_EQ(summarize(file).min, low) << name;
      const VolumePyramid pyramid(file);
      EXPECT_EQ(pyramid.value_at({0, 0, 0}), high) << name;
      EXPECT_EQ(pyramid.values_in({{}, {2, 1, 1}}).min, static_cast<double>(low)) << name;
      EXPECT_EQ(pyramid.values_in({{}, {2, 1, 1}}).max, static_cast<double>(high)) << name;
    }
  };
  check("int8", std::int8_t{-128}, std::int8_t{127});
  check("uint8", std::uint8_t{1}, std::uint8_t{255});
  check("int16", std::int16_t{-32768}, std::int16_t{258});
  check("uint16", std::uint16_t{1}, std::uint16_t{65535});
  check("int32", -70000, 2000000001);
  check("uint32", 1U, 4000000001U);
  check("int64", std::int64_t{-5000000000}, std::int64_t{7});
  check("uint64", std::uint64_t{1}, std::uint64_t{1} << 63);
  check("float32", -1.5F, 1e30F);
  check("float64", -0.1, 1e20);
  const VolumeSummary halves =
      summarize(open(packed<std::uint16_t>(std::array{0xC100, 0x0001, 0x7C00}), {.raw = "3x1x1_float16"}));
  EXPECT_EQ(halves.min, -2.5);
  EXPECT_EQ(halves.max, 0x1p-24);
}

TEST_F(VolumeFiles, OnlyFiniteValuesCountInASummary) {
  const VolumeFile file = open(packed<float>(std::array{NAN, 2.0F, INFINITY, 4.0F}), {.raw = "4x1x1_float"});
  EXPECT_THAT(to_json(file.info(), summarize(file)), testing::EndsWith(R"("min":2.0,"max":4.0,"mean":3.0})"));
  EXPECT_EQ(VolumePyramid(file).values_in({{}, {4, 1, 1}}).max, INFINITY)
      << "it is not missing, so it is drawn";
  const VolumeFile none = open(bytes_of(NAN), {.raw = "1x1x1_float"});
  EXPECT_THAT(to_json(none.info(), summarize(none)), testing::EndsWith(R"("mean":null})"));
}

TEST_F(VolumeFiles, NrrdGeometryComesFromSpacingsOrDirections) {
  EXPECT_TRUE(nrrd_info("spacings: 0.5 NaN 2").spacing == glm::dvec3(0.5, 1, 2));
  const VolumeInfo info = nrrd_info(
      "space: left-posterior-superior\nspace directions: (0, -3, 4) (2,0,0) (0,4,3)\nspace origin: (1,2,3)");
  EXPECT_TRUE(info.spacing == glm::dvec3(5, 2, 5));
  EXPECT_NEAR(info.directions[0].y, 0.6, 1e-12);
  EXPECT_EQ(info.directions[1].x, -1);
  EXPECT_TRUE(info.origin == glm::dvec3(-1, -2, 3));
}

TEST_F(VolumeFiles, TheFirstChannelAndTimeStepAreReadByDefault) {
  const VolumeFile file = open(
      "NRRD0004\ntype: uchar\ndimension: 5\nsizes: 2 2 1 1 2\nkinds: vector space space space time\n"
      "encoding: text\n\n1 50 3 50 99 99 99 99");
  EXPECT_EQ(summarize(file).mean, 2);
  EXPECT_EQ(file.info().channels, 2);
  EXPECT_EQ(file.info().time_steps, 2);
}

TEST_F(VolumeFiles, NiftiScalesOnlyByARealSlope) {
  for (const auto& [slope, min] : {std::pair{0.0F, 300}, {NAN, 300}, {2.0F, 590}, {-1.0F, -537}}) {
    std::string header = nifti1_header(voxels);
    header.replace(112, 8, packed<float>(std::array{slope, -10.0F}));
    EXPECT_EQ(summarize(open(header + data())).min, min) << slope;
  }
}

TEST_F(VolumeFiles, NiftiPlacesItselfByEitherOfItsTransforms) {
  std::string header = nifti1_header(voxels);
  put(header, 76, -1.0F);
  put(header, 252, std::int16_t{1});
  put(header, 264, std::sqrt(0.5F));  // A quarter turn about z.
  const glm::dmat3 turned = open(header + data()).info().directions;
  EXPECT_NEAR(turned[0].y, 1, 1e-6);
  EXPECT_NEAR(turned[2].z, -1, 1e-6);
  put(header, 254, std::int16_t{1});
  header.replace(280, 48, packed<float>(std::array{-2, 0, 0, 7, 0, 0, 2, 8, 0, 2, 0, 9}));
  const VolumeInfo info = open(header + data()).info();
  EXPECT_TRUE(info.directions == glm::dmat3(-1, 0, 0, 0, 0, 1, 0, 1, 0));
  EXPECT_TRUE(info.origin == glm::dvec3(7, 8, 9));
}

TEST_F(VolumeFiles, ATiffDescriptionReadsHoweverItsXmlOrJsonIsLaidOut) {
  const auto info = [&](const std::string& description) {
    return VolumeFile(write_tiff(scratch / "a.tif", voxels, {0, 0, 1, 1, 2, 2}, {.description = description}))
        .info();
  };
  const VolumeInfo ome = info(
      "<?xml version='1.0'?><!-- <Pixels SizeZ=\"9\"/> --><ome:OME><ome:Image><ome:Pixels\nSizeZ = "
      "'3'\tSizeC='2' "
      "DimensionOrder='XYCZT' PhysicalSizeZ='2.5'/></ome:Image></ome:OME>");
  EXPECT_EQ(ome.size.z, 3);
  EXPECT_EQ(ome.spacing.z, 2.5);
  EXPECT_EQ(info(R"({"gain":NaN,"axes":"ZCYX","shape":[3,2,4,19]})").size.z, 3);
  EXPECT_EQ(info(R"({"shape": "round", "axes": 3})").size.z, 6);
}

TEST_F(VolumeFiles, SpacingComesFromImageJOrFromTheUser) {
  const auto path = write_tiff(scratch / "a.tif", voxels, {0, 1, 2},
                               {.description = "ImageJ=1.53\nimages=3\nslices=3\nspacing=1.5\n"});
  EXPECT_TRUE(VolumeFile(path).info().spacing == glm::dvec3(0.25, 0.5, 1.5));
  EXPECT_TRUE(VolumeFile(path, {.spacing = parse_spacing("1x2x0.5")}).info().spacing ==
              glm::dvec3(1, 2, 0.5));
  for (const char* text : {"1,2", "1,2,0", "1,-2,3", "1,nan,3", "1,2,1e99"}) {
    EXPECT_TRUE(fails_with(ErrorCode::usage, {text}, [&] { parse_spacing(text); }));
  }
}

TEST_F(VolumeFiles, SlicesMayFollowThePixelsOfOnePage) {
  for (const char* description :
       {"ImageJ=1.53\nimages=3\nslices=3\n", R"({"shape": [3, 4, 19], "truncated": true})"}) {
    // A page as tall as all three slices, whose height is then cut to that of one.
    std::string bytes = read_file(
        write_tiff(scratch / "run.tif", {19, 12, 1, voxels.values}, {0}, {.description = description}));
    const auto height_entry = [](int height) {
      return packed<std::uint16_t>(std::array{257, 3, 1, 0, height});
    };
    bytes.replace(bytes.find(height_entry(12)), 10, height_entry(4));
    const VolumeFile file = open(bytes);
    EXPECT_EQ(file.info().size.z, 3);
    EXPECT_EQ(summarize(file).mean, 413.5);
  }
}

TEST_F(VolumeFiles, ACompressedPairOpensByEitherName) {
  std::string header = nifti1_header(voxels).replace(344, 3, "ni1");
  put(header, 108, 0.0F);
  for (const auto& path :
       {scratch.write("a.hdr.gz", deflated(header)), scratch.write("a.img.gz", deflated(data()))}) {
    EXPECT_EQ(summarize(VolumeFile(path)).mean, 413.5);
  }
}

TEST_F(VolumeFiles, ACutIsNoticedInEveryFormat) {
  for (const std::filesystem::path& path : write_in_every_format(scratch, voxels)) {
    if (std::filesystem::is_directory(path) || std::filesystem::file_size(path) < 350) continue;
    if (path.extension() == ".img" || path.extension() == ".GZ") continue;  // Of two frames, one is read.
    const std::string whole = read_file(path);
    for (const std::size_t size :
         {std::size_t{0}, std::size_t{9}, std::size_t{60}, whole.size() / 2, whole.size() - 30}) {
      write_file(path, whole.substr(0, size));
      EXPECT_TRUE(fails_with(ErrorCode::file_format, {path.filename().string()},
                             [&] { summarize(VolumeFile(path)); }))
          << path << size;
    }
  }
}

TEST_F(VolumeFiles, ContradictionsAreRefusedWithTheirCause) {
  const std::string start = "NRRD0004\ntype: uchar\ndimension: 3\n";
  EXPECT_TRUE(refuses(start + "sizes: 2 2\nencoding: raw\n\n1234", "dimension of 3"));
  EXPECT_TRUE(refuses(start + "sizes: 2 0 2\nencoding: raw\n\n1234", "y axis has 0"));
  EXPECT_TRUE(refuses(start + "type: float\nsizes: 1 1 1\nencoding: raw\n\n1234", "given again"));
  EXPECT_TRUE(
      refuses(start + "sizes: 9999 9999 9999\nencoding: gzip\n\n" + deflated("1234"), "even compressed"));
  EXPECT_TRUE(refuses(start + "sizes: 1 1 2\nencoding: text\n\n1 256", "'256'"));
  EXPECT_TRUE(refuses(start + "sizes: 1 1 2\nencoding: text\n\n1 2 3", "more values"));
  EXPECT_TRUE(refuses(start + "sizes: 1 1 2\nencoding: raw\ndata file: %s%n 1 2 1\n", "series"));
  std::string flipped = deflated("1234");
  flipped[flipped.size() - 6] ^= 1;
  EXPECT_TRUE(refuses(start + "sizes: 2 2 1\nencoding: gzip\n\n" + flipped, "data check"));
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"Scan.DAT", "gone.raw"},
                         [&] { open(meta_header(voxels, "ElementDataFile = gone.raw")); }));
}

TEST_F(VolumeFiles, OpeningASeriesStopsAtTheFileThatItHasReached) {
  for (int slice = 0; slice < 50; ++slice) scratch.write("slice" + std::to_string(slice) + ".raw", "1");
  const std::string header =
      "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 50\nencoding: raw\ndata file: slice%d.raw 0 49 1\n";
  int questions = 0;
  {
    const StopScope stopped([&] { return ++questions > 10; });
    EXPECT_TRUE(fails_with(ErrorCode::closed, {"stopped"}, [&] { summarize(open(header)); }));
  }
  EXPECT_EQ(summarize(open(header)).max, '1');
  EXPECT_EQ(questions, 11);
}

TEST_F(VolumeFiles, ASummaryCanBeStopped) {
  const VolumeFile file = open(data(), {.raw = "19x4x3_uint16"});
  const StopScope stopped([] { return true; });
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"stopped"}, [&] { summarize(file); }));
}

TEST_F(VolumeFiles, CompressedRawMayNotHoldMoreThanItsDescription) {
  const auto largest = [&](std::string_view name) {
    return summarize(VolumeFile(scratch.write(name, deflated(data())))).max;
  };
  EXPECT_EQ(largest("v_19x4x3_uint16.raw.gz"), 527);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"uint8.raw.gz", "--raw"},
                         [&] { largest("v_19x4x3_uint8.raw.gz"); }));
}

TEST_F(VolumeFiles, RawNeedsADescriptionThatFits) {
  EXPECT_TRUE(refuses(data(), "--raw"));
  EXPECT_TRUE(
      fails_with(ErrorCode::file_format, {"_skip228"}, [&] { open(data(), {.raw = "19x4x3_uint8"}); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::usage, {"19x4x3_unit16"}, [&] { open(data(), {.raw = "19x4x3_unit16"}); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"19x0x3"}, [&] { open(data(), {.raw = "19x0x3_uint16"}); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"not a folder"},
                         [&] { VolumeFile(scratch.path(), {.raw = "19x4x3_uint16"}); }));
  EXPECT_EQ(summarize(open("NRRD0" + data(), {.raw = "19x4x3_uint16_skip5"})).min, 300);
}

TEST_F(VolumeFiles, OtherFilesAreNamedForWhatTheyAre) {
  EXPECT_TRUE(refuses(las_file({{}}), "tandem-points"));
  scratch.write("series/IM0001", std::string(128, '\0') + "DICM");
  EXPECT_TRUE(
      fails_with(ErrorCode::file_format, {"DICOM", "dcm2niix"}, [&] { VolumeFile(scratch / "series"); }));
  write_tiff(scratch / "mixed/1.tif", voxels, {0});
  write_tiff(scratch / "mixed/2.tif", {4, 19, 3, voxels.values}, {0});
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"2.tif", "4x19"}, [&] { VolumeFile(scratch / "mixed"); }));
}

}  // namespace
}  // namespace tandem::test
