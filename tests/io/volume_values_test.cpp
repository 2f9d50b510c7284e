// Which voxels are missing, and that the others keep their values.

#include <cfloat>
#include <cmath>
#include <support/errors.hpp>
#include <support/volume_files.hpp>

#include <tandem/io/detail/volume_pyramid.hpp>

namespace tandem::test {
namespace {

class VolumeValues : public testing::Test {
 protected:
  template <class T>
  VolumeFile row_of(const std::string& type, const std::vector<T>& numbers,
                    const std::vector<double>& missing = {}) const {
    return VolumeFile(scratch.write(fmt::format("v_{}x1x1_{}.raw", numbers.size(), type), packed<T>(numbers)),
                      {.missing = missing});
  }
  static std::vector<float> floats_of(const VolumePyramid& pyramid, int level,
                                      const TexelCoding& coding = {ScalarType::float32}) {
    std::vector<float> texels(voxel_count(pyramid.size(level)));
    pyramid.read(level, {{}, pyramid.size(level)}, coding, std::as_writable_bytes(std::span(texels)));
    return texels;
  }
  // For the voxels (missing, 6, missing, missing, 2, 4).
  static void expect_three_missing(const VolumeFile& file) {
    using testing::IsNan;
    EXPECT_THAT(to_json(file.info(), summarize(file)),
                testing::EndsWith(R"("min":2.0,"max":6.0,"mean":4.0})"));
    const VolumePyramid pyramid(file);
    EXPECT_THAT(floats_of(pyramid, 0), testing::ElementsAre(IsNan(), 6, IsNan(), IsNan(), 2, 4));
    EXPECT_THAT(floats_of(pyramid, 1), testing::ElementsAre(6, IsNan(), 3));
    EXPECT_THAT(pyramid.value_at({2, 0, 0}), IsNan());
    EXPECT_EQ(pyramid.values_in({{}, {6, 1, 1}}).min, 2);
    EXPECT_EQ(pyramid.values_in({{}, {6, 1, 1}}).max, 6);
    EXPECT_EQ(pyramid.preview()->histogram.count_between(-1e300, 1e300), 3);
  }

  Scratch scratch;
};

TEST_F(VolumeValues, NoValueIsMissingUnlessItIsDeclared) {
  for (const float mark : {65535.0F, 32767.0F, -9999.0F, 999.0F, 1e20F}) {
    const VolumePyramid pyramid(row_of<float>("float32", {1, 2, 3, mark}));
    EXPECT_EQ(floats_of(pyramid, 0).back(), mark);
    EXPECT_EQ(pyramid.preview()->histogram.count_between(-1e300, 1e300), 4) << mark;
  }
}

TEST_F(VolumeValues, TheUserDeclaresMissingValuesOfAnyType) {
  expect_three_missing(row_of<std::uint8_t>("uint8", {255, 6, 0, 255, 2, 4}, {0, 255}));
  expect_three_missing(row_of<std::int16_t>("int16", {-9999, 6, -9999, -9999, 2, 4}, {-9999}));
  expect_three_missing(
      row_of<std::int32_t>("int32", {INT32_MIN, 6, INT32_MIN, INT32_MIN, 2, 4}, {INT32_MIN}));
  // In half precision, -9999 is stored as -10000.
  expect_three_missing(
      row_of<std::uint16_t>("float16", {0xF0E2, 0x4600, 0xF0E2, 0x7E00, 0x4000, 0x4400}, {-9999}));
  expect_three_missing(
      row_of<float>("float32", {-FLT_MAX, 6, 0.1F, NAN, 2, 4}, parse_missing("-3.40282e38,0.1")));
  expect_three_missing(row_of<double>("float64", {1e300, 6, NAN, 1e300, 2, 4}, {1e300}));
}

TEST_F(VolumeValues, ADeclaredValueIsOneAfterSlopeAndIntercept) {
  const Voxels voxels{6, 1, 1, {0, 8, 0, 0, 6, 7}};
  std::string header = nifti1_header(voxels);
  header.replace(112, 8, packed<float>(std::array{2, -10}));
  const std::filesystem::path path = scratch.write("a.nii", header + packed<std::uint16_t>(voxels.values));
  expect_three_missing(VolumeFile(path, {.missing = {-10}}));
  for (const double impossible : {-9.0, -12.0}) {
    EXPECT_TRUE(fails_with(ErrorCode::usage, {"a.nii", "uint16"},
                           [&] { VolumeFile(path, {.missing = {impossible}}); }));
  }
  for (const char* text : {"", "none", "1,two"})
    EXPECT_TRUE(fails_with(ErrorCode::usage, {"list of values"}, [&] { parse_missing(text); })) << text;
}

TEST_F(VolumeValues, ATiffDeclaresItsOwn) {
  const Voxels voxels{6, 1, 1, {65535, 6, 65535, 65535, 2, 4}};
  expect_three_missing(VolumeFile(write_tiff(scratch / "stack/a.tif", voxels, {0}, {.no_data = "65535"})));
  write_tiff(scratch / "stack/b.tif", voxels, {0}, {.no_data = "6"});
  EXPECT_TRUE(
      fails_with(ErrorCode::file_format, {"b.tif", "another value"}, [&] { VolumeFile(scratch / "stack"); }));
}

TEST_F(VolumeValues, ACachedPyramidIsNotUsedForOtherMissingValues) {
  const std::filesystem::path path = scratch.write("v_2x1x1_uint8.raw", "\x02\x04");
  const auto coarse = [&](double missing) {
    return floats_of(VolumePyramid(VolumeFile(path, {.missing = {missing}}),
                                   {.cache_directory = scratch / "cache", .least_cached = 0}),
                     1)
        .front();
  };
  EXPECT_EQ(coarse(2), 4);
  EXPECT_EQ(coarse(4), 2);
}

TEST_F(VolumeValues, WideNumbersAreShiftedAndScaledBeforeTheyAreNarrowed) {
  const auto check = [&]<class T>(const std::string& type, T offset, T step) {
    SCOPED_TRACE(type);
    const VolumePyramid pyramid(
        row_of<T>(type, {offset, offset + step, offset + 2 * step, offset + 5 * step}));
    const TexelCoding coding{ScalarType::float32, static_cast<double>(step), static_cast<double>(offset)};
    EXPECT_THAT(floats_of(pyramid, 0, coding), testing::Pointwise(testing::FloatNear(1e-4F), {0, 1, 2, 5}));
    EXPECT_THAT(floats_of(pyramid, 1, coding), testing::Pointwise(testing::FloatNear(1e-4F), {0.5F, 3.5F}));
    std::array<float, 2> previewed{};
    pyramid.preview()->read({{2, 0, 0}, {4, 1, 1}}, coding, std::as_writable_bytes(std::span(previewed)));
    EXPECT_THAT(previewed, testing::Pointwise(testing::FloatNear(1e-4F), {2, 5}));
  };
  check("float64", 101325.0, 1e-5);
  check("float64", 0.0, 1e-200);
  check("float64", -1e200, 1e199);
  check("int32", 2'000'000'000, 1);
  check("uint64", std::uint64_t{1} << 50, std::uint64_t{1});
}

}  // namespace
}  // namespace tandem::test
