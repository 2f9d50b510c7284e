#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <glm/common.hpp>
#include <numeric>
#include <support/errors.hpp>
#include <support/programs.hpp>
#include <support/volume_files.hpp>

#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/bricks.hpp>
#include <tandem/io/detail/volume_pyramid.hpp>

namespace tandem::test {
namespace {

class Pyramid : public testing::Test {
 protected:
  // 71x40x9 voxels of `base + 2x + 4y + 8z`, compressed, so that level 0 is unpacked.
  std::filesystem::path write_ramp(const std::string& name, int base) {
    Voxels voxels{71, 40, 9, {}};
    for (int i = 0; i < 71 * 40 * 9; ++i)
      voxels.values.push_back(base + i % 71 * 2 + i / 71 % 40 * 4 + i / (71 * 40) * 8);
    return scratch.write(name, deflated(nifti1_header(voxels) + packed<std::uint16_t>(voxels.values)));
  }
  VolumePyramid open(const std::filesystem::path& path) const {
    return VolumePyramid(VolumeFile(path), options);
  }
  static int texel(const VolumePyramid& pyramid, int level, glm::ivec3 at) {
    std::uint16_t value = 0;
    pyramid.read(level, {at, at + 1}, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  std::vector<std::filesystem::path> kept() const {
    return {std::filesystem::directory_iterator(options.cache_directory), {}};
  }

  Scratch scratch;
  PyramidOptions options{.cache_directory = scratch / "cache", .least_cached = 0};
};

TEST_F(Pyramid, EachLevelAveragesTheOneBelow) {
  const VolumePyramid pyramid = open(write_ramp("a.nii.gz", 100));
  ASSERT_EQ(pyramid.level_count(), 3);
  EXPECT_TRUE(pyramid.size(1) == glm::ivec3(36, 20, 5));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"no level 40"}, [&] { pyramid.size(40); }));
  EXPECT_EQ(texel(pyramid, 0, {3, 2, 1}), 122);
  EXPECT_EQ(texel(pyramid, 1, {3, 2, 1}), 100 + 13 + 18 + 20);
  EXPECT_EQ(texel(pyramid, 1, {35, 0, 4}), 100 + 140 + 2 + 64);
  EXPECT_EQ(texel(pyramid, 2, {1, 1, 1}), 100 + 11 + 22 + 44);
  EXPECT_EQ(pyramid.values_in({{8, 8, 0}, {16, 16, 8}}).min, 100 + 16 + 32);
  EXPECT_EQ(pyramid.values_in({{8, 8, 0}, {16, 16, 8}}).max, 100 + 30 + 60 + 56);
  EXPECT_EQ(pyramid.preview()->histogram.bounds().min, 100);
  EXPECT_EQ(pyramid.progress(), 1);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"a.nii.gz"}, [&] { texel(pyramid, 1, {36, 0, 0}); }));
}

TEST_F(Pyramid, TheFinalHistogramSpansAVoxelThatThePreviewMisses) {
  const std::filesystem::path path = scratch.write("a_400x1x1_uint8.raw", "\x09" + std::string(399, '\0'));
  for (const bool cached : {false, true}) {
    const VolumePyramid pyramid = open(path);
    EXPECT_EQ(pyramid.came_from_cache(), cached);
    EXPECT_EQ(pyramid.preview()->values.front(), 0);
    EXPECT_EQ(pyramid.preview()->histogram.bounds().max, 9);
  }
}

TEST_F(Pyramid, AWireKeepsItsValueAtEveryLevelWhileNoiseIsAveraged) {
  for (const int wire : {250, 5}) {
    std::string voxels;
    for (int i = 0; i < 130 * 12 * 12; ++i)
      voxels += static_cast<char>(i / 130 == 5 * 12 + 5 ? wire : 120 + i % 2 * 8);
    const VolumePyramid pyramid = open(scratch.write("a_130x12x12_uint8.raw", voxels));
    ASSERT_EQ(pyramid.level_count(), 4);
    const auto byte_at = [&](int level, glm::ivec3 at) {
      std::byte value{};
      pyramid.read(level, {at, at + 1}, {&value, 1});
      return std::to_integer<int>(value);
    };
    for (int level = 1; level < 4; ++level) {
      EXPECT_EQ(byte_at(level, glm::ivec3(20, 5, 5) >> level), wire) << level;
      EXPECT_EQ(byte_at(level, glm::ivec3(20, 10, 10) >> level), 124) << level;
    }
  }
}

TEST_F(Pyramid, AveragingLeavesOutNaN) {
  const VolumePyramid pyramid =
      open(scratch.write("a_4x1x1_float32.raw", packed<float>(std::array{NAN, 6.0F, NAN, NAN})));
  std::array<float, 2> texels{};
  pyramid.read(1, {{}, {2, 1, 1}}, std::as_writable_bytes(std::span(texels)));
  EXPECT_EQ(texels[0], 6);
  EXPECT_TRUE(std::isnan(texels[1]));
}

TEST_F(Pyramid, IsRebuiltWhenStaleOrCorrupt) {
  const std::filesystem::path path = write_ramp("a.nii.gz", 100);
  EXPECT_FALSE(open(path).came_from_cache());
  EXPECT_TRUE(open(path).came_from_cache());
  EXPECT_EQ(texel(open(path), 0, {}), 100);
  EXPECT_EQ(open(path).values_in({{}, {1, 1, 1}}).min, 100);

  const auto modified = std::filesystem::last_write_time(path);
  std::filesystem::last_write_time(write_ramp("a.nii.gz", 101), modified);
  EXPECT_EQ(texel(open(path), 0, {}), 101);
  ASSERT_EQ(kept().size(), 1);

  const std::string good = read_file(kept()[0]);
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& bad : {flipped, good.substr(0, 100), std::string()}) {
    write_file(kept()[0], bad);
    EXPECT_FALSE(open(path).came_from_cache());
    EXPECT_EQ(read_file(kept()[0]), good);
  }
}

TEST_F(Pyramid, TheCacheKeepsWithinItsLimit) {
  const std::array paths = {write_ramp("a.nii.gz", 1), write_ramp("b.nii.gz", 2), write_ramp("c.nii.gz", 3)};
  EXPECT_FALSE(open(paths[0]).came_from_cache());
  options.cache_limit = std::filesystem::file_size(kept().at(0)) * 5 / 2;
  std::filesystem::last_write_time(kept()[0],
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_FALSE(open(paths[1]).came_from_cache());
  EXPECT_FALSE(open(paths[2]).came_from_cache());
  EXPECT_EQ(kept().size(), 2);
  EXPECT_TRUE(open(paths[1]).came_from_cache());

  options.cache_limit = 100;
  EXPECT_EQ(texel(open(paths[0]), 0, {}), 1);
  EXPECT_FALSE(open(paths[0]).came_from_cache());
}

TEST_F(Pyramid, KeepsAFullSizeCopyOnlyWhenAsked) {
  constexpr Bytes full_size = 71 * 40 * 9 * 2;
  const std::filesystem::path path = write_ramp("a.nii.gz", 100);
  for (const bool asked : {false, true}) {
    options.keep_unpacked = asked;
    for (const bool cached : {false, true}) {
      // It is still open, so this is also what a kill would leave.
      const VolumePyramid pyramid = open(path);
      EXPECT_EQ(pyramid.came_from_cache(), cached);
      EXPECT_EQ(texel(pyramid, 0, {3, 2, 1}), 122);
      ASSERT_EQ(kept().size(), 1);
      const Bytes size = std::filesystem::file_size(kept()[0]);
      EXPECT_TRUE(asked ? size > full_size : size < full_size / 4) << size;
    }
  }
}

TEST_F(Pyramid, ItsCacheHasModesThatAdmitOnlyTheUser) {
  ASSERT_FALSE(open(write_ramp("a.nii.gz", 100)).came_from_cache());
  ASSERT_EQ(kept().size(), 1);
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(kept()[0]).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_EQ(std::filesystem::status(options.cache_directory).permissions(), perms::owner_all);
}

TEST_F(Pyramid, AnEntryGoesWithAnyOfItsFiles) {
  const std::filesystem::path stays = write_ramp("stays.nii.gz", 1);
  const Voxels voxels{2, 2, 2, std::vector<int>(8)};
  const auto detached = [&](const std::string& name) {
    scratch.write(name + ".bin", "12345678");
    return scratch.write(name + ".nhdr",
                         nrrd_header(voxels, "type: uint8\nencoding: raw\ndata file: " + name + ".bin\n"));
  };
  for (const int z : {0, 1}) write_tiff(scratch / "stack" / (std::to_string(z) + ".tif"), voxels, {z});
  for (const std::filesystem::path& path :
       {stays, write_ramp("deleted.nii.gz", 2), write_ramp("changed.nii.gz", 3), detached("a"), detached("b"),
        scratch / "stack"})
    ASSERT_FALSE(open(path).came_from_cache());
  ASSERT_EQ(kept().size(), 6);

  for (const char* name : {"deleted.nii.gz", "a.bin", "b.nhdr", "stack/1.tif"})
    std::filesystem::remove(scratch / name);
  scratch.write("changed.nii.gz", "other contents");
  // Even a volume too small to be kept clears them out.
  ASSERT_TRUE(
      VolumePyramid(VolumeFile(scratch.write("v_1x1x1_uint8.raw", "1")), {options.cache_directory}).wait(60));
  EXPECT_EQ(kept().size(), 1);
  {
    // It lets the entry be opened, and stops the look at its source.
    int askings = 0;
    const StopScope cancelled([&] { return ++askings > 1; });
    EXPECT_TRUE(fails_with(ErrorCode::closed, {}, [&] { prune_pyramid_cache(options); }));
  }
  EXPECT_TRUE(open(stays).came_from_cache());
}

TEST_F(Pyramid, EntriesOfAnotherLayoutGoAndOtherFilesStay) {
  std::filesystem::create_directory(options.cache_directory);
  write_file(options.cache_directory / "0123456789abcdef.pyramid", std::string(5000, 'a'));
  write_file(options.cache_directory / "giza.pyramid", "the user's own");
  prune_pyramid_cache(options);
  EXPECT_EQ(kept(), std::vector{options.cache_directory / "giza.pyramid"});
}

TEST_F(Pyramid, KeepsNoSmallVolumeAndNeedsAWritableFolder) {
  const std::filesystem::path path = write_ramp("a.nii.gz", 100);
  options.least_cached = mib;
  EXPECT_EQ(texel(open(path), 0, {}), 100);
  EXPECT_TRUE(kept().empty());
  options = {.cache_directory = path / "below a file", .least_cached = 0};
  EXPECT_TRUE(
      fails_with(ErrorCode::file_missing, {"below a file", "XDG_CACHE_HOME"}, [&] { open(path).wait(60); }));
}

TEST_F(Pyramid, WhatAKilledRunWasBuildingGoesAndWhatIsBeingBuiltStays) {
  std::filesystem::create_directory(options.cache_directory);
  std::error_code failure;
  const TemporaryFile live(options.cache_directory, TemporaryFile::owner_only, failure);
  TemporaryFile abandoned(options.cache_directory, TemporaryFile::owner_only, failure);
  abandoned.take_descriptor().reset();
  ASSERT_EQ(kept().size(), 2);
  prune_pyramid_cache(options);
  EXPECT_EQ(kept(), std::vector{live.path()});
}

// The cache is a disk of 96 KiB, with an old entry of about 40 KiB. An unpacked ramp's pyramid takes about 60
// KiB.
class PyramidOnASmallDisk : public Pyramid {
 protected:
  void SetUp() override {
    if (!find_program("unshare")) GTEST_SKIP() << "unshare is not installed";
    // The mount is seen only through the child that made it.
    owner.emplace(ChildOptions{
        .program = "unshare",
        .arguments = {"-rm", "sh", "-c", R"(mount -t tmpfs -o size=96k tmpfs "$0" && printf $$ && exec cat)",
                      disk.path().string()},
        .piped_input = true});
    ASSERT_TRUE(eventually([&] { return !owner->output().empty() || !owner->errors().empty(); }));
    if (owner->output().empty()) GTEST_SKIP() << "this user may not mount a file system";
    options.cache_directory = "/proc/" + owner->output() + "/root" + disk.path().string();
    options.cache_limit = 80 * kib;
    options.keep_unpacked = true;
    ASSERT_FALSE(open(old).came_from_cache());
  }
  // `write_file` would resolve the path, and so leave the mount.
  void take_room(const std::string& name, Bytes size) const {
    EXPECT_TRUE(std::ofstream(options.cache_directory / name) << std::string(size, 'a') << std::flush);
  }
  testing::AssertionResult is_refused_for_room() const {
    return fails_with(ErrorCode::disk_full, {"XDG_CACHE_HOME"}, [&] { open(path).wait(60); });
  }
  bool has_old_entry() const { return open(old).came_from_cache(); }

  Scratch disk;
  std::optional<ChildProcess> owner;
  const std::filesystem::path old = scratch.write("old_64x64x64_uint8.raw", std::string(64 * 64 * 64, 'a'));
  const std::filesystem::path path = write_ramp("a.nii.gz", 100);
};

TEST_F(PyramidOnASmallDisk, TakesThePlaceOfWhatTheLimitEvicts) {
  EXPECT_FALSE(open(path).came_from_cache());
  EXPECT_TRUE(open(path).came_from_cache());
  EXPECT_FALSE(has_old_entry());
}

TEST_F(PyramidOnASmallDisk, EvictsNothingIfItStillWouldNotFit) {
  take_room("other", 48 * kib);
  EXPECT_TRUE(is_refused_for_room());
  EXPECT_TRUE(has_old_entry());
}

TEST_F(PyramidOnASmallDisk, EvictsNothingIfItIsTooSmallOrTooLargeToKeep) {
  options.least_cached = mib;
  EXPECT_TRUE(is_refused_for_room());
  options.least_cached = 0;
  options.cache_limit = 50 * kib;
  EXPECT_TRUE(is_refused_for_room());
  EXPECT_TRUE(has_old_entry());
}

TEST_F(PyramidOnASmallDisk, IsBuiltByOneOfTwoRunsThatDoNotBothFit) {
  options.keep_unpacked = false;
  options.least_cached = mib;
  for (const std::filesystem::path& entry : kept()) std::filesystem::remove(entry);
  for (int round = 0; round < 8; ++round) {
    const std::array<VolumePyramid, 2> runs = {open(path), open(path)};
    const auto is_refused = [](const VolumePyramid& run) {
      return static_cast<bool>(fails_with(ErrorCode::disk_full, {"--cache-dir"}, [&] { run.wait(60); }));
    };
    EXPECT_EQ(std::ranges::count_if(runs, is_refused), 1) << round;
  }
}

TEST_F(Pyramid, PassesOnWhatWentWrongInTheBackground) {
  const std::filesystem::path path = write_ramp("a.nii.gz", 100);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 20);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"a.nii.gz", "cut short"}, [&] { open(path).wait(60); }));
  EXPECT_TRUE(kept().empty());
}

TEST(Bricks, CoverTheVolumeOnceAndStoreTheirAprons) {
  const glm::ivec3 size(5000, 37, 9);
  const BrickGrid grid(size, 20000);
  std::uint64_t covered = 0;
  for (std::size_t brick = 0; brick < grid.count(); ++brick) {
    const VoxelBox core = grid.core(brick);
    const VoxelBox stored = grid.stored(brick);
    covered += voxel_count(core.size());
    EXPECT_LE(voxel_count(core.size()), 20000);
    EXPECT_TRUE(stored.size() == grid.stored(0).size());
    EXPECT_TRUE(glm::clamp(stored.min, glm::ivec3(0), glm::max(core.min - 2, 0)) == stored.min);
    EXPECT_TRUE(glm::clamp(stored.max, glm::min(core.max + 2, size), size) == stored.max);
  }
  EXPECT_EQ(covered, voxel_count(size));
}

TEST(Histogram, OneFarStrayLeavesTheOtherValuesApart) {
  std::vector<double> values(20'000);
  std::iota(values.begin(), values.end(), 0);
  values.push_back(1e30);
  const Histogram histogram(values);
  EXPECT_NEAR(histogram.quantile(0.5), 10'000, 20);
  EXPECT_EQ(histogram.bulk().max, 19'990);
  EXPECT_EQ(histogram.bounds().max, 1e30);
}

TEST(Histogram, FindsQuantilesAndTheValleyBetweenTwoGroups) {
  std::vector<float> values(90, 10);
  values.insert(values.end(), 9, 30);
  values.insert(values.end(), {32, NAN});
  const Histogram histogram(values, 1);
  EXPECT_EQ(histogram.bins().size(), 23);
  EXPECT_EQ(histogram.count_between(11, 100), 10);
  EXPECT_EQ(histogram.quantile(0.5), 10);
  EXPECT_EQ(histogram.quantile(0.5, 11), 30);
  EXPECT_EQ(histogram.quantile(1), 32);
  EXPECT_EQ(histogram.threshold(10, 32), 20);
}

}  // namespace
}  // namespace tandem::test
