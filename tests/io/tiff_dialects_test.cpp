// The TIFF files of microscopes that keep their axes in private tags, or in the names of their files.

#include <map>
#include <support/errors.hpp>
#include <support/reading.hpp>
#include <support/volume_files.hpp>

#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

using testing::ElementsAre;

class TiffDialects : public testing::Test {
 protected:
  struct Entry {
    int type;
    std::size_t count;
    std::size_t value;
  };
  using Entries = std::map<int, Entry>;

  // Writes `records` at offset 8, then `pixels`, and then pages of one pixel. The first has `entries` too.
  std::filesystem::path write(const std::string& name, const std::string& records, const std::string& pixels,
                              std::size_t pages, Entries entries = {}) const {
    std::string bytes = std::string("II*\0....", 8) + records;
    for (const char pixel : pixels) bytes += bytes_of(static_cast<std::uint16_t>(pixel));
    put(bytes, 4, static_cast<std::uint32_t>(bytes.size()));
    for (std::size_t page = 0; page < pages; ++page, entries.clear()) {
      for (const int tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_PHOTOMETRIC})
        entries[tag] = {TIFF_LONG, 1, 1};
      entries[TIFFTAG_BITSPERSAMPLE] = {TIFF_SHORT, 1, 16};
      entries[TIFFTAG_STRIPBYTECOUNTS] = {TIFF_LONG, 1, 2};
      entries[TIFFTAG_STRIPOFFSETS] = {TIFF_LONG, 1, 8 + records.size() + 2 * page};
      bytes += bytes_of(static_cast<std::uint16_t>(entries.size()));
      for (const auto& [tag, entry] : entries) {
        bytes += packed<std::uint16_t>(std::array<int, 2>{tag, entry.type});
        bytes += packed<std::uint32_t>(std::array{entry.count, entry.value});
      }
      bytes += bytes_of(static_cast<std::uint32_t>(page + 1 < pages ? bytes.size() + 4 : 0));
    }
    return scratch.write(name, bytes);
  }
  // The first page has one tag whose value is all of `record`.
  std::filesystem::path write_tagged(int tag, const std::string& record, const std::string& pixels) const {
    const int type = tag == TIFFTAG_SOFTWARE || tag == TIFFTAG_IMAGEDESCRIPTION ? TIFF_ASCII : TIFF_BYTE;
    return write("a.tif", record + '\0', pixels, pixels.size(), {{tag, {type, record.size() + 1, 8}}});
  }
  static testing::AssertionResult is_refused(const std::filesystem::path& path, const std::string& advice) {
    return fails_with(ErrorCode::file_format, {advice}, [&] { const VolumeFile file(path); });
  }

  Scratch scratch;
};

TEST_F(TiffDialects, LsmHasTimeStepsAndVoxelSizesButNoThumbnails) {
  std::string record = packed<std::int32_t>(std::array{0x0400494C, 500, 1, 1, 3, 1, 2, 1, 1, 1}) +
                       packed<double>(std::array{0.25e-6, 0.5e-6, 2e-6});
  record.resize(500);
  for (const std::string pixels : {"\1\2\3\4\5\6", "\1t\2t\3t\4t\5t\6t"}) {
    const VolumeFile file(write_tagged(34412, record, pixels));
    EXPECT_THAT(voxels_of(file, {.time = 1}), ElementsAre(4, 5, 6));
    EXPECT_THAT(file.info().spacing, is_near(0.25, 0.5, 2));
    EXPECT_EQ(file.info().length_unit, "\u00B5m");
  }
  put(record, 264, std::int32_t{2});
  EXPECT_TRUE(is_refused(write_tagged(34412, record, "123456123456"), "bfconvert"));
}

TEST_F(TiffDialects, FluoViewNamesItsAxes) {
  const auto header = [](std::string_view last) {
    std::string record(1500, '\0');
    std::size_t at = 284;
    for (const std::string_view name : std::array<std::string_view, 4>{"X", "Y", "Z", last}) {
      record.replace(at, name.size(), name).replace(at + 36, 2, "\xB5m");
      put(record, at + 16, std::int32_t{at < 400 ? 1 : 2});
      put(record, at + 28, name == "Z" ? -3.0 : 0.5);
      at += 100;
    }
    return record;
  };
  const VolumeFile file(write_tagged(34361, header("Ch"), "\1\2\3\4"));
  EXPECT_THAT(voxels_of(file, {.channel = 1}), ElementsAre(3, 4));
  EXPECT_THAT(file.info().spacing, is_near(0.5, 0.5, 3));
  EXPECT_EQ(file.info().length_unit, "\u00B5m");
  EXPECT_TRUE(is_refused(write_tagged(34361, header("XY"), "1234"), "bfconvert"));
}

TEST_F(TiffDialects, AllThePlanesOfAnStkFollowItsOnlyPage) {
  const auto stack = [&](int z_step) {
    // Four settings, the values at their offsets, and then the planes.
    std::string records = packed<std::int32_t>(std::array{3, 1, 4, 40, 5, 40, 6, 48, 1, 4, 2}) + "um..";
    for (int plane = 0; plane < 3; ++plane)
      records += packed<std::int32_t>(std::array{z_step, 2, 0, 0, 0, 0});
    return write("stacks/a.tif", records, "\1\2\3", 1,
                 {{33628, {TIFF_LONG, 4, 8}}, {33629, {TIFF_RATIONAL, 3, 56}}});
  };
  std::filesystem::create_directory(scratch / "stacks");
  const VolumeFile file(stack(3));
  EXPECT_THAT(voxels_of(file), ElementsAre(1, 2, 3));
  EXPECT_THAT(file.info().spacing, is_near(0.25, 0.25, 1.5));
  EXPECT_EQ(file.info().length_unit, "um");
  EXPECT_THAT(voxels_of(VolumeFile(stack(0)), {.time = 2}), ElementsAre(3));
  EXPECT_TRUE(is_refused(scratch / "stacks", "Name one"));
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
