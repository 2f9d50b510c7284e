// That a volume's picture does not depend on its bricks, the budget or the frames before.

#include "volumes.hpp"

namespace tandem::test {

TEST_F(Volumes, BricksAndChunksLeaveNoSeams) {
  const std::vector<float> values = voxels_of(blobs_size, blobs);
  const std::filesystem::path path = write_raw<float>("float32", blobs_size, blobs);
  const glm::vec3 corner(-0.5f);
  for (const VolumeMode mode : {VolumeMode::blend, VolumeMode::maximum, VolumeMode::surface}) {
    const Picture whole = shoot_volume(
        [&](App& app) { return Grid{managed(app, values), blobs_size, glm::vec3(1), corner}; }, mode);
    EXPECT_GT(count_lit(whole, {0, 0}, {200, 100}), 1000);
    // A GPU filters a scan's images in hardware, with weights of 8 bits, so there the whole is an image too.
    const Picture whole_as_scan = shoot_volume(
        [&](App& app) {
          if (app.device().info().kind == DeviceKind::cpu)
            return Grid{managed(app, values), blobs_size, glm::vec3(1), corner};
          const auto image = app.image<float>("image", {90, 70, 60});
          image.write(values);
          return Grid{.values = image, .origin = corner};
        },
        mode);
    const Picture bricked = shoot_volume([&](App&) { return Scan(VolumeFile(path)); }, mode);
    EXPECT_LE(largest_difference(bricked, whole_as_scan), 2);
    EXPECT_THAT(report()["buffers"].dump(), testing::HasSubstr("level 0 brick 15"));
    const Picture chunked = shoot_volume(
        [&](App& app) {
          const auto chunks =
              app.chunked_buffer<float>("chunks", values.size(), 7 * blobs_size.x * blobs_size.y);
          chunks.write(values);
          return Grid{chunks, blobs_size, glm::vec3(1), corner};
        },
        mode);
    EXPECT_LE(largest_difference(chunked, whole), 2);
  }
}

TEST_F(Volumes, AUsersSourceDrawsAsTheSameVoxelsInAFileDo) {
  // Only channel 1 at time step 2 has the blobs where the file has them.
  struct Drifting : VolumeSource {
    Drifting()
        : VolumeSource({.name = "blobs",
                        .size = blobs_size,
                        .type = ScalarType::float32,
                        .channels = 2,
                        .time_steps = 3}) {}
    void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
      const glm::ivec3 drift(10 * (1 - region.selection.channel), 10 * (2 - region.selection.time), 0);
      const std::vector<float> values = voxels_of(
          region.box.size(), [&](glm::vec3 at) { return blobs(at + glm::vec3(region.box.min + drift)); });
      std::ranges::copy(std::as_bytes(std::span(values)), voxels.begin());
    }
  };
  const std::filesystem::path path = write_raw<float>("float32", blobs_size, blobs);
  const Picture of_file = shoot_volume([&](App&) { return Scan(VolumeFile(path)); });
  EXPECT_GT(count_lit(of_file, {0, 0}, {200, 100}), 1000);
  const auto of_source = [&](VolumeSelection selection) {
    return shoot_volume([&](App&) { return Scan(std::make_shared<Drifting>(), selection); });
  };
  EXPECT_TRUE(same_pixels(of_source({.channel = 1, .time = 2}), of_file));
  EXPECT_GT(largest_difference(of_source({.channel = 0, .time = 2}), of_file), 20);
  EXPECT_GT(largest_difference(of_source({.channel = 1, .time = 1}), of_file), 20);
}

TEST_F(Volumes, NoReportNamesAPrivateSource) {
  struct Secret : VolumeSource {
    Secret() : VolumeSource({.name = "Secret", .size = {4, 4, 4}, .is_private = true}) {}
    void fill(const VoxelRegion& /*region*/, std::span<std::byte> voxels) const override {
      std::ranges::fill(voxels, std::byte{1});
    }
  };
  shoot_volume([](App&) { return Scan(std::make_shared<Secret>()); });
  EXPECT_THAT(read_file(options.report), testing::AllOf(testing::HasSubstr("volume 'scan'"),
                                                        testing::Not(testing::HasSubstr("Secret"))));
}

TEST_F(Volumes, ImagesOnAGpuShowWhatBuffersDo) {
  shading = 0;
  TestDriver driver;
  const auto whole_blobs = [](glm::vec3 at) { return std::floor(blobs(at)); };
  const std::array paths = {write_raw<std::uint8_t>("uint8", blobs_size, whole_blobs),
                            write_raw<std::int16_t>("int16", blobs_size, whole_blobs),
                            write_raw<double>("float64", blobs_size, whole_blobs)};
  const Picture from_buffers = shoot_volume([&](App&) { return Scan(VolumeFile(paths[0])); });
  driver.behaviour().discrete = true;
  for (const std::filesystem::path& path : paths) {
    EXPECT_LE(largest_difference(shoot_volume([&](App&) { return Scan(VolumeFile(path)); }), from_buffers), 2)
        << path;
  }
  const Picture from_image = shoot_volume([&](App& app) {
    const auto image = app.image<float>("image", {90, 70, 60});
    image.write(voxels_of(blobs_size, whole_blobs));
    return Grid{.values = image};
  });
  EXPECT_LE(largest_difference(from_image, from_buffers), 2);
}

TEST_F(Volumes, AGpuThatDoesNotInterpolateImagesShowsWhatBuffersDo) {
  shading = 0;
  TestDriver driver;
  const auto whole_blobs = [](glm::vec3 at) { return std::floor(blobs(at)); };
  const std::filesystem::path path = write_raw<std::uint8_t>("uint8", blobs_size, whole_blobs);
  const auto scan = [&](App&) { return Scan(VolumeFile(path)); };
  const Picture from_buffers = shoot_volume(scan);
  driver.behaviour().discrete = true;
  driver.behaviour().never_interpolates = true;
  EXPECT_LE(largest_difference(shoot_volume(scan), from_buffers), 2);
  const Picture from_image = shoot_volume([&](App& app) {
    const auto image = app.image<float>("image", {90, 70, 60});
    image.write(voxels_of(blobs_size, whole_blobs));
    return Grid{.values = image};
  });
  EXPECT_LE(largest_difference(from_image, from_buffers), 2);
}

TEST_F(Volumes, AGpuThatInterpolatesImagesKeepsAScanInThem) {
  TestDriver driver({.discrete = true});
  if (choose_device(list_devices()).name.starts_with("llvmpipe"))
    GTEST_SKIP() << "llvmpipe does not interpolate images rightly.";
  const auto whole_blobs = [](glm::vec3 at) { return std::floor(blobs(at)); };
  for (const std::filesystem::path& path : {write_raw<std::uint8_t>("uint8", blobs_size, whole_blobs),
                                            write_raw<std::int16_t>("int16", blobs_size, whole_blobs),
                                            write_raw<float>("float32", blobs_size, whole_blobs)}) {
    const std::uint64_t before = driver.counters().images;
    shoot_volume([&](App&) { return Scan(VolumeFile(path)); });
    EXPECT_GT(driver.counters().images - before, 8U) << path;
  }
}

TEST_P(VolumesOnEither, ThirtyMebibytesRenderTheSameUnderABudgetOfTwelve) {
  std::string slice =
      packed<std::uint8_t>(voxels_of({320, 320, 1}, [](glm::vec3 at) { return blobs(at / 3.0f); }));
  std::string bytes;
  for (int z = 0; z < 308; ++z) {
    std::ranges::rotate(slice, slice.begin() + 321);
    bytes += slice;
  }
  const std::filesystem::path path = scratch.write("v_320x320x308_uint8.raw", bytes);
  shading = 0;
  options.size = {320, 240};
  const Picture ample = shoot_volume([&](App&) { return Scan(VolumeFile(path)); });
  EXPECT_GT(report()["memory"]["peak"], 30 * mib);
  options.bridge.device.memory.budget = 12 * mib;
  EXPECT_TRUE(same_pixels(shoot_volume([&](App&) { return Scan(VolumeFile(path)); }), ample));
  EXPECT_LE(report()["memory"]["peak"], 12 * mib);
  EXPECT_EQ(report()["memory"]["host"], 0);
}

TEST_F(Volumes, MovingIsCoarseAndRestingConvergesToTheExactPicture) {
  const std::filesystem::path path = write_raw<float>("float32", blobs_size, blobs);
  const Picture exact = shoot_volume([&](App&) { return Scan(VolumeFile(path)); });
  const Bytes overhead = report()["memory"]["peak"].get<Bytes>() - report()["memory"]["compute"].get<Bytes>();
  options.bridge.device.memory.budget = overhead + std::filesystem::file_size(path) / 2;
  options.frames = 100'000;
  const Picture rested = shoot([&](App& app) {
    const Scan scan{VolumeFile(path)};
    const Volume view{.data = scan, .range = ValueRange{20, 250}, .density = 20};
    std::uint64_t launches = 0;
    int refined = 0;
    for (Frame& frame : app.frames()) {
      frame.draw(view);
      if (frame.index() >= 1 && frame.index() <= 6) frame.camera().yaw += frame.index() <= 3 ? 10 : -10;
      if (frame.index() <= 7) {
        EXPECT_FALSE(frame.was_refined()) << frame.index();
      } else if (frame.was_refined() && ++refined == 1) {
        launches = app.device().stats().launches;
      } else if (refined == 3) {
        EXPECT_EQ(app.device().stats().launches, launches) << "at rest, a frame casts no rays";
        break;
      }
    }
  });
  EXPECT_TRUE(same_pixels(rested, exact));
}

TEST_F(Volumes, AGridThatChangesIsDrawnAnew) {
  options.frames = 3;
  const Picture picture = shoot([](App& app) {
    app.camera() = head_on(CameraMode::flat);
    const auto vectors = app.shared_buffer<glm::vec4>("vectors", 8 * 8 * 8);
    for (Frame& frame : app.frames()) {
      vectors.fill(frame.index() < 2 ? glm::vec4(0) : glm::vec4(0.3f, 0, 0, -0.4f));
      frame.draw(Volume{.data = Grid{vectors, glm::ivec3(8), glm::vec3(1), glm::vec3(-4)},
                        .transfer = fog(),
                        .density = 2,
                        .shading = 0});
    }
  });
  EXPECT_NEAR(light_at(picture, 100, 50), 1 - std::exp(-1.0), 0.01);
}

// Pictures that are not saved, as in a window. A CPU device redraws them only when it notices a change.
class VolumesAtRest : public Volumes {
 protected:
  VolumesAtRest() { options.frames = 100'000; }

  /// Draws `grid` until its picture is final, and tells whether anything shows at `pixel`.
  static bool shows(App& app, const Grid& grid, glm::vec2 pixel, double clip_from_z = 0) {
    const Volume view{.data = grid, .transfer = fog(), .clip = {{0, 0, clip_from_z}, {1, 1, 1}}};
    app.camera() = head_on(CameraMode::flat);
    app.next_frame()->draw(view);
    while (true) {
      Frame& frame = *app.next_frame();
      frame.draw(view);
      if (frame.was_refined()) return frame.pick(pixel).has_value();
    }
  }
};

TEST_F(VolumesAtRest, OneChangedVoxelIsNoticed) {
  App app(options);
  // The change leaves the least and greatest value of every cell as they were.
  const auto values =
      managed(app, voxels_of(glm::ivec3(8), [](glm::vec3 at) { return at.y < 1 ? 1.0f : 0.0f; }));
  const Grid grid{values, glm::ivec3(8), glm::vec3(1), glm::vec3(-4)};
  EXPECT_FALSE(shows(app, grid, {105, 45}));
  values.fill(1, {4 + 8 * (4 + 8 * 4), 1});
  EXPECT_TRUE(shows(app, grid, {105, 45}));
}

TEST_F(VolumesAtRest, AnotherSizeOfTheSameBufferIsNoticed) {
  App app(options);
  const auto values = managed(app, std::vector(64, 1.0f));
  EXPECT_FALSE(shows(app, {values, {2, 8, 4}, glm::vec3(1), glm::vec3(-4)}, {125, 85}));
  EXPECT_TRUE(shows(app, {values, {8, 2, 4}, glm::vec3(1), glm::vec3(-4)}, {125, 85}));
}

TEST_F(VolumesAtRest, ContentsThatMoveFromOneChunkToAnotherAreNoticed) {
  App app(options);
  const auto values = app.chunked_buffer<float>("values", 512, 256);
  const Grid grid{values, glm::ivec3(8), glm::vec3(1), glm::vec3(-4)};
  // The clip box leaves only a part of the second chunk.
  values.fill(1, {0, 256});
  EXPECT_FALSE(shows(app, grid, {100, 50}, 0.7));
  values.fill(0, {0, 256});
  values.fill(1, {256, 256});
  EXPECT_TRUE(shows(app, grid, {100, 50}, 0.7));
}

TEST_F(Volumes, APictureAtRestNoticesGeometryMovingThroughIt) {
  options.frames = 100'000;
  const Scan scan(
      VolumeFile(write_raw<std::uint8_t>("uint8", glm::ivec3(8), [](glm::vec3) { return 1.0f; })));
  const Picture picture = shoot([&](App& app) {
    app.camera() = head_on(CameraMode::flat);
    for (Frame& frame : app.frames()) {
      const bool moves = frame.was_refined();
      frame.draw(Volume{.data = scan, .transfer = fog(), .density = 1, .shading = 0});
      frame.draw(
          Mesh{.positions = shared(app, rectangle({0, 0}, {4, 4}, moves ? 5.5f : 1.5f)), .color = black});
      if (moves) break;
    }
  });
  EXPECT_NEAR(light_at(picture, 120, 30), 1 - std::exp(-0.25), 0.03);
}

}  // namespace tandem::test
