// Channels together, time steps in turn, and how long one launch may be.

#include <mutex>
#include <set>

#include <tandem/engine/scan_series.hpp>
#include <tandem/io/labels.hpp>

#include "volumes.hpp"

namespace tandem::test {
namespace {

// A cube from -4 to 4. Channel 0 has the number 100 + time in its left three quarters, and channel 1 in its
// right.
struct Film : VolumeSource {
  explicit Film(double slope = 1)
      : VolumeSource({.name = "takes/film",
                      .size = glm::ivec3(8),
                      .origin = glm::dvec3(-3.5),
                      .slope = slope,
                      .channels = 2,
                      .time_steps = 40}) {}

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    for (int i = 0; i < std::ssize(voxels); ++i) {
      const int x = region.box.min.x + i % region.box.size().x;
      voxels[i] = static_cast<std::byte>(
          (region.selection.channel == 0 ? x < 6 : x >= 2) ? 100 + region.selection.time : 0);
    }
    const std::scoped_lock lock(mutex);
    times_read.insert(region.selection.time);
  }

  mutable std::mutex mutex;
  mutable std::set<std::size_t> times_read;
};

TEST_F(Volumes, AdditiveChannelsSumTheirColours) {
  const auto film = std::make_shared<Film>();
  for (const bool as_slices : {true, false}) {
    const Picture picture = shoot_frames([&](App&, Frame& frame) {
      for (const std::size_t channel : {0, 1}) {
        const Scan scan(film, {.channel = channel});
        const Colormap map{black, channel == 0 ? red : green};
        const ValueRange range{0, 100};
        if (as_slices) frame.draw(Slice{.data = scan, .map = map, .range = range, .additive = true});
        if (!as_slices)
          frame.draw(Volume{
              .data = scan, .mode = VolumeMode::maximum, .map = map, .range = range, .additive = true});
      }
    });
    EXPECT_THAT(picture.at(68, 50), Shows(red));
    EXPECT_THAT(picture.at(100, 50), Shows(Color::hex(0xFFFF00)));
    EXPECT_THAT(picture.at(132, 50), Shows(green));
    EXPECT_THAT(report()["buffers"].dump(),
                testing::HasSubstr(as_slices ? "rays of slice 'film'" : "rays of volume 'film'"));
  }
}

TEST_F(Volumes, ASliceFollowsAPlaneInTheWorldAndAMaximumFades) {
  const auto film = std::make_shared<Film>();
  // The plane x = z + 3 leaves the cube where z is -4 or 1, and the voxels from x = 2 on are zero.
  const Picture slice = shoot_frames([&](App&, Frame& frame) {
    frame.draw(Slice{.data = Scan(film), .map = {blue, red}, .plane = WorldPlane{{3, 9, 0}, {-2, 0, 2}}});
  });
  EXPECT_THAT(slice.at(87, 50), Shows(black));
  EXPECT_THAT(slice.at(93, 50), Shows(red));
  EXPECT_THAT(slice.at(135, 50), Shows(blue));
  const Picture faded = shoot_frames([&](App&, Frame& frame) {
    frame.draw(Volume{
        .data = Scan(film), .mode = VolumeMode::maximum, .map = {black, red}, .surface_opacity = 0.25f});
  });
  EXPECT_NEAR(light_at(faded, 93, 50), 0.25, 0.01);
}

TEST_F(Volumes, ASliceOfZerosHasTheColourOfZero) {
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(Slice{.data = cube(app, [](glm::vec3) { return 0.0f; }), .map = {blue, red}});
  });
  EXPECT_THAT(picture.at(100, 50), Shows(blue));
}

TEST_F(Volumes, ASeriesBuildsTheNextStepsAndPrefetchesOne) {
  options.frames = 100'000;
  const auto film = std::make_shared<Film>();
  ScanSeries series(film);
  for (const std::size_t time : {38, 39, 0, 1}) ASSERT_TRUE(series.at(time).wait(60));
  EXPECT_EQ(series.at(39).value_at({0, 0, 0}), 139);
  EXPECT_EQ(series.at(39).value_at({8, 0, 0}), std::nullopt);
  {
    const std::scoped_lock lock(film->mutex);
    EXPECT_THAT(film->times_read, testing::IsSubsetOf({38, 39, 0, 1, 2}));
  }
  App app(options);
  const auto draw = [&](const Scan& scan) {
    Frame& frame = *app.next_frame();
    frame.draw(Slice{.data = scan, .range = ValueRange{0, 200}});
    frame.picture();
    return app.device().stats().uploaded;
  };
  // A step has a level of 512 bytes, which is drawn, and one of 64. Each frame prefetches at least one level.
  draw(series.at(39));
  const Bytes before = draw(series.at(39));
  draw(series.at(0));
  const Bytes after = draw(series.at(0));
  EXPECT_EQ(after - before, 512U + 64) << "step 0 was on the device already, and step 1 has joined it";
  EXPECT_EQ(draw(Scan(film, {.time = 20})) - after, 512U);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"no time step 40"}, [&] { series.at(40); }));
}

TEST_F(Volumes, ACpuCastsAFoggyBrickInManyShortLaunches) {
  options.size = {256, 256};
  std::uint64_t launches = 0;
  double cores = 0;
  const Picture picture = shoot([&](App& app) {
    const DeviceInfo& device = app.device().info();
    cores = device.kind == DeviceKind::cpu ? device.compute_units : 0;
    app.camera() = head_on(CameraMode::flat);
    const Grid grid{
        managed(app, std::vector(4 * 4 * 128, 1.0f)), {4, 4, 128}, {3, 3, 12.0 / 128}, glm::dvec3(-6)};
    Frame& frame = *app.next_frame();
    frame.draw(Volume{.data = grid, .transfer = fog(), .density = 1, .shading = 0});
    frame.picture();
    launches = app.device().stats().launches;
  });
  for (int y = 0; y < 256; ++y) ASSERT_NEAR(light_at(picture, 100, y), 1 - std::exp(-1.0), 0.02) << y;
  if (cores == 0) GTEST_SKIP() << "Only a CPU divides its launches.";
  EXPECT_GE(static_cast<double>(launches), 256.0 * 256 * 128 / (300'000 * cores));
}

TEST(Labels, AreFoundAndRenumbered) {
  const auto wide = std::make_shared<Film>(1000);
  EXPECT_THAT(find_labels(*wide, {.time = 3}), testing::Optional(testing::ElementsAre(0, 103'000)));
  EXPECT_EQ(find_labels(Film(0.5), {.time = 3}), std::nullopt);
  EXPECT_EQ(find_labels(*wide, {}, 1), std::nullopt);
  const auto narrow = renumber_labels(wide, {7, 101'000, 102'000, 103'000}, 3);
  EXPECT_EQ(summarize(*narrow, {.time = 0}).max, 0);
  EXPECT_EQ(summarize(*narrow, {.time = 2}).mean, 3 * 0.75);
  EXPECT_EQ(summarize(*narrow, {.time = 3}).max, 1);
  const StopScope stopped([] { return true; });
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"stopped"}, [&] { find_labels(*wide); }));
}

}  // namespace
}  // namespace tandem::test
