// Many spheres are drawn by kernels, and few by GL. Spheres of no size make a scene of a few count as many.

#include <cmath>
#include <numbers>
#include <random>

#include <support/studio.hpp>
#include <support/test_driver.hpp>

#include "views/points/kernel_spheres.hpp"

namespace tandem::test::spheres {

struct Ball {
  glm::vec3 position{0.0f};
  float radius = 0.0f;
  std::uint32_t color = white.packed();
};
using Balls = std::vector<Ball>;

Balls padded(Balls balls) {
  balls.resize(std::max(balls.size(), engine::KernelSpheres::fewest));
  return balls;
}

Balls crowd(std::size_t count, float least_radius, float most_radius, unsigned seed = 1) {
  std::mt19937 random(seed);
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Balls balls(count);
  for (Ball& ball : balls) {
    ball = {{between(-6, 6), between(-3, 3), between(-3, 1)},
            between(least_radius, most_radius),
            static_cast<std::uint32_t>(random()) | 0xFF000000U};
  }
  return balls;
}

template <class Memory>
Points view_of(const Memory& balls) {
  return {.positions = member(balls, &Ball::position),
          .radii = member(balls, &Ball::radius),
          .color = member(balls, &Ball::color),
          .style = PointStyle::spheres};
}

int difference(Pixel a, Pixel b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

class Spheres : public Studio {
 protected:
  Picture shoot_balls(const Balls& balls, CameraMode mode,
                      const std::function<void(App&, Frame&)>& more = {}) {
    return shoot_frames(
        [&](App& app, Frame& frame) {
          frame.draw(view_of(managed(app, balls)));
          if (more) more(app, frame);
        },
        mode);
  }

  bool has_buffer(const std::string& name) const {
    return report()["buffers"].dump().find(name) != std::string::npos;
  }

  /// The kernels' picture differs from GL's at the edges, since each driver has its own way from alpha to
  /// coverage.
  static void expect_alike_within_surfaces(const Picture& by_gl, const Picture& by_kernels,
                                           int fewest_compared) {
    int compared = 0;
    for (int y = 1; y + 1 < by_gl.height; ++y) {
      for (int x = 1; x + 1 < by_gl.width; ++x) {
        int contrast = 0;
        for (int i = 0; i < 9; ++i)
          contrast = std::max(contrast, difference(by_gl.at(x, y), by_gl.at(x + i % 3 - 1, y + i / 3 - 1)));
        if (contrast > 24) continue;
        compared += by_gl.at(x, y) != Pixel{} ? 1 : 0;
        ASSERT_LE(difference(by_gl.at(x, y), by_kernels.at(x, y)), 3) << x << ", " << y;
      }
    }
    EXPECT_GE(compared, fewest_compared);
  }
};

TEST_F(Spheres, KernelsLightAndIntersectThemAsGlDoesAndLeaveItTheLargeOnes) {
  const Balls balls = {{{-6, 0, 0}, 1.2f, red.packed()},   {{-5, 1, 0}, 1.0f, green.packed()},
                       {{0, 0, -3}, 4.0f, blue.packed()},  {{0.5f, 0.5f, 0.6f}, 0.9f, white.packed()},
                       {{0, 0, -3}, 1.0f, green.packed()}, {{6, -2, 0}, 1.3f, Color::hex(0xC08040).packed()},
                       {{10, 4, 0}, 1.0f, white.packed()}, {{0, 0, 600}, 1.0f, red.packed()},
                       {{NAN, 0, 0}, 1.0f, red.packed()},  {{4, 3, 0}, -1.0f, red.packed()}};
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture by_gl = shoot_balls(balls, mode);
    EXPECT_FALSE(has_buffer("sphere samples"));
    const Picture by_kernels = shoot_balls(padded(balls), mode);
    EXPECT_TRUE(has_buffer("sphere samples"));
    EXPECT_TRUE(has_buffer("large spheres"));
    EXPECT_FALSE(has_buffer("for drawing"));
    expect_alike_within_surfaces(by_gl, by_kernels, 2000);
  }
}

TEST_F(Spheres, TheKernelsMemoryIsFreedOnceTooFewAreLeft) {
  options.frames = 2;
  shoot([](App& app) {
    const auto balls = shared(app, padded({{{0, 0, 0}, 1.0f}}));
    const Bytes before = app.device().stats().shared;
    app.camera() = head_on(CameraMode::flat);
    for (Frame& frame : app.frames()) {
      Points view = view_of(balls);
      if (frame.index() == 1) {
        EXPECT_GE(app.device().stats().shared, before + Bytes{32} * 200 * 100);
        view.count = 1;
      }
      frame.draw(view);
    }
    EXPECT_EQ(app.device().stats().shared, before);
  });
}

TEST_F(Spheres, AnEdgeCoversItsShareOfEachPixel) {
  options.background = Color{0, 0, 0, 0};
  const Picture picture = shoot_balls(padded({{{0.03f, 0.01f, 0}, 1.5f}}), CameraMode::flat);
  EXPECT_FALSE(has_buffer("multisampled"));
  int partial = 0;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const double coverage = std::clamp(15.5 - std::hypot(x + 0.5 - 100.3, y + 0.5 - 49.9), 0.0, 1.0);
      ASSERT_NEAR(picture.at(x, y).a / 255.0, coverage, 0.13) << x << ", " << y;
      partial += picture.at(x, y).a % 255 != 0 ? 1 : 0;
    }
  }
  EXPECT_GT(partial, 50);
}

TEST_F(Spheres, TheyMeetMeshesLinesFieldsAndGlassAtTheirTrueDepth) {
  const Balls balls = {{{-3, 0, 0}, 2.0f, red.packed()}, {{3, 0, 0}, 2.0f, red.packed()}};
  for (int kind = 0; kind < 4; ++kind) {
    SCOPED_TRACE(kind);
    // Each cuts a cap of about radius 1.2 off the spheres. A line is lifted toward the eye as it is drawn.
    const auto cut = [&](App& app, Frame& frame) {
      const auto plane = shared(app, rectangle({-6, -3}, {6, 3}, 1.6f));
      if (kind == 0) frame.draw(Mesh{.positions = plane, .color = blue});
      if (kind == 1) frame.draw(Mesh{.positions = plane, .color = Color{0, 0, 1, 0.9f}});
      if (kind == 2)
        frame.draw(Lines{
            .positions = shared<glm::vec3>(app, {{-6, 0, 0.7f}, {6, 0, 0.7f}}), .width = 3, .color = blue});
      if (kind == 3) {
        frame.draw(Field{.values = shared<float>(app, {0}),
                         .size = {1, 1},
                         .map = Colormap{blue, blue},
                         .origin = {-6, -3, 1.6},
                         .x_step = {12, 0, 0},
                         .y_step = {0, 6, 0}});
      }
    };
    const Picture picture = shoot_balls(padded(balls), CameraMode::flat, cut);
    EXPECT_THAT(picture.at(70 + 6, 50), ShowsLit(red));
    EXPECT_THAT(picture.at(70 + 14, 50), ShowsLit(blue));
    const Picture by_gl = shoot_balls(balls, CameraMode::flat, cut);
    for (int x = 70 - 18; x < 70 + 18; ++x) EXPECT_LE(difference(by_gl.at(x, 50), picture.at(x, 50)), 3) << x;
  }
}

TEST_F(Spheres, NoBackgroundShowsBetweenKernelSpheresAndWhatLiesBehindThem) {
  options.background = Color{0, 0, 0, 0};
  Balls balls = crowd(200, 0.05f, 0.5f);
  balls.push_back({{0, 0, -40}, 30.0f});
  const Picture picture = shoot_balls(padded(balls), CameraMode::flat);
  EXPECT_TRUE(std::ranges::all_of(picture.pixels, [](Pixel pixel) { return pixel.a == 255; }));
}

TEST_F(Spheres, ThePictureDependsOnNeitherEarlierFramesNorChunksNorViewsNorAtomics) {
  Balls balls = crowd(2 * engine::KernelSpheres::fewest, 0.02f, 0.25f);
  // These coincide, so only their order tells which shows. They are large, and far apart in the array.
  balls[7] = {{-7, 0, -2}, 4.0f, red.packed()};
  balls[50'000] = {{-7, 0, -2}, 4.0f, green.packed()};
  TestDriver driver;
  // Nothing is culled in a first frame of one chunk.
  const Picture all = shoot_balls(balls, CameraMode::orbit);
  EXPECT_GT(count_lit(all, {0, 0}, {200, 100}), 10'000);

  const auto after = [&](const Camera& before, std::size_t chunk) {
    options.frames = 3;
    return shoot([&](App& app) {
      const auto chunks = app.chunked_buffer<Ball>("balls", balls.size(), chunk);
      chunks.write(balls);
      for (Frame& frame : app.frames()) {
        app.camera() = frame.index() < 2 ? before : head_on(CameraMode::orbit);
        frame.draw(view_of(chunks));
      }
    });
  };
  const Camera nearer{.mode = CameraMode::orbit, .distance = 3.0f, .yaw = 30.0f, .field_of_view = 90.0f};
  EXPECT_TRUE(same_pixels(all, after(head_on(CameraMode::orbit), balls.size())));
  EXPECT_TRUE(same_pixels(all, after(nearer, balls.size())));
  EXPECT_TRUE(same_pixels(all, after(nearer, 30'001)));

  const auto in_two_views = [&] {
    options.frames = 2;
    const auto middle = balls.begin() + engine::KernelSpheres::fewest;
    return shoot_balls({balls.begin(), middle}, CameraMode::orbit, [&](App& app, Frame& frame) {
      frame.draw(view_of(shared(app, Balls(middle, balls.end()))));
    });
  };
  EXPECT_TRUE(same_pixels(all, in_two_views()));
  driver.behaviour().hidden_extensions = "cl_khr_int64_extended_atomics";
  EXPECT_TRUE(same_pixels(all, after(nearer, 30'001)));
  EXPECT_TRUE(same_pixels(all, in_two_views()));
}

TEST_F(Spheres, KernelsTakeLogScalesAndOuterColours) {
  const auto draw = [&](std::size_t size) {
    return shoot_frames([&](App& app, Frame& frame) {
      Balls balls = {{{-6, 0, 0}, 1.8f}, {{-2, 0, 0}, 1.8f}, {{2, 0, 0}, 1.8f}, {{6, 0, 0}, 1.8f}};
      std::vector<float> values{0.1f, 3.0f, 40.0f, 500.0f};
      balls.resize(size);
      values.resize(size);
      Points view = view_of(managed(app, balls));
      view.color = ColorBy{.values = managed(app, values),
                           .map = Colormap::viridis.with_under(red).with_over(white),
                           .range = ValueRange{1, 100},
                           .scale = Scale::log};
      frame.draw(view);
    });
  };
  const Picture by_kernels = draw(engine::KernelSpheres::fewest);
  EXPECT_TRUE(has_buffer("sphere samples"));
  EXPECT_THAT(by_kernels.at(40, 50), ShowsLit(red));
  expect_alike_within_surfaces(draw(4), by_kernels, 2000);
}

TEST_F(Spheres, KernelsTakeMappedColoursDoublesACountOnTheDeviceAndTheDefaultSize) {
  const auto draw = [&](std::size_t size, float radius) {
    return shoot([&](App& app) {
      const glm::dvec3 far(3e7, -2e7, 0);
      std::vector<glm::dvec3> positions{far + glm::dvec3(-5, 0, 0), far, far + glm::dvec3(5, 0, 0),
                                        far + glm::dvec3(0, 3, 0)};
      std::vector<float> values{0.1f, NAN, 0.9f, 0.5f};
      positions.resize(size, far);
      values.resize(size);
      app.camera() = head_on(CameraMode::flat);
      app.camera().target = far;
      for (Frame& frame : app.frames()) {
        frame.draw(Points{.positions = managed(app, positions),
                          .count = managed<int>(app, {3}),
                          .radius = radius,
                          .color = ColorBy{.values = managed(app, values), .range = ValueRange{0, 1}},
                          .style = PointStyle::spheres});
      }
    });
  };
  for (const float radius : {2.0f, 3.0f})
    expect_alike_within_surfaces(draw(4, radius), draw(engine::KernelSpheres::fewest, radius), 1500);
  const Picture by_kernels = draw(engine::KernelSpheres::fewest, 0.0f);
  EXPECT_NEAR(count_lit(by_kernels, {0, 0}, {200, 100}), 3 * std::numbers::pi * 3.375 * 3.375, 15);
  EXPECT_LE(difference(by_kernels.at(150, 50), draw(4, 0.0f).at(150, 50)), 3);
}

}  // namespace tandem::test::spheres
