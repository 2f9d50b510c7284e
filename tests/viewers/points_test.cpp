#include <cmath>
#include <numeric>
#include <random>
#include <support/data_files.hpp>
#include <support/studio.hpp>
#include <support/test_driver.hpp>

#include "app/session.hpp"
#include "util/internals.hpp"

namespace tandem::test {

class KernelPoints : public Studio {
 protected:
  static constexpr glm::dvec3 las_origin{500000, 5000000, 0};

  // Rolling ground, 14 m by 7 m around (0, 0), in no order. Many points share a pixel, and some a depth.
  static std::vector<LasPoint> ground(std::size_t count) {
    std::mt19937 random(7);
    std::vector<LasPoint> points(count);
    for (LasPoint& point : points) {
      const int x = static_cast<int>(random() % 1400) - 700;
      const int y = static_cast<int>(random() % 700) - 350;
      point = {{x, y, static_cast<int>(100 * std::sin(x / 90.0) * std::cos(y / 70.0))},
               {static_cast<std::uint16_t>(random()), 9000, static_cast<std::uint16_t>(random())}};
    }
    return points;
  }

  Picture shoot_cloud(const std::filesystem::path& path, Cloud (*change)(Cloud) = nullptr) {
    const Cloud view{.points = PointCloud(open_points(path))};
    return shoot([&](App& app) {
      app.camera().up = UpAxis::z;
      for (Frame& frame : app.frames()) frame.draw(change != nullptr ? change(view) : view);
    });
  }

  Picture shoot_many_dots() {
    return shoot([&](App& app) {
      const std::vector<LasPoint> points = ground(100'000);
      const auto positions = app.chunked_buffer<glm::vec3>(
          "positions", points.size(), 7000, [&](std::size_t first, std::span<glm::vec3> chunk) {
            for (glm::vec3& position : chunk)
              position = std::bit_cast<glm::ivec3>(points[first++].centimetres);
          });
      const auto colors = app.chunked_buffer<std::uint32_t>(
          "colours", points.size(), 9000, [&](std::size_t first, std::span<std::uint32_t> chunk) {
            for (std::uint32_t& color : chunk) color = points[first++].color[0] * 251;
          });
      for (Frame& frame : app.frames())
        frame.draw(Points{.positions = positions, .radius = 4.0f, .color = colors});
    });
  }

  // What is on the device besides the points.
  Bytes overhead() const {
    return report()["memory"]["render"].get<Bytes>() + report()["memory"]["shared"].get<Bytes>();
  }
};

TEST_F(KernelPoints, DotsHaveTheirPlaceColourSizeAndDepth) {
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture picture = shoot_frames(
        [](App& app, Frame& frame) {
          frame.draw(
              Points{.positions = managed<glm::vec3>(
                         app, {{-5, 2, 0}, {0, 0, -1}, {0, 0, 1}, {5, -2, -2}, {8, 0, 0}, {NAN, 0, 0}}),
                     .radius = 0.5f,
                     .radii = managed<float>(app, {2, 1, 1, 1, 0, 1}),
                     .color = managed<std::uint32_t>(app, {0xFF, 0xFF, 0xFF00, 0xFF00, 0xFF, 0xFF})});
          frame.draw(Mesh{.positions = shared(app, rectangle({-0.2f, -4}, {7, 0.2f})), .color = blue});
        },
        mode);
    EXPECT_THAT(picture.at(50, 30), Shows(red));
    EXPECT_NEAR(count_lit(picture, {30, 10}, {40, 40}), 314, 8);
    EXPECT_THAT(picture.at(100, 50), Shows(green)) << "the nearer dot hides the further, and the mesh";
    EXPECT_THAT(picture.at(mode == CameraMode::flat ? 150 : 136, mode == CameraMode::flat ? 70 : 64),
                ShowsLit(blue));
    EXPECT_THAT(picture.at(180, 50), Shows(black));
  }
}

TEST_F(KernelPoints, DotsFollowACountOnTheDeviceAndCanBePicked) {
  std::optional<Pick> pick;
  std::optional<Pick> beyond;
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    const auto positions = app.chunked_buffer<glm::vec2>("positions", 5, 2);
    positions.write(std::vector<glm::vec2>{{-6, 0}, {-3, 0}, {0, 2}, {3, 0}, {6, 0}});
    frame.draw(
        Points{.positions = positions,
               .count = managed<std::uint32_t>(app, {3}),
               .color = ColorBy{managed<float>(app, {0, 1, 10, 0, 0}), Colormap::gray, ValueRange{0, 10}}});
    pick = frame.pick({102, 31});
    beyond = frame.pick({130, 50});
  });
  EXPECT_THAT(picture.at(100, 30), Shows(white));
  EXPECT_EQ(count_lit(picture, {110, 0}, {90, 100}), 0);
  ASSERT_TRUE(pick);
  EXPECT_EQ(pick->index, 2);
  EXPECT_EQ(pick->value, 10);
  EXPECT_TRUE(pick->position == glm::dvec3(0, 2, 0));
  EXPECT_FALSE(beyond);
}

TEST_F(KernelPoints, ABudgetForHalfThePointsGivesTheSamePixels) {
  const std::filesystem::path path = scratch.write("ground.las", las_file(ground(200'000)));
  options.frames = 3;
  for (const auto& [bytes, picture] :
       {std::pair<Bytes, std::function<Picture()>>{200'000 * 12, [&] { return shoot_cloud(path); }},
        {100'000 * 16, [&] { return shoot_many_dots(); }}}) {
    options.bridge.device.memory.budget = {};
    const Picture ample = picture();
    EXPECT_EQ(report()["memory"]["evictions"], 0);
    EXPECT_GT(count_lit(ample, {0, 0}, {200, 100}), 2500);
    const Bytes budget = overhead() + bytes / 2;
    options.bridge.device.memory.budget = budget;
    EXPECT_TRUE(same_pixels(picture(), ample));
    EXPECT_GT(report()["memory"]["evictions"], 8);
    EXPECT_LE(report()["memory"]["peak"], budget);
  }
}

TEST_F(KernelPoints, ALargerFramebufferAloneCausesEvictions) {
  const std::filesystem::path path = scratch.write("ground.las", las_file(ground(200'000)));
  options.size = {320, 180};
  const Picture ample = shoot_cloud(path);
  options.bridge.device.memory.budget = overhead() + 2 * mib;
  options.size = {200, 100};
  shoot_cloud(path);
  EXPECT_EQ(report()["memory"]["evictions"], 0);
  options.size = {320, 180};
  EXPECT_TRUE(same_pixels(shoot_cloud(path), ample));
  EXPECT_GT(report()["memory"]["evictions"], 0);
}

TEST_F(KernelPoints, TwoPassesOf32BitsGiveTheSamePixelsAsOneOf64) {
  const std::filesystem::path path = scratch.write("ground.las", las_file(ground(100'000)));
  TestDriver driver;
  if (!choose_device(list_devices()).has_extension("cl_khr_int64_extended_atomics"))
    GTEST_SKIP() << "this device has no 64-bit atomics, so every other test takes the two passes";
  const auto pictures = [&] {
    return std::array{shoot_cloud(path), shoot_many_dots(), shoot_cloud(path, [](Cloud view) {
                        view.point_size = 5;
                        return view;
                      })};
  };
  const std::array wide = pictures();
  EXPECT_THAT(report()["buffers"].dump(), testing::HasSubstr("point pixels"));
  driver.behaviour().hidden_extensions = "cl_khr_int64_extended_atomics";
  const std::array narrow = pictures();
  EXPECT_THAT(report()["buffers"].dump(), testing::HasSubstr("point depths"));
  for (std::size_t i = 0; i < wide.size(); ++i) EXPECT_TRUE(same_pixels(wide[i], narrow[i])) << i;
}

TEST_F(KernelPoints, EachPixelOfACloudShowsItsNearestPoint) {
  // Two dense sheets, 4 m square, in one set of clusters. The green one is in front, and covers the left
  // half.
  std::vector<LasPoint> points;
  for (int i = 0; i < 200 * 200; ++i) {
    const int x = i % 200 * 2 - 199;
    const int y = i / 200 * 2 - 199;
    points.push_back({{x, y, 0}, {255, 0, 0}});
    if (x < 0) points.push_back({{x, y, 2}, {0, 255, 0}});
  }
  const PointCloud cloud(open_points(scratch.write("sheets.las", las_file(points))));
  const Picture picture = shoot([&](App& app) {
    app.camera() = head_on(CameraMode::flat);
    app.camera().target = las_origin;
    for (Frame& frame : app.frames()) frame.draw(Cloud{.points = cloud, .eye_dome = 0});
  });
  EXPECT_EQ(cloud.size(), points.size());
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), 40 * 40);
  for (int i = 0; i < 40 * 40; ++i)
    ASSERT_THAT(picture.at(80 + i % 40, 30 + i / 40), Shows(i % 40 < 20 ? green : red)) << i;
}

TEST_F(KernelPoints, ACloudIsColouredAsAskedAndPicksTheFilesOwnCoordinates) {
  const PointCloud cloud(
      open_points(scratch.write("three.las", las_file({{{-800, 0, -100}, {0, 0, 65535}, 900, 2},
                                                       {{0, 0, 0}, {9, 9, 9}, 500, 1},
                                                       {{801, 303, 105}, {65535, 0, 0}, 100, 6}}))));
  std::optional<PointRecord> picked;
  options.frames = 5;
  options.screenshot.clear();
  options.record = scratch / "frame.png";
  options.size = {800, 400};
  App app(options);
  app.camera() = head_on(CameraMode::flat);
  app.camera().target = las_origin;
  for (Frame& frame : app.frames()) {
    frame.draw(Cloud{.points = cloud,
                     .color = static_cast<CloudColor>(frame.index()),
                     .map = Colormap::gray,
                     .eye_dome = 0});
    if (frame.index() == 1) picked = cloud.nearest(frame.pick({722, 78}).value().position);
  }
  app.close();
  std::vector<std::filesystem::path> frames;
  for (const auto& entry : std::filesystem::directory_iterator(scratch.path())) {
    if (entry.path().extension() == ".png") frames.push_back(entry.path());
  }
  std::ranges::sort(frames);
  const std::array left = {blue, blue, black, white, Color::hex(0xB08454)};
  for (std::size_t i = 0; i < left.size(); ++i)
    EXPECT_THAT(read_png(frames.at(i)).at(80, 200), Shows(left[i])) << i;
  EXPECT_THAT(read_png(frames[0]).at(720, 79), Shows(red));
  ASSERT_TRUE(picked);
  EXPECT_DOUBLE_EQ(picked->position.x, 500008.01);
  EXPECT_DOUBLE_EQ(picked->position.y, 5000003.03);
  EXPECT_EQ(classification_name(picked->classification), "building");
}

TEST_F(KernelPoints, CloudsAndOtherViewsStandAtTheirOwnCoordinates) {
  const auto tile = [&](const std::string& name, int x, std::array<std::uint16_t, 3> color) {
    std::vector<LasPoint> points(100 * 100);
    for (int i = 0; i < 100 * 100; ++i) points[i] = {{x + i % 100 * 2 + 1, i / 100 * 2 + 1, 0}, color};
    return PointCloud(open_points(scratch.write(name, las_file(points))));
  };
  const PointCloud west = tile("west.las", -600, {255, 0, 0});
  const PointCloud east = tile("east.las", 300, {0, 255, 0});
  std::optional<Pick> pick;
  options.frames = 2;
  options.record = scratch / "frame.png";  // So that the first frame waits for the points too.
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.camera().target = las_origin;
    frame.draw(Cloud{.points = west, .eye_dome = 0});
    frame.draw(Cloud{.points = east, .eye_dome = 0});
    frame.draw(Points{.positions = managed<glm::dvec3>(app, {las_origin + glm::dvec3(0.25, -2, 0)}),
                      .radius = 0.2f,
                      .color = blue});
    pick = frame.pick({140.5f, 40.5f});
  });
  EXPECT_EQ(count_lit(picture, {40, 30}, {20, 20}), 400);
  EXPECT_EQ(count_lit(picture, {130, 30}, {20, 20}), 400);
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 60}), 800);
  EXPECT_THAT(picture.at(50, 40), Shows(red));
  EXPECT_THAT(picture.at(140, 40), Shows(green));
  EXPECT_THAT(picture.at(102, 70), ShowsLit(blue));
  ASSERT_TRUE(pick);
  EXPECT_NEAR(pick->position.x, 500004.05, 0.01);
  EXPECT_NEAR(pick->position.y, 5000000.95, 0.01);
}

TEST_F(KernelPoints, ASavedCameraCountsFromTheMiddleOfTheCloud) {
  for (const double unit : {1.0, 1e12}) {
    const std::string text = fmt::format("x,y,z\n{0},{1},0\n{2},{1},0\n{3},{1},0\n", 996 * unit, 50 * unit,
                                         1000 * unit, 1002 * unit);
    const PointCloud cloud(open_points(scratch.write("row.csv", text)));
    options.cameras[""] = {
        .mode = CameraMode::flat, .target = glm::dvec3(1, 2, 0), .distance = 5, .field_of_view = 90};
    std::map<std::string, Camera> saved;
    const Picture picture = shoot([&](App& app) {
      for (Frame& frame : app.frames()) frame.draw(Cloud{.points = cloud});
      EXPECT_TRUE(app.camera().target == glm::dvec3(1001, 52, 0) * unit);
      saved = engine::Internals::session(app).controls().cameras.for_settings();
    });
    for (const int x : {50, 90, 110}) EXPECT_GT(count_lit(picture, {x - 1, 69}, {2, 2}), 0) << x;
    EXPECT_TRUE(saved[""].target == glm::dvec3(1, 2, 0));
    EXPECT_FLOAT_EQ(saved[""].distance, 5);
  }
}

TEST_F(KernelPoints, DegreesDepthsAndLargeIntensitiesDrawAsTheirPlainEquals) {
  const auto picture_of = [&](std::string text, CloudColor color, const auto& row) {
    for (const LasPoint& point : ground(3000))
      text += row(glm::dvec3(std::bit_cast<glm::ivec3>(point.centimetres)));
    const PointCloud cloud(open_points(scratch.write("cloud.csv", text)));
    options.size = {600, 200};
    return shoot([&](App& app) {
      app.camera().up = UpAxis::z;
      Frame& frame = *app.next_frame();
      frame.draw(Cloud{.points = cloud, .color = color, .eye_dome = 0});
      // The bars have other numbers.
      for (const char* label : {"height", "depth", "intensity"})
        frame.color_bar({.label = label, .hidden = true});
    });
  };
  const auto differences = [](const Picture& a, const Picture& b) {
    return std::transform_reduce(a.pixels.begin(), a.pixels.end(), b.pixels.begin(), 0, std::plus{},
                                 [](Pixel p, Pixel q) { return std::abs(p.g - q.g) > 8 ? 1 : 0; });
  };
  const auto plain = [](glm::dvec3 p) { return fmt::format("{},{},{},{}\n", p.x, p.y, p.z, p.x); };
  const Picture heights = picture_of("x,y,z,value\n", CloudColor::height, plain);
  ASSERT_GT(count_lit(heights, {0, 0}, {420, 200}), 5000);
  const auto in_degrees = [](glm::dvec3 p) {
    return fmt::format("{},{},{}\n", 60 + p.y / 111'195, 11 + p.x / 55'597.5, p.z / 0.3048);
  };
  EXPECT_LT(differences(picture_of("lat,lon,alt_ft\n", CloudColor::height, in_degrees), heights), 300);
  for (const double sign : {1.0, -1.0}) {
    const auto as_depth = [&](glm::dvec3 p) {
      return fmt::format("{},{},{}\n", p.x, p.y, sign * (500 - p.z));
    };
    EXPECT_LT(differences(picture_of("x,y,depth\n", CloudColor::height, as_depth), heights), 300) << sign;
  }
  const auto pressures = [](glm::dvec3 p) {
    return fmt::format("{},{},{},{}\n", p.x, p.y, p.z, 101325 + p.x * 1e-6);
  };
  EXPECT_LT(differences(picture_of("x,y,z,value\n", CloudColor::intensity, pressures),
                        picture_of("x,y,z,value\n", CloudColor::intensity, plain)),
            300);
}

TEST_F(KernelPoints, OutlyingAndTinyIntensitiesHaveTheColoursOfTheirValues) {
  // The first point lies alone at the middle of the picture, and the range puts it halfway along the map.
  const auto color_of_first = [&](double value, ValueRange range, Scale scale, const auto& other) {
    std::string text = fmt::format("x,y,z,value\n0,0,0,{}\n", value);
    for (int i = 0; i < 1000; ++i)
      text += fmt::format("{},{},0,{}\n", i % 40 * 0.1 - 8, i * 0.0025, other(i));
    const Cloud view{.points = PointCloud(open_points(scratch.write("cloud.csv", text))),
                     .color = CloudColor::intensity,
                     .map = {red, blue},
                     .point_size = 6,
                     .eye_dome = 0,
                     .range = range,
                     .scale = scale};
    return shoot_frames([&](App&, Frame& frame) {
             frame.draw(view);
             frame.color_bar({.label = "intensity", .hidden = true});
           })
        .at(100, 50);
  };
  const auto even = [](int i) { return 100 + i * 0.01; };
  const auto decades = [](int i) { return std::pow(10.0, i * 0.012 - 6); };
  const Pixel halfway = color_of_first(105, {100, 110}, Scale::linear, even);
  ASSERT_GT(std::min(halfway.r, halfway.b), 100);
  for (const Pixel found : {color_of_first(5e4, {0, 1e5}, Scale::linear, even),
                            color_of_first(-400, {-800, 0}, Scale::linear, even),
                            color_of_first(1e-4, {1e-5, 1e-3}, Scale::log, decades),
                            color_of_first(3e7, {0, 6e7}, Scale::linear, decades)})
    EXPECT_NEAR(found.r, halfway.r, 4);
  EXPECT_THAT(color_of_first(NAN, {0, 1}, Scale::linear, even), Shows(Color::hex(0xFF00FF)));
}

TEST_F(KernelPoints, TheNotesOfAFileAreLoggedOnceUnlessTheProgramShowsThem) {
  const PointCloud cloud(open_points(scratch.write("cloud.xyz", "1 2 3\nnan 0 0\n4 5 6\n")));
  options.frames = 2;
  shoot_frames([&](App&, Frame& frame) { frame.draw(Cloud{.points = cloud}); });
  EXPECT_THAT(warnings, testing::ElementsAre(testing::ContainsRegex("cloud.xyz: .*left out")));
  const PointCloud again(open_points(scratch / "cloud.xyz"));
  shoot_frames([&](App&, Frame& frame) { frame.draw(Cloud{.points = again}, {.logs_notes = false}); });
  EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(KernelPoints, EyeDomeLightingDarkensWhatLiesBehindAnEdge) {
  std::vector<LasPoint> points(10'000);
  for (int i = 0; i < 100 * 100; ++i)
    points[i] = {{i % 100 * 4, i / 100 * 4, i % 100 < 50 ? 100 : 0}, {255, 255, 255}};
  const PointCloud cloud(open_points(scratch.write("step.las", las_file(points))));
  const Picture picture = shoot_frames([&](App&, Frame& frame) {
    frame.camera().target = cloud.survey().origin;
    frame.draw(Cloud{.points = cloud, .point_size = 0});
  });
  std::vector<int> dark;
  for (int x = 85; x < 115; ++x) {
    if (picture.at(x, 50).r < 200) dark.push_back(x);
  }
  EXPECT_THAT(dark, testing::ElementsAre(testing::AllOf(testing::Ge(99), testing::Le(101))));
}

TEST_F(KernelPoints, ChunksOutOfViewAreNotLaunched) {
  const std::filesystem::path path = scratch.write("ground.las", las_file(ground(100'000)));
  const auto launches_from = [&](float distance) {
    const PointCloud cloud(open_points(path));
    App app(options);
    app.camera() = {
        .mode = CameraMode::flat, .target = las_origin + glm::dvec3(5, 2, 0), .distance = distance};
    for (Frame& frame : app.frames()) frame.draw(Cloud{.points = cloud});
    return app.device().stats().launches;
  };
  EXPECT_LT(launches_from(0.5f) * 3, launches_from(50));
}

TEST_F(KernelPoints, AFaultFoundWhileLoadingReachesTheProgram) {
  std::string text;
  for (int i = 0; i < 900'000; ++i) text += i == 700'001 ? "1 2 x\n" : "1 2 3\n";
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"long.xyz", "line 700002"},
                         [&] { shoot_cloud(scratch.write("long.xyz", text)); }));
}

}  // namespace tandem::test
