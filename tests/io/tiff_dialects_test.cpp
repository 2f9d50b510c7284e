// The TIFF files of microscopes that keep their axes in private tags, or in the names of their files.

#include <support/errors.hpp>
#include <support/microscope_tiffs.hpp>
#include <support/reading.hpp>
#include <support/volume_files.hpp>

#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

using testing::ElementsAre;

class TiffDialects : public testing::Test {
 protected:
  std::filesystem::path write(const std::string& name, const std::string& records, const std::string& pixels,
                              std::size_t pages, const TiffEntries& entries = {}) const {
    return scratch.write(name, tiff_with_records(records, pixels, pages, entries));
  }
  std::filesystem::path write_tagged(int tag, const std::string& record, const std::string& pixels) const {
    return scratch.write("a.tif", tagged_tiff(tag, record, pixels));
  }
  static testing::AssertionResult is_refused(const std::filesystem::path& path, const std::string& advice) {
    return fails_with(ErrorCode::file_format, {advice}, [&] { const VolumeFile file(path); });
  }

  Scratch scratch;
};

TEST_F(TiffDialects, LsmHasTimeStepsAndVoxelSizesButNoThumbnails) {
  for (const std::string pixels : {"\1\2\3\4\5\6", "\1t\2t\3t\4t\5t\6t"}) {
    const VolumeFile file(scratch.write("a.tif", lsm_file(pixels)));
    EXPECT_THAT(voxels_of(file, {.time = 1}), ElementsAre(4, 5, 6));
    EXPECT_THAT(file.info().spacing, is_near(0.25, 0.5, 2));
    EXPECT_EQ(file.info().length_unit, "\u00B5m");
  }
  EXPECT_TRUE(is_refused(scratch.write("a.tif", lsm_file("123456123456", 2)), "bfconvert"));
}

TEST_F(TiffDialects, FluoViewNamesItsAxes) {
  const VolumeFile file(scratch.write("a.tif", fluoview_file("Ch")));
  EXPECT_THAT(voxels_of(file, {.channel = 1}), ElementsAre(3, 4));
  EXPECT_THAT(file.info().spacing, is_near(0.5, 0.5, 3));
  EXPECT_EQ(file.info().length_unit, "\u00B5m");
  EXPECT_TRUE(is_refused(scratch.write("a.tif", fluoview_file("XY")), "bfconvert"));
}

TEST_F(TiffDialects, AllThePlanesOfAnStkFollowItsOnlyPage) {
  const auto stack = [&](int z_step) { return scratch.write("stacks/a.tif", stk_file(z_step)); };
  std::filesystem::create_directory(scratch / "stacks");
  const VolumeFile file(stack(3));
  EXPECT_THAT(voxels_of(file), ElementsAre(1, 2, 3));
  EXPECT_THAT(file.info().spacing, is_near(0.25, 0.25, 1.5));
  EXPECT_EQ(file.info().length_unit, "um");
  EXPECT_THAT(voxels_of(VolumeFile(stack(0)), {.time = 2}), ElementsAre(3));
  EXPECT_TRUE(is_refused(scratch / "stacks", "Name one"));
}

TEST_F(TiffDialects, ACutOfEvenOneByteIsRefused) {
  for (const std::string& whole :
       {lsm_file("123456"), fluoview_file("Ch"), stk_file(3), tiff_with_records("", "12", 2)}) {
    for (const std::size_t lost : {1, 3, 4, 5, 20})
      EXPECT_TRUE(is_refused(scratch.write("a.tif", whole.substr(0, whole.size() - lost)), "cut short"))
          << lost;
  }
  // The first page is a thumbnail, and its one strip ends past the file.
  std::string bytes =
      tiff_with_records("", "12", 2, {{TIFFTAG_SUBFILETYPE, {TIFF_LONG, 1, FILETYPE_REDUCEDIMAGE}}});
  EXPECT_THAT(voxels_of(VolumeFile(scratch.write("a.tif", bytes))), ElementsAre('2'));
  const std::string strips = packed<std::uint16_t>(std::array<int, 4>{TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, 0});
  put(bytes, bytes.find(strips) + strips.size(), static_cast<std::uint32_t>(bytes.size() - 1));
  EXPECT_TRUE(is_refused(scratch.write("a.tif", bytes), "thumbnail"));
}

TEST_F(TiffDialects, PagesInTheOrderOfAcquisitionAreNotStacked) {
  EXPECT_TRUE(
      is_refused(write_tagged(TIFFTAG_SOFTWARE, "SI.hChannels.channelSave = [1;2]", "1234"), "ScanImage"));
  EXPECT_TRUE(is_refused(write_tagged(51123, R"({"ChannelIndex": 0})", "1234"), "Micro-Manager"));
  EXPECT_THAT(VolumeFile(write_tagged(TIFFTAG_SOFTWARE, "MetaSeries", "1234")).info().notes,
              mentions("time steps"));
  const VolumeFile ordered(
      write_tagged(TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1\nchannels=2\nslices=2\norder=zct\n", "\1\2\3\4"));
  EXPECT_THAT(voxels_of(ordered, {.channel = 1}), ElementsAre(3, 4));
}

TEST_F(TiffDialects, NoSlicesAreLostOrMistakenWithoutAWord) {
  std::filesystem::create_directory(scratch / "runs");
  const std::string run = "ImageJ=1\nimages=200\n";
  write("runs/a.tif", run, std::string(200, 'x'), 1,
        {{TIFFTAG_IMAGEDESCRIPTION, {TIFF_ASCII, run.size(), 8}}});
  EXPECT_TRUE(is_refused(scratch / "runs", "Name one"));
  const auto array = [&](std::string_view axes) {
    return write_tagged(TIFFTAG_IMAGEDESCRIPTION,
                        fmt::format(R"({{"shape": [2, 1, 1], "axes": "{}"}})", axes), "12");
  };
  EXPECT_TRUE(is_refused(array("YXC"), "planarconfig"));
  EXPECT_THAT(VolumeFile(array("YXZ")).info().notes, mentions("'YXZ'"));
}

TEST_F(TiffDialects, FileNamesOfMicroManagerAndDyesWithDigitsAreNotAllSlices) {
  std::filesystem::create_directory(scratch / "run");
  for (int i = 0; i < 8; ++i) {
    write(fmt::format("run/img_{:09}_{}_{:03}.tif", i / 4, i / 2 % 2 == 0 ? "Cy5" : "DAPI", i % 2), "",
          std::string(1, static_cast<char>(i)), 1);
  }
  const VolumeFile file(scratch / "run");
  EXPECT_THAT(file.info().channel_names, ElementsAre("Cy5", "DAPI"));
  EXPECT_THAT(voxels_of(file, {.channel = 0, .time = 1}), ElementsAre(4, 5));
  write("run/overview.tif", "", "x", 1);
  EXPECT_THAT(VolumeFile(scratch / "run").info().notes, mentions("no single pattern"));
}

}  // namespace
}  // namespace tandem::test
