// What rays through a volume show.

#include "volumes.hpp"
#include "views/views.hpp"

namespace tandem::test {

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

TEST_F(Volumes, AThinLineInFrontHasNoGaps) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Volume{.data = cube(app, [](glm::vec3) { return 1.0f; }),
                      .transfer = fog(red),
                      .density = 99,
                      .shading = 0});
    frame.draw(Lines{.positions = shared<glm::vec3>(app, {{-4, -1, 4.5f}, {4, 0.3f, 4.5f}}),
                     .width = 1.0f,
                     .color = green});
  });
  for (int x = 62; x < 138; ++x) {
    int greenest = 0;
    for (int y = 40; y < 70; ++y) greenest = std::max<int>(greenest, picture.at(x, y).g);
    EXPECT_GE(greenest, 186) << x;
  }
}

TEST_F(Volumes, AnEditOfAnAutomaticRangeHoldsOnlyForItsData) {
  const Volume plain{.shading = 0};
  const std::string function = TransferFunction::from_colormap(plain.map, {}, plain.opacity).to_string();
  options.transfer_functions = {{function + " over caf%E9", "0:#00ff00:1,1:#00ff00:1"}};
  const auto shoot_named = [&](const std::string& name) {
    return shoot_frames([&](App& app, Frame& frame) {
      const auto values = app.buffer<float>(name, 8);
      values.write(std::array{0.0f, 0.0f, 0.0f, 0.0f, 9.0f, 9.0f, 9.0f, 9.0f});
      Volume view = plain;
      view.data = Grid{values, glm::ivec3(2), glm::vec3(4), glm::vec3(-4)};
      frame.draw(view);
    });
  };
  EXPECT_THAT(shoot_named("caf\xE9").at(100, 50), Shows(green));
  const Picture other = shoot_named("other");
  options.transfer_functions = {};
  EXPECT_TRUE(same_pixels(other, shoot_named("other")));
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
    ASSERT_TRUE(scan.wait(60));
    const Volume view{.data = scan, .mode = VolumeMode::maximum, .range = ValueRange{0, 3000}};
    Frame* frame = app.next_frame();
    // MetaImage is always anatomical: without a matrix, it is turned half round about z.
    const bool is_turned = scan.info().directions[1].y < 0;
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

TEST_P(VolumesOnEither, MaximumAndSurfaceFindTheirPlaces) {
  const auto ball = [](glm::vec3 at) { return 1 - glm::length(at - 16.0f) / 16; };
  const Picture highest = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(
        Volume{.data = cube(app, ball), .mode = VolumeMode::maximum, .transfer = {{{0, black}, {1, white}}}});
  });
  EXPECT_NEAR(highest.at(120, 50).r, 255 * (1 - 20.5 / 40), 2);

  options.frames = 2;
  options.background = Color::clear;
  std::optional<Pick> pick;
  const Picture surface = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(
        Volume{.data = cube(app, ball), .mode = VolumeMode::surface, .transfer = fog(green), .level = 0.25f});
    pick = frame.pick({118, 50});
  });
  EXPECT_NEAR(area_of(surface), 3.1416 * 30 * 30, 30);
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

TEST_F(Volumes, MistakesAreNamed) {
  App app(options);
  const auto values = app.buffer<float>("field", 100);
  const auto refuses = [](const auto& view, const std::string& cause) {
    return fails_with(ErrorCode::invalid_argument, {cause}, [&] { engine::make_view(view); });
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
