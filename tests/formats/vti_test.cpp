#include <lz4.h>
#include <lzma.h>

#include <numeric>
#include <support/errors.hpp>
#include <support/grid_files.hpp>
#include <support/reading.hpp>

#include <tandem/formats/open.hpp>

namespace tandem::test {
namespace {

std::string packed_by_lz4(const std::string& block) {
  std::string result(LZ4_compressBound(static_cast<int>(block.size())), '\0');
  result.resize(LZ4_compress_default(block.data(), result.data(), static_cast<int>(block.size()),
                                     static_cast<int>(result.size())));
  return result;
}

std::string packed_by_lzma(const std::string& block) {
  std::vector<std::uint8_t> result(lzma_stream_buffer_bound(block.size()));
  std::size_t size = 0;
  EXPECT_EQ(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr,
                                    reinterpret_cast<const std::uint8_t*>(block.data()), block.size(),
                                    result.data(), &size, result.size()),
            LZMA_OK);
  return {result.data(), result.data() + size};
}

class VtiFiles : public testing::Test {
 protected:
  VtiFiles() { std::iota(voxels.values.begin(), voxels.values.end(), 300); }

  std::shared_ptr<const VolumeSource> open(std::string_view contents, const std::string& part = "") const {
    return formats::open_volume(scratch.write("a.dat", contents), {.part = part});
  }
  testing::AssertionResult refuses(std::string_view contents, const std::string& cause) const {
    return fails_with(ErrorCode::file_format, {"a.dat", cause}, [&] { summarize(*open(contents)); });
  }
  static std::string piece(std::string_view extent, std::string_view points, std::string_view cells) {
    return fmt::format(
        "<Piece Extent='{}'><PointData><DataArray type='UInt16' Name='a>b' "
        "format='ascii'>{}</DataArray></PointData>"
        "<CellData><DataArray type='UInt16' Name='flow' NumberOfComponents='2' "
        "format='ascii'>{}</DataArray></CellData></Piece>",
        extent, points, cells);
  }
  static std::string image(const std::string& contents, std::string_view type = "ImageData") {
    return fmt::format(
        "<VTKFile type='{0}'><{0} WholeExtent='1 4 0 0 0 0' Origin='5 0 0' Spacing='2 1 1' "
        "Direction='0 -1 0 1 0 0 0 0 1'>{1}</{0}></VTKFile>",
        type, contents);
  }

  Scratch scratch;
  Voxels voxels{5, 4, 3, std::vector<int>(60)};
  const std::vector<VtiOptions> forms = {
      {},
      {.is_appended = true, .has_wide_header = true},
      {.is_appended = true, .is_raw = true, .order = std::endian::big},
      {.compressor = "ZLib"},
      {.is_appended = true, .order = std::endian::big, .compressor = "ZLib", .block_size = 40},
      {.is_appended = true,
       .is_raw = true,
       .has_wide_header = true,
       .compressor = "LZ4",
       .pack = packed_by_lz4},
      {.compressor = "LZMA", .pack = packed_by_lzma, .block_size = 32768}};
};

TEST_F(VtiFiles, EveryEncodingAndCompressorReadsAndNoticesACut) {
  for (const VtiOptions& form : forms) {
    const std::string whole = vti_file(voxels, form);
    SCOPED_TRACE(whole.substr(0, 300));
    EXPECT_EQ(voxels_of(*open(whole)), voxels.values);
    EXPECT_THAT(open(whole)->info().spacing, is_near(2, 3, 4));
    for (std::size_t size = 1; size + 12 < whole.size(); size += 23)
      EXPECT_TRUE(refuses(whole.substr(0, size), "")) << size;
  }
}

TEST_F(VtiFiles, ArraysLongerThanAReadKeepTheirOrder) {
  Voxels large{100, 100, 10, std::vector<int>(100'000)};
  for (int i = 0; i < 100'000; ++i) large.values[i] = i * 7 % 65521;
  for (const char* compressor : {"", "ZLib"})
    EXPECT_TRUE(voxels_of(*open(vti_file(large, {.compressor = compressor, .block_size = 4096}))) ==
                large.values)
        << compressor;
}

TEST_F(VtiFiles, PiecesJoinInOneFileOrSeveral) {
  const std::string left = piece("1 2 0 0 0 0", "1 2", "7 70");
  const std::string right = piece("2 4 0 0 0 0", "2 3 4", "8 80 9 90");
  scratch.write("pieces/0.vti", image(left));
  scratch.write("pieces/1.vti", image(right));
  const std::string list =
      "<PPointData><PDataArray type='UInt16' Name='a>b'/></PPointData><PCellData><PDataArray type='UInt16' "
      "Name='flow' NumberOfComponents='2'/></PCellData><Piece Source='pieces/0.vti'/><Piece "
      "Source='pieces/1.vti'/>";
  for (const std::string& file : {image(left + right), image(list, "PImageData")}) {
    EXPECT_THAT(open(file)->info().parts, testing::ElementsAre("a>b", "flow"));
    EXPECT_THAT(voxels_of(*open(file)), testing::ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(open(file)->info().origin, is_near(5, 2, 0));
    EXPECT_THAT(voxels_of(*open(file, "flow"), {.channel = 1}), testing::ElementsAre(70, 80, 90));
  }
  EXPECT_TRUE(refuses(image(left), "do not fill"));
  EXPECT_TRUE(refuses(image(left + left), "gap"));
}

TEST_F(VtiFiles, DamageAndAbsurdSizesAreRefused) {
  EXPECT_TRUE(refuses(image(piece("1 4 0 0 0 0", "1 2 3 4 5", "")), "more values"));
  for (const VtiOptions& form : forms)
    EXPECT_TRUE(refuses(vti_file({99999, 99999, 99999, voxels.values}, form), "its grid needs"));
  std::string bytes = vti_file(voxels, {.compressor = "ZLib"});
  const std::size_t inside = bytes.rfind("</DataArray>") - 30;
  EXPECT_TRUE(refuses(bytes.replace(inside, 4, "AAAA"), "cannot be unpacked"));
  EXPECT_TRUE(refuses(bytes.replace(inside, 4, "????"), "Base64"));
  EXPECT_TRUE(refuses(vti_file(voxels, {.compressor = "Other"}), "vtkOtherDataCompressor"));
}

}  // namespace
}  // namespace tandem::test
