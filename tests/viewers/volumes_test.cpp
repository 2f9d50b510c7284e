#include <cmath>
#include <support/studio.hpp>
#include <support/test_driver.hpp>
#include <support/volume_files.hpp>

namespace tandem::test {

class Volumes : public Studio {
 protected:
  using Function = std::function<float(glm::vec3 middle_of_voxel)>;

  static std::vector<float> voxels_of(glm::ivec3 size, const Function& value) {
    std::vector<float> values;
    values.reserve(voxel_count(size));
    for (int i = 0; i < size.x * size.y * size.z; ++i)
      values.push_back(value(glm::vec3(i % size.x, i / size.x % size.y, i / size.x / size.y) + 0.5f));
    return values;
  }

  // 32 voxels each way, filling the cube from -4 to 4. So (x, y) in voxels falls on pixel (60 + 2.5 x, 90
  // - 2.5 y).
  static Grid cube(App& app, const Function& value) {
    return {managed(app, voxels_of(glm::ivec3(32), value)), glm::ivec3(32), glm::vec3(0.25f), glm::vec3(-4)};
  }

  template <class T>
  std::filesystem::path write_raw(std::string_view type, glm::ivec3 size, const Function& value) const {
    return scratch.write(fmt::format("v_{}x{}x{}_{}.raw", size.x, size.y, size.z, type),
                         packed<T>(voxels_of(size, value)));
  }

  // Blobs with empty space between them, from 0 to 250.
  static float blobs(glm::vec3 at) {
    return 250 * std::max(std::sin(at.x / 9) * std::sin(at.y / 7) * std::cos(at.z / 8), 0.0f);
  }
  static constexpr glm::ivec3 blobs_size{90, 70, 60};

  static TransferFunction fog(Color color = white) {
    Color clear = color;
    clear.alpha = 0;
    return {{{0, clear}, {1, color}}};
  }

  static float light_at(const Picture& picture, int x, int y) {
    return Color{picture.at(x, y).r / 255.0f}.linear().x;
  }

  static int largest_difference(const Picture& a, const Picture& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
      largest = std::max(largest, std::abs(a.pixels[i].r - b.pixels[i].r));
    return largest;
  }

  Picture shoot_volume(const std::function<VoxelSource(App&)>& data, VolumeMode mode = VolumeMode::blend) {
    return shoot([&](App& app) {
      const Volume view{
          .data = data(app), .mode = mode, .range = ValueRange{20, 250}, .density = 20, .shading = shading};
      for (Frame& frame : app.frames()) frame.draw(view);
    });
  }

  float shading = 1;
};

// A card's bricks are images, of which a launch takes several. A CPU's are buffers.
class VolumesOnEither : public Volumes, public testing::WithParamInterface<bool> {
  TestDriver driver_{{.discrete = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(CpuAndCard, VolumesOnEither, testing::Bool());

TEST_P(VolumesOnEither, ARayGivesTheKnownIntegral) {
  // Along z, the opacity x * z^2 (in shares of the side) integrates to x / 3.
  const auto value = [](glm::vec3 at) { return at.x / 32 * (at.z / 32) * (at.z / 32); };
  const Scan scan(
      VolumeFile(write_raw<float>("float32", glm::ivec3(32), value), {.spacing = glm::dvec3(0.25)}));
  for (const bool from_file : {false, true}) {
    const Picture picture = shoot([&](App& app) {
      app.camera() = head_on(CameraMode::flat);
      if (from_file) app.camera().target = glm::vec3(3.875f);
      const Volume view{.data = from_file ? VoxelSource(scan) : cube(app, value),
                        .transfer = fog(),
                        .density = 5,
                        .shading = 0};
      for (Frame& frame : app.frames()) frame.draw(view);
    });
    for (const int x : {70, 100, 130}) {
      const float expected = 1 - std::exp(-5 * (x + 0.5f - 60) / 80 / 3);
      float sum = 0;
      for (int y = 20; y < 80; ++y) sum += light_at(picture, x, y);
      EXPECT_NEAR(sum / 60, expected, 0.003) << x;
      EXPECT_NEAR(light_at(picture, x, 50), expected, 0.015) << x;
    }
    EXPECT_EQ(count_lit(picture, {0, 0}, {60, 100}), 0);
  }
}

TEST_P(VolumesOnEither, GeometryInsideHidesWhatIsBehindItAndIsVeiledByTheRest) {
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture picture = shoot_frames(
        [](App& app, Frame& frame) {
          frame.draw(Volume{.data = cube(app, [](glm::vec3) { return 1.0f; }),
                            .transfer = fog(red),
                            .density = 1,
                            .shading = 0});
          frame.draw(Mesh{.positions = shared(app, rectangle({-3, -3}, {0, 3}, 2)), .color = black});
        },
        mode);
    EXPECT_NEAR(light_at(picture, 98, 50), 1 - std::exp(-0.25), 0.03);
    EXPECT_NEAR(light_at(picture, 102, 50), 1 - std::exp(-1.0), 0.012);
  }
}

TEST_F(Volumes, LinesHideWhatIsBehindThem) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Volume{
        .data = cube(app, [](glm::vec3) { return 1.0f; }), .transfer = fog(red), .density = 1, .shading = 0});
    frame.draw(
        Lines{.positions = shared<glm::vec3>(app, {{-2, -3, 2}, {-2, 3, 2}}), .width = 9.0f, .color = black});
  });
  // A line is lifted toward the eye by half its width.
  EXPECT_NEAR(light_at(picture, 80, 50), 1 - std::exp(-(2 - 0.45) / 8), 0.015);
  EXPECT_NEAR(light_at(picture, 120, 50), 1 - std::exp(-1.0), 0.012);
}

TEST_F(Volumes, NoFormatIsMirrored) {
  // Arms along +x, +y and +z, told apart by their values.
  Voxels arms{9, 7, 5, std::vector<int>(315)};
  arms.values[7 + 9 * (1 + 7 * 1)] = 1000;
  arms.values[1 + 9 * (5 + 7 * 1)] = 2000;
  arms.values[1 + 9 * (1 + 7 * 3)] = 3000;
  std::vector<std::filesystem::path> paths = write_in_every_format(scratch, arms);
  // The same object, stored with x reversed, and a header that says so.
  Voxels reversed = arms;
  for (auto row = reversed.values.begin(); row != reversed.values.end(); row += 9) std::reverse(row, row + 9);
  const std::string data = packed<std::uint16_t>(reversed.values);
  std::string nifti = nifti1_header(reversed);
  put(nifti, 254, std::int16_t{1});
  nifti.replace(280, 48, packed<float>(std::array{-1, 0, 0, 8, 0, 1, 0, 0, 0, 0, 1, 0}));
  paths.push_back(scratch.write("reversed.nii", nifti + data));
  paths.push_back(scratch.write(
      "reversed.nrrd", nrrd_header(reversed,
                                   "type: uint16\nencoding: raw\nendian: little\nspace: LPS\n"
                                   "space directions: (1,0,0) (0,-1,0) (0,0,1)\nspace origin: (-8,0,0)\n\n") +
                           data));
  paths.push_back(scratch.write(
      "reversed.mha",
      meta_header(reversed,
                  "TransformMatrix = 1 0 0 0 -1 0 0 0 1\r\nOffset = -8 0 0\r\nElementDataFile = LOCAL") +
          data));

  options.frames = 100'000;
  App app(options);
  app.camera() = head_on(CameraMode::flat);
  app.camera().target = {4, 3, 0};
  for (const std::filesystem::path& path : paths) {
    SCOPED_TRACE(path.filename());
    const Scan scan{VolumeFile(path)};
    ASSERT_TRUE(scan.pyramid().wait(60));
    const Volume view{.data = scan, .mode = VolumeMode::maximum, .range = ValueRange{0, 3000}};
    Frame* frame = app.next_frame();
    // MetaImage is always anatomical: without a matrix, it is turned half round about z.
    const bool is_turned = scan.pyramid().info().directions[1].y < 0;
    const glm::vec3 turn(is_turned ? -1 : 1, is_turned ? -1 : 1, 1);
    frame->camera().target = glm::vec3(4, 3, 0) * turn;
    do {
      frame->draw(view);
      frame = app.next_frame();
    } while (!frame->was_refined());
    frame->draw(view);
    for (const auto& [at, value] :
         {std::pair{glm::vec3(7, 1, 1), 1000}, {{1, 5, 1}, 2000}, {{1, 1, 3}, 3000}}) {
      const std::optional<Pick> pick =
          frame->pick(glm::vec2(100, 50) + glm::vec2(10, -10) * glm::vec2((at - glm::vec3(4, 3, 0)) * turn));
      ASSERT_TRUE(pick) << value;
      EXPECT_EQ(pick->value, value);
      EXPECT_NEAR(pick->position.z, at.z, 0.5);
    }
  }
}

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

TEST_P(VolumesOnEither, SkippingLosesNoLoneVoxel) {
  // One at the corner of a cell, one at the corner of a brick, and one at the corner of the volume.
  const std::array<glm::vec3, 3> lone = {{{8.5f, 23.5f, 7.5f}, {40.5f, 39.5f, 20.5f}, {79.5f, 79.5f, 79.5f}}};
  const Scan scan(VolumeFile(write_raw<std::uint8_t>(
      "uint8", glm::ivec3(80), [&](glm::vec3 at) { return std::ranges::count(lone, at) * 1.0f; })));
  options.size = {400, 400};
  const Picture picture = shoot([&](App& app) {
    app.camera() = {
        .mode = CameraMode::flat, .target = glm::vec3(39.5f), .distance = 50, .field_of_view = 90};
    for (Frame& frame : app.frames())
      frame.draw(Volume{.data = scan, .transfer = fog(), .density = 400, .shading = 0});
  });
  // Each is a tent two voxels wide, at four pixels to the voxel.
  EXPECT_EQ(count_lit(picture, {60, 250}, {30, 30}), 64);
  EXPECT_EQ(count_lit(picture, {190, 190}, {30, 30}), 64);
  EXPECT_EQ(count_lit(picture, {340, 30}, {30, 30}), 36);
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

TEST_P(VolumesOnEither, MaximumAndSurfaceFindTheirPlaces) {
  const auto ball = [](glm::vec3 at) { return 1 - glm::length(at - 16.0f) / 16; };
  const Picture highest = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(
        Volume{.data = cube(app, ball), .mode = VolumeMode::maximum, .transfer = {{{0, black}, {1, white}}}});
  });
  EXPECT_NEAR(highest.at(120, 50).r, 255 * (1 - 20.5 / 40), 2);

  options.frames = 2;
  std::optional<Pick> pick;
  const Picture surface = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(
        Volume{.data = cube(app, ball), .mode = VolumeMode::surface, .transfer = fog(green), .level = 0.25f});
    pick = frame.pick({118, 50});
  });
  EXPECT_NEAR(count_lit(surface, {0, 0}, {200, 100}), 3.1416 * 30 * 30, 30);
  EXPECT_GT(surface.at(85, 35).g, surface.at(115, 65).g + 40) << "the light is at the upper left";
  ASSERT_TRUE(pick);
  EXPECT_NEAR(glm::length(pick->position), 3, 0.03);
}

TEST_P(VolumesOnEither, AClipBoxCutsAndNaNIsEmpty) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Volume{.data = cube(app, [](glm::vec3 at) { return at.y < 16 ? NAN : 1.0f; }),
                      .transfer = fog(),
                      .density = 1,
                      .shading = 0,
                      .clip = {{0.25f, 0, 0.5f}, {0.5f, 1, 1}}});
  });
  EXPECT_NEAR(light_at(picture, 90, 30), 1 - std::exp(-0.5), 0.01);
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), count_lit(picture, {80, 10}, {20, 40}));
}

TEST_P(VolumesOnEither, ASliceShowsItsPlaneWithDepthAndTheValueUnderThePointer) {
  options.frames = 2;
  std::optional<Pick> pick;
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(
        Slice{.data = cube(app, [](glm::vec3 at) { return std::floor(at.x) + 100 * std::floor(at.z); }),
              .position = 20 / 31.0f,
              .range = ValueRange{2000, 2031},
              .interpolate = false});
    frame.draw(Mesh{.positions = shared(app, rectangle({-9, 2}, {9, 3}, 1.3f)), .color = red});
    frame.draw(Mesh{.positions = shared(app, rectangle({-9, -3}, {9, -2}, 1.0f)), .color = red});
    pick = frame.pick({76, 49});
  });
  EXPECT_THAT(picture.at(60, 50), Shows(sample(Colormap::viridis, 0)));
  EXPECT_THAT(picture.at(101, 75), Shows(sample(Colormap::viridis, 16 / 31.0f)));
  EXPECT_THAT(picture.at(101, 25), ShowsLit(red));
  EXPECT_THAT(picture.at(59, 50), Shows(black));
  ASSERT_TRUE(pick);
  EXPECT_EQ(pick->value, 2006);
  EXPECT_EQ(pick->index, 6 + 32 * (16 + 32 * 20));
}

TEST_F(Volumes, AGridThatChangesIsDrawnAnew) {
  options.frames = 3;
  const Picture picture = shoot([](App& app) {
    app.camera() = head_on(CameraMode::flat);
    const auto vectors = app.shared_buffer<glm::vec4>("vectors", 8 * 8 * 8);
    for (Frame& frame : app.frames()) {
      vectors.fill(frame.index() < 2 ? glm::vec4(0) : glm::vec4(0.3f, 0, -0.4f, 9));
      frame.draw(Volume{.data = Grid{vectors, glm::ivec3(8), glm::vec3(1), glm::vec3(-4)},
                        .transfer = fog(),
                        .density = 2,
                        .shading = 0});
    }
  });
  EXPECT_NEAR(light_at(picture, 100, 50), 1 - std::exp(-1.0), 0.01);
}

TEST_F(Volumes, APictureAtRestNoticesOneChangedVoxel) {
  options.frames = 100'000;
  App app(options);
  app.camera() = head_on(CameraMode::flat);
  // The change leaves the least and greatest value of every cell as they were.
  const auto values =
      managed(app, voxels_of(glm::ivec3(8), [](glm::vec3 at) { return at.y < 1 ? 1.0f : 0.0f; }));
  const Volume view{.data = Grid{values, glm::ivec3(8), glm::vec3(1), glm::vec3(-4)}, .transfer = fog()};
  Frame* frame = app.next_frame();
  const auto settle = [&] {
    do {
      frame->draw(view);
      frame = app.next_frame();
    } while (!frame->was_refined());
    frame->draw(view);
    const std::optional<Pick> pick = frame->pick({105, 45});
    frame = app.next_frame();
    return pick;
  };
  EXPECT_FALSE(settle());
  values.fill(1, {4 + 8 * (4 + 8 * 4), 1});
  EXPECT_TRUE(settle());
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

TEST_F(Volumes, MistakesAreNamed) {
  App app(options);
  const auto values = app.buffer<float>("field", 100);
  const auto refuses = [](const auto& view, const std::string& cause) {
    return fails_with(ErrorCode::invalid_argument, {cause}, [&] { make_drawing(view); });
  };
  const Grid grid{values, {5, 5, 4}};
  EXPECT_TRUE(refuses(Volume{.data = Grid{values, {5, 5, 5}}}, "'field', has 100 elements"));
  EXPECT_TRUE(refuses(Volume{.data = Grid{values}}, "0x0x0"));
  EXPECT_TRUE(
      refuses(Volume{.data = Grid{app.chunked_buffer<float>("chunks", 100, 30), {5, 5, 4}}}, "whole slices"));
  EXPECT_TRUE(refuses(Volume{.data = grid, .density = NAN}, "density"));
  EXPECT_TRUE(refuses(Volume{.data = grid, .transfer = {{{1, red}, {0, red}}}}, "rising order"));
  EXPECT_TRUE(refuses(Slice{.data = grid, .normal = {}}, "normal"));
}

}  // namespace tandem::test
