// Channels, time steps and levels, from files and from sources of the user's own.

#include <fmt/ranges.h>

#include <atomic>
#include <cmath>
#include <cstring>
#include <numeric>
#include <support/errors.hpp>
#include <support/reading.hpp>
#include <support/volume_files.hpp>

#include <tandem/core/detail/paths.hpp>
#include <tandem/formats/open.hpp>
#include <tandem/io/detail/format_table.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

namespace tandem::test {
namespace {

constexpr glm::ivec3 small_size(5, 4, 3);

// Each decimal digit is one coordinate.
int number_at(glm::ivec3 at, VolumeSelection selection) {
  return at.x + 10 * at.y + 100 * at.z + static_cast<int>(1000 * selection.channel + 10'000 * selection.time);
}

std::vector<std::uint16_t> numbers_in(const VoxelBox& box, VolumeSelection selection) {
  std::vector<std::uint16_t> numbers;
  for (int z = box.min.z; z < box.max.z; ++z) {
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int x = box.min.x; x < box.max.x; ++x)
        numbers.push_back(static_cast<std::uint16_t>(number_at({x, y, z}, selection)));
    }
  }
  return numbers;
}

std::vector<std::uint16_t> read_numbers(const VolumeSource& source, const VoxelRegion& region) {
  std::vector<std::uint16_t> numbers(voxel_count(region.box.size()));
  source.read(region, std::as_writable_bytes(std::span(numbers)));
  return numbers;
}

// The numbers of 2 channels and 3 time steps of `small_size`. `axes` has the letters XYZCT, the fastest
// first.
std::vector<int> numbers_along(std::string_view axes) {
  const std::map<char, int> lengths = {{'X', 5}, {'Y', 4}, {'Z', 3}, {'C', 2}, {'T', 3}};
  std::vector<int> numbers;
  for (int i = 0; i < 360; ++i) {
    std::map<char, int> at;
    for (int rest = i; const char axis : axes) {
      at[axis] = rest % lengths.at(axis);
      rest /= lengths.at(axis);
    }
    numbers.push_back(number_at({at['X'], at['Y'], at['Z']},
                                {static_cast<std::size_t>(at['C']), static_cast<std::size_t>(at['T'])}));
  }
  return numbers;
}

class VolumeSources : public testing::Test {
 protected:
  std::filesystem::path write_pages(const std::string& name, std::string_view axes,
                                    const TiffOptions& tiff) const {
    std::vector<int> pages(18);
    std::iota(pages.begin(), pages.end(), 0);
    return write_tiff(scratch / name, {5, 4, 18, numbers_along(axes)}, pages, tiff);
  }

  // Each page has two samples, which lie side by side or in planes.
  std::filesystem::path write_samples(const std::string& name, bool has_planes) const {
    const std::string bytes = packed<std::uint16_t>(numbers_along(has_planes ? "XYCZT" : "CXYZT"));
    TIFF* const file = TIFFOpen((scratch / name).string().c_str(), "w");
    const std::size_t strips = has_planes ? 2 : 1;
    for (std::size_t page = 0; page < 9; ++page) {
      TIFFSetField(file, TIFFTAG_IMAGEWIDTH, 5);
      TIFFSetField(file, TIFFTAG_IMAGELENGTH, 4);
      TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 16);
      TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, 2);
      TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
      TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
      TIFFSetField(file, TIFFTAG_PLANARCONFIG, has_planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
      TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION,
                   R"(<Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="3" SizeT="3"/>)");
      for (std::uint32_t strip = 0; strip < strips; ++strip) {
        std::string part = bytes.substr(page * 80 + strip * 40, 80 / strips);
        TIFFWriteEncodedStrip(file, strip, part.data(), std::ssize(part));
      }
      TIFFWriteDirectory(file);
    }
    TIFFClose(file);
    return scratch / name;
  }

  // All the slices follow the pixels of one page.
  std::filesystem::path write_one_page(const std::string& name) const {
    std::string bytes =
        read_file(write_tiff(scratch / name, {5, 72, 1, numbers_along("XYCZT")}, {0},
                             {.description = "ImageJ=1.53\nimages=18\nchannels=2\nslices=3\nframes=3\n"}));
    const auto height = [](int rows) { return packed<std::uint16_t>(std::array{257, 3, 1, 0, rows}); };
    return scratch.write(name, bytes.replace(bytes.find(height(72)), 10, height(4)));
  }

  std::vector<std::filesystem::path> write_in_each_layout() const {
    const auto bytes = [](std::string_view axes) { return packed<std::uint16_t>(numbers_along(axes)); };
    const std::string nrrd = "NRRD0004\ntype: uint16\ndimension: 5\n";
    const std::string interleaved = nrrd + "sizes: 2 5 4 3 3\nkinds: vector space space space time\n";
    std::string nifti = nifti1_header({5, 4, 3, {}});
    nifti.replace(40, 12, packed<std::int16_t>(std::array{5, 5, 4, 3, 3, 2}));
    const std::string meta =
        "NDims = 4\nDimSize = 5 4 3 3\nElementType = MET_USHORT\nElementNumberOfChannels = 2\n";
    for (std::size_t time = 0; time < 3; ++time)
      scratch.write(fmt::format("t{}.bin", time), bytes("CXYZT").substr(time * 240, 240));
    return {
        scratch.write("a.nii", nifti + bytes("XYZTC")),
        scratch.write("a.nii.gz", deflated(nifti + bytes("XYZTC"))),
        scratch.write("big.nrrd", interleaved + "encoding: raw\nendian: big\n\n" +
                                      packed<std::uint16_t>(numbers_along("CXYZT"), std::endian::big)),
        scratch.write("text.nrrd", fmt::format("{}encoding: text\n\n{}", interleaved,
                                               fmt::join(numbers_along("CXYZT"), " "))),
        scratch.write("planes.nrrd", nrrd +
                                         "sizes: 5 4 3 2 3\nkinds: space space space 2-vector time\n"
                                         "encoding: gzip\nendian: little\n\n" +
                                         deflated(bytes("XYZCT"))),
        scratch.write("a.mha", meta + "CompressedData = True\nElementDataFile = LOCAL\n" +
                                   deflated(bytes("CXYZT"), false)),
        scratch.write("series.mhd", meta + "ElementDataFile = t%d.bin 0 2 1\n"),
        scratch.write("a.npy", npy_file("'<u2'", "(3, 3, 4, 5, 2)", bytes("CXYZT"))),
        write_pages("imagej.tif", "XYCZT",
                    {.description = "ImageJ=1.53\nimages=18\nchannels=2\nslices=3\nframes=3\n"}),
        write_pages("ome.tif", "XYTZC",
                    {.compression = COMPRESSION_LZW,
                     .tiled = true,
                     .description = R"(<Pixels DimensionOrder="XYTZC" SizeC="2" SizeZ="3" SizeT="3"/>)"}),
        write_pages("shaped.tif", "XYZTC", {.description = R"({"shape": [2, 3, 3, 4, 5], "axes": "CTZYX"})"}),
        write_samples("samples.tif", false),
        write_samples("planes.tif", true),
        write_one_page("one-page.tif")};
  }

  static int texel(const VolumePyramid& pyramid, int level, glm::ivec3 at) {
    std::uint16_t value = 0;
    pyramid.read(level, {at, at + 1}, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  std::ptrdiff_t kept_count() const {
    return std::distance(std::filesystem::directory_iterator(options.cache_directory), {});
  }

  Scratch scratch;
  PyramidOptions options{.cache_directory = scratch / "cache", .least_cached = 0};
};

// Its own levels are marked, so that they cannot be taken for averages.
class Generated final : public VolumeSource {
 public:
  explicit Generated(VolumeInfo info, VolumeIdentity identity = {})
      : VolumeSource(std::move(info), std::move(identity)) {}

  static VolumeInfo of_size(glm::ivec3 size) {
    return {.name = "generated", .size = size, .type = ScalarType::uint16, .channels = 2, .time_steps = 3};
  }

  mutable std::atomic<std::uint64_t> voxels_read = 0;
  mutable std::atomic<bool> was_read_in_order = true;
  /// Whether any read named a folder for temporary files other than the fixture's cache.
  mutable std::atomic<bool> was_sent_elsewhere = false;

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    std::vector<std::uint16_t> numbers = numbers_in(region.box, region.selection);
    for (std::uint16_t& number : numbers) number = static_cast<std::uint16_t>(number + 20'000 * region.level);
    std::ranges::copy(std::as_bytes(std::span(numbers)), voxels.begin());
    if (region.cache_directory.filename() != "cache") was_sent_elsewhere = true;
    const glm::ivec3 first = region.box.min;
    const int index = (first.z * info().size.y + first.y) * info().size.x + first.x;
    if (voxels_read.fetch_add(numbers.size()) != static_cast<std::uint64_t>(index)) was_read_in_order = false;
  }
};

TEST_F(VolumeSources, EveryChannelAndTimeStepOfEveryFormatHasItsOwnValues) {
  const VoxelBox whole{{}, small_size};
  const VoxelBox inner{{1, 1, 1}, {4, 3, 3}};
  for (const std::filesystem::path& path : write_in_each_layout()) {
    SCOPED_TRACE(path.filename());
    // Whole volumes are decoded as they are read, forward or backward. A box within makes a packed file
    // unpack.
    for (const VoxelBox& box : {whole, inner}) {
      const std::shared_ptr<const VolumeSource> source = formats::open_volume(path);
      ASSERT_TRUE(source->info().size == small_size);
      ASSERT_EQ(source->info().channels, 2);
      ASSERT_EQ(source->info().time_steps, 3);
      for (const std::size_t frame : {0, 1, 2, 3, 4, 5, 3, 0, 5, 2}) {
        const VolumeSelection selection{frame % 2, frame / 2};
        EXPECT_EQ(read_numbers(*source, {box, selection}), numbers_in(box, selection)) << frame;
      }
    }
    const auto file = std::make_shared<VolumeFile>(path);
    EXPECT_EQ(summarize(*file, {.channel = 1, .time = 2}).mean, 21'117);
    EXPECT_EQ(VolumePyramid(file, {.channel = 1, .time = 1}, options).value_at({4, 3, 2}), 11'234);
  }
}

TEST_F(VolumeSources, AStreamIsUnpackedOnceAndLeavesNoFile) {
  const std::filesystem::path path = write_in_each_layout()[1];
  const VolumeFile file(path);
  const VoxelBox column{{2, 2, 0}, {3, 3, 3}};
  EXPECT_EQ(read_numbers(file, {column, {1, 1}}), numbers_in(column, {1, 1}));
  std::filesystem::remove(path);
  EXPECT_EQ(read_numbers(file, {{{}, small_size}, {1, 1}}), numbers_in({{}, small_size}, {1, 1}));
  // The copy ends with the fifth frame. Other tests use the folder too, so their files may come and go.
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(cache_directory() / "volumes"))
    EXPECT_NE(entry.file_size(gone), 5 * 120) << entry.path();
}

TEST_F(VolumeSources, ReadersThatTakeTurnsEachKeepTheirStream) {
  const std::filesystem::path path = write_in_each_layout()[1];
  const VolumeFile file(path);
  for (int z = 0; z < small_size.z; ++z) {
    const VoxelBox slice{{0, 0, z}, {5, 4, z + 1}};
    for (const std::size_t time : {0, 1, 2})
      EXPECT_EQ(read_numbers(file, {slice, {0, time}}), numbers_in(slice, {0, time}));
    // A stream that is open goes on without the name, and opening another would fail.
    std::filesystem::remove(path);
  }
}

TEST_F(VolumeSources, AStackWithoutZIsOneSliceDeep) {
  for (const char* description :
       {"ImageJ=1.53\nimages=18\nchannels=2\nframes=9\n", R"({"shape": [9, 2, 4, 5], "axes": "TCYX"})"}) {
    const VolumeFile file(write_pages("flat.tif", "XYCZT", {.description = description}));
    EXPECT_EQ(file.info().size.z, 1);
    EXPECT_EQ(file.info().time_steps, 9);
    EXPECT_EQ(summarize(file, {.channel = 1, .time = 4}).max, 11'134);
  }
}

TEST_F(VolumeSources, AFileNamesTheUnitOfItsFirstAxis) {
  const auto of_nrrd = [&](const std::string& field) {
    const std::string start = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 1 1 1\nencoding: raw\n";
    return VolumeFile(scratch.write("a.nrrd", start + field + "\n\n1")).info().length_unit;
  };
  EXPECT_EQ(of_nrrd(R"(space units: "light years" "light years" "light years")"), "light years");
  EXPECT_EQ(of_nrrd(R"(units: "cm" "cm" "cm")"), "cm");
  EXPECT_EQ(of_nrrd(R"(units: "cm" "cm" "m")"), "cm");
  const auto of_tiff = [&](const std::string& description) {
    return VolumeFile(write_pages("a.tif", "XYZCT", {.description = description})).info().length_unit;
  };
  EXPECT_EQ(of_tiff("ImageJ=1\nunit=micron\n"), "micron");
  EXPECT_EQ(of_tiff("ImageJ=1\nunit=micron\nzunit=nm\n"), "micron");
  EXPECT_EQ(of_tiff("<Pixels PhysicalSizeX='2'/>"), "\xC2\xB5m");
  EXPECT_EQ(of_tiff("<Pixels PhysicalSizeX='2' PhysicalSizeZ='2' PhysicalSizeZUnit='dm'/>"), "\xC2\xB5m");
  std::string nifti = nifti1_header({1, 1, 1, {}});
  put(nifti, 123, std::uint8_t{2 | 8});  // Millimetres and seconds.
  EXPECT_EQ(VolumeFile(scratch.write("a.nii", nifti + "12")).info().length_unit, "mm");
}

TEST_F(VolumeSources, ARawFileSaysWhenItsTypeIsAssumed) {
  EXPECT_THAT(VolumeFile(scratch.write("a_2x2x1.raw", "1234")).info().notes, mentions("taken as uint8"));
  EXPECT_THAT(VolumeFile(scratch.write("a_2x2x1_uint8.raw", "1234")).info().notes, testing::IsEmpty());
}

TEST_F(VolumeSources, EachChannelAndTimeStepHasItsOwnCacheEntry) {
  const auto file = std::make_shared<VolumeFile>(write_in_each_layout()[0]);
  for (const bool cached : {false, true}) {
    for (const VolumeSelection selection : {VolumeSelection{0, 0}, {1, 0}, {0, 1}}) {
      const VolumePyramid pyramid(file, selection, options);
      EXPECT_EQ(pyramid.came_from_cache(), cached);
      EXPECT_EQ(texel(pyramid, 1, {}), number_at({}, selection) + 56);
    }
  }
  EXPECT_EQ(kept_count(), 3);
}

TEST_F(VolumeSources, AUsersSourceIsCachedOnlyUnderAnIdentity) {
  const auto is_cached = [&](const VolumeIdentity& identity) {
    return VolumePyramid(std::make_shared<Generated>(Generated::of_size(small_size), identity), {}, options)
        .came_from_cache();
  };
  EXPECT_FALSE(is_cached({}));
  EXPECT_FALSE(is_cached({}));
  EXPECT_EQ(kept_count(), 0);
  EXPECT_FALSE(is_cached({.name = "run", .part = "heat", .version = "1"}));
  EXPECT_FALSE(is_cached({.name = "run", .part = "speed", .version = "1"}));
  EXPECT_TRUE(is_cached({.name = "run", .part = "heat", .version = "1"}));
  EXPECT_FALSE(is_cached({.name = "run", .part = "heat", .version = "2"}));
  EXPECT_EQ(kept_count(), 2);
}

TEST_F(VolumeSources, APyramidTakesTheLevelsThatASourceHasAndComputesTheRest) {
  VolumeInfo info = Generated::of_size({141, 7, 5});
  // The first is rounded down, and the second is no power of two.
  info.coarse_levels = {{70, 3, 2}, {47, 2, 2}};
  const VolumePyramid pyramid(std::make_shared<Generated>(info), {.channel = 1}, options);
  ASSERT_EQ(pyramid.level_count(), 4);
  EXPECT_EQ(texel(pyramid, 0, {3, 2, 1}), 1123);
  EXPECT_EQ(texel(pyramid, 1, {3, 2, 1}), 21'123);
  EXPECT_EQ(texel(pyramid, 1, {70, 3, 2}), 21'000 + 69 + 20 + 100) << "the last voxel is repeated";
  std::vector<std::uint16_t> corner(8);
  pyramid.read(1, {{69, 2, 0}, {71, 4, 2}}, std::as_writable_bytes(std::span(corner)));
  EXPECT_THAT(corner, testing::ElementsAre(21'089, 21'089, 21'089, 21'089, 21'189, 21'189, 21'189, 21'189));
  EXPECT_EQ(texel(pyramid, 2, {}), 21'056) << "it is the mean of level 1";
  EXPECT_EQ(pyramid.values_in({{}, info.size}).min, 1000);
  EXPECT_EQ(pyramid.values_in({{}, info.size}).max, 1000 + 140 + 60 + 400);
}

TEST_F(VolumeSources, APyramidTakesLevelsThatHalveOnlyXAndY) {
  VolumeInfo info = Generated::of_size({400, 400, 3});
  info.coarse_levels = {{200, 200, 3}, {50, 50, 3}};
  const auto source = std::make_shared<Generated>(info);
  const VolumePyramid pyramid(source, {}, options);
  ASSERT_EQ(pyramid.level_count(), 4);
  EXPECT_THAT(pyramid.stride(1), is_near(2, 2, 1));
  EXPECT_EQ(texel(pyramid, 1, {3, 2, 2}), 20'223);
  EXPECT_THAT(pyramid.stride(2), is_near(8, 8, 1));
  EXPECT_EQ(texel(pyramid, 2, {3, 2, 2}), 40'223);
  EXPECT_THAT(pyramid.stride(3), is_near(16, 16, 2));
  EXPECT_THAT(pyramid.size(3), is_near(25, 25, 2));
  EXPECT_EQ(texel(pyramid, 3, {}), 40'056);
  EXPECT_LT(pyramid.preview()->histogram.bounds().max, 20'000) << "the final preview is of the full size";
  EXPECT_FALSE(source->was_sent_elsewhere);
}

TEST_F(VolumeSources, ASequentialSourceIsReadOnceInOrder) {
  for (const glm::ivec3 size : {glm::ivec3(800, 700, 3), glm::ivec3(100, 100, 120)}) {
    VolumeInfo info = Generated::of_size(size);
    info.is_sequential = true;
    const auto source = std::make_shared<Generated>(info);
    const VolumePyramid pyramid(source, {}, options);
    EXPECT_EQ(texel(pyramid, 0, size - 1), number_at(size - 1, {}));
    EXPECT_EQ(texel(pyramid, 1, {}), 56);
    EXPECT_EQ(source->voxels_read, voxel_count(size));
    EXPECT_TRUE(source->was_read_in_order);
  }
}

// Two voxels of type T, which are given as their bits.
template <class T>
class TwoVoxels final : public VolumeSource {
 public:
  TwoVoxels(ScalarType type, std::array<T, 2> numbers, double missing)
      : VolumeSource({.name = "two", .size = {2, 1, 1}, .type = type, .missing = {missing}}),
        numbers_(numbers) {}

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    std::memcpy(voxels.data(), &numbers_.at(region.box.min.x), voxels.size());
  }

  std::array<T, 2> numbers_;
};

TEST_F(VolumeSources, AUsersMissingValueIsRoundedToTheTypeOfTheVoxels) {
  constexpr std::uint16_t half_tenth = 0x2E66;
  constexpr std::uint16_t half_two = 0x4000;
  const std::array<std::shared_ptr<const VolumeSource>, 2> sources = {
      std::make_shared<TwoVoxels<float>>(ScalarType::float32, std::array{1e30F, 2.0F}, 1e30),
      std::make_shared<TwoVoxels<std::uint16_t>>(ScalarType::float16, std::array{half_tenth, half_two}, 0.1)};
  for (const auto& source : sources) {
    EXPECT_EQ(summarize(*source).mean, 2);
    const VolumePyramid pyramid(source, {}, options);
    EXPECT_TRUE(std::isnan(pyramid.value_at({0, 0, 0})));
    EXPECT_EQ(pyramid.value_at({1, 0, 0}), 2);
    EXPECT_EQ(pyramid.values_in({{}, {2, 1, 1}}).min, 2);
  }
}

TEST_F(VolumeSources, WhatNoVolumeHasIsRefusedByName) {
  const auto source = std::make_shared<Generated>(Generated::of_size(small_size));
  const auto refuses = [&](const VoxelRegion& region, const std::string& cause) {
    return fails_with(ErrorCode::invalid_argument, {"generated", cause},
                      [&] { read_numbers(*source, region); });
  };
  EXPECT_TRUE(refuses({{{}, small_size}, {.channel = 2}}, "no channel 2"));
  EXPECT_TRUE(refuses({{{}, small_size}, {.time = 3}}, "no time step 3"));
  EXPECT_TRUE(refuses({{{}, small_size}, {}, 1}, "no level 1"));
  EXPECT_TRUE(refuses({{{}, small_size + 1}}, "outside"));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"no channel 7"},
                         [&] { VolumePyramid(source, {.channel = 7}, options); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"source"}, [&] { VolumePyramid(nullptr, {}, options); }));
  const std::map<std::string, VolumeInfo> faulty = {
      {"size", {.size = {1, 0, 1}}},
      {"spacing", {.size = small_size, .spacing = {1, -1, 1}}},
      {"directions", {.size = small_size, .directions = glm::dmat3(0)}},
      {"slope", {.size = small_size, .slope = 0}},
      {"time_steps", {.size = small_size, .time_steps = 0}}};
  for (const auto& entry : faulty)
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {entry.first}, [&] { Generated{entry.second}; }));
}

TEST_F(VolumeSources, AnAddedFormatComesBeforeTheAdviceOnIt) {
  const std::filesystem::path path = scratch.write("a.h5", "\x89HDF\r\n");
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"HDF5"}, [&] { VolumeFile{path}; }));
  const io::FormatTable table(
      {{.name = "HDF5",
        .matches = [](const io::FileStart& start) { return start.bytes.starts_with("\x89HDF"); },
        .open_volume = [](const std::filesystem::path&, const VolumeFileOptions&) -> io::SharedVolume {
          return std::make_shared<Generated>(Generated::of_size(small_size));
        }}});
  EXPECT_EQ(summarize(table.open_volume(path, {.missing = {234}})).max, 233);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"tandem-volume"}, [&] { table.open_points(path, {}); }));
  EXPECT_EQ(summarize(*formats::open_points(scratch.write("a.xyz", "1 2 3\n4 5 6\n"))).count, 2);
}

}  // namespace
}  // namespace tandem::test
