// Geometry that is far from the origin, huge or tiny looks as it does at the origin and at a size of one.

#include <cmath>

#include <glm/geometric.hpp>

#include <support/studio.hpp>

#include "app/camera_control.hpp"

namespace tandem::test {

/// Where a scene is put, and how large it is made.
struct Site {
  glm::dvec3 origin{0.0};
  double scale = 1.0;

  glm::dvec3 operator()(glm::dvec3 position) const { return origin + scale * position; }
};

constexpr Site survey_site{{636000.3, 5400000.2, 310.1}};

class SceneSpace : public Studio {
 protected:
  template <class Point>
  static Array positions(App& app, const Site& site, const std::vector<glm::dvec3>& points) {
    std::vector<Point> placed(points.size());
    std::ranges::transform(points, placed.begin(), site);
    return shared(app, placed);
  }

  /// One of each view. The picks are of a sphere, a dot, a triangle and a cell.
  template <class Point>
  Picture shoot_all(const Site& site, CameraMode mode, std::vector<Pick>& picks) {
    const auto scale = static_cast<float>(site.scale);
    return shoot([&](App& app) {
      app.camera() = head_on(mode);
      app.camera().target = site({0, 0, 0});
      app.camera().distance *= scale;
      Frame& frame = *app.next_frame();
      const auto at = [&](const std::vector<glm::dvec3>& points) {
        return positions<Point>(app, site, points);
      };
      frame.draw(Points{.positions = at({{-8, 3, 0}}), .radius = scale, .color = red});
      frame.draw(Points{
          .positions = at({{-4, 3, 0}}), .radius = 0.75f * scale, .color = green, .style = PointStyle::dots});
      frame.draw(Points{.positions = at({{0, 3, 0}}), .radius = scale, .style = PointStyle::glow});
      frame.draw(Lines{.positions = at({{3, 2, 0}, {8, 4, -1}}), .color = white});
      frame.draw(Mesh{.positions = at({{-9, -4, 0}, {-4, -4, 0}, {-9, 1, 0}}),
                      .normals = shared(app, std::vector(3, glm::vec3(0.6f, 0, 0.8f) * scale))});
      frame.draw(
          Arrows{.positions = at({{-3, -3, 0}}), .vectors = shared<glm::vec2>(app, {glm::vec2(3) * scale})});
      frame.draw(Field{.values = shared<float>(app, {0, 1, 2, 3}),
                       .size = {2, 2},
                       .origin = site({3, -4, 0}),
                       .x_step = {2 * site.scale, 0, 0},
                       .y_step = {0, 2 * site.scale, 0}});
      frame.draw(Label{.text = "here", .position = site({0.5, -0.5, 0})});
      for (const glm::vec2 pixel : {glm::vec2(20, 20), {60, 20}, {15, 80}, {155, 65}})
        picks.push_back(frame.pick(pixel).value());
      EXPECT_LT(glm::distance(frame.position_at({155, 65}), site({5.5, -1.5, 0})) / site.scale, 1e-4);
    });
  }

  template <class Point>
  void expect_as_at_origin(const Site& site) {
    for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
      std::vector<Pick> expected;
      std::vector<Pick> picks;
      EXPECT_LE(differing(shoot_all<Point>(site, mode, picks), shoot_all<glm::vec3>({}, mode, expected)), 2);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_EQ(picks[i].view, expected[i].view);
        EXPECT_EQ(picks[i].index, expected[i].index);
        EXPECT_LT(glm::distance(picks[i].position, site(expected[i].position)) / site.scale, 1e-4) << i;
      }
    }
  }

  /// How many pixels differ by more than rounding.
  static int differing(const Picture& a, const Picture& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
      const Pixel p = a.pixels[i];
      const Pixel q = b.pixels[i];
      count += std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) > 8 ? 1 : 0;
    }
    return count;
  }
};

TEST_F(SceneSpace, DoublesFarFromTheOriginKeepTheirShapeInEveryView) {
  expect_as_at_origin<glm::dvec3>(survey_site);
  expect_as_at_origin<glm::dvec3>({{-3e11, 1e10, 2e11}, 4});
}

TEST_F(SceneSpace, FloatsAndIntegersFarFromTheOriginLoseNothingMore) {
  expect_as_at_origin<glm::vec3>({{636000, 5400000, -7000000}});
  expect_as_at_origin<glm::ivec3>({{2'000'000'001, -2'000'000'001, 77}});
}

TEST_F(SceneSpace, HugeAndTinyGeometryIsDrawn) {
  for (const double scale : {1e18, 1e-30, 1e35}) {
    expect_as_at_origin<glm::vec3>({.scale = scale});
    expect_as_at_origin<glm::dvec3>({glm::dvec3(1e9 * scale), scale});
  }
}

TEST_F(SceneSpace, TheCameraFindsACircleAnywhere) {
  for (const PointStyle style : {PointStyle::spheres, PointStyle::dots}) {
    const auto circle = [&](const Site& site) {
      return shoot([&](App& app) {
        std::vector<glm::dvec2> points(64);
        for (int i = 0; i < 64; ++i) points[i] = site({std::cos(i * 0.1), std::sin(i * 0.1), 0});
        app.next_frame()->draw(Points{.positions = managed(app, points), .style = style});
      });
    };
    const Picture expected = circle({});
    EXPECT_GT(count_lit(expected, {50, 0}, {100, 100}), 200);
    for (const Site& site : {survey_site, Site{.scale = 1e18}, Site{.scale = 1e-30}})
      EXPECT_LE(differing(circle(site), expected), 2) << site.scale;
  }
}

TEST_F(SceneSpace, AxesFrameTheDataWhereItIs) {
  options.size = {400, 200};
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture picture = shoot([&](App& app) {
      app.camera() = head_on(mode);
      app.camera().target = survey_site.origin;
      Frame& frame = *app.next_frame();
      frame.draw(Points{
          .positions = positions<glm::dvec3>(app, survey_site, {{-2.025, -1.025, 0}, {2.025, 1.025, 0}})});
      frame.draw(Axes{});
    });
    EXPECT_EQ(count_lit(picture, {200, 0}, {1, 100}), 1);
    EXPECT_NE(picture.at(200, 79), Pixel{}) << "the top edge";
    EXPECT_NE(picture.at(240, 100), Pixel{}) << "the right edge";
  }
}

TEST_F(SceneSpace, AProgramsOwnShaderStillSeesTheWorld) {
  const std::filesystem::path file = scratch.write("plain.glsl", R"(
    #include <tandem/view.glsl>
    #ifdef VERTEX_STAGE
    layout(location = 0) in vec3 position;
    void main() { gl_Position = view.world_to_clip * vec4(position, 1); }
    #else
    out vec4 color;
    void main() { color = vec4(0, 1, 0, 1); }
    #endif)");
  for (const Site& site : {Site{{4000, 0, 0}}, Site{.scale = 1e18}, Site{.scale = 1e-30}}) {
    const Picture picture = shoot([&](App& app) {
      app.camera() = head_on(CameraMode::orbit);
      app.camera().target = site.origin;
      app.camera().distance *= static_cast<float>(site.scale);
      Frame& frame = *app.next_frame();
      frame.draw(
          Shaded{.shader = app.shader(file),
                 .attributes = {positions<glm::vec3>(app, site, {{-4, -4, 0}, {4, -4, 0}, {0, 4, 0}})}});
      frame.draw(Mesh{.positions = positions<glm::vec3>(app, site, {{-4, -1, -1}, {4, -1, 1}, {0, 2, 0}}),
                      .color = red});
    });
    EXPECT_THAT(picture.at(90, 50), Shows(green)) << site.scale;
    EXPECT_THAT(picture.at(110, 50), ShowsLit(red)) << site.scale;
  }
}

TEST_F(SceneSpace, TheMouseMovesTheCameraByLessThanAFloatCould) {
  Camera camera = head_on(CameraMode::flat);
  camera.target = survey_site.origin;
  engine::steer(camera, {.active = true, .pixel = {100, 50}, .motion = {0, 1}, .left = {.down = true}},
                {200, 100}, false);
  EXPECT_NEAR(camera.target.y, survey_site.origin.y + 0.1, 1e-5);
  engine::steer(camera, {.active = true, .pixel = {100, 50}, .scroll = 10.0f}, {200, 100}, false);
  EXPECT_LT(camera.distance, 2.0f);
}

TEST_F(SceneSpace, ACameraThatIsNowhereIsAnError) {
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"target", "finite"}, [&] {
    shoot_frames([](App& app, Frame& frame) {
      app.camera().target.x = NAN;
      frame.draw(Label{.text = "here"});
    });
  }));
}

TEST_F(SceneSpace, ASceneThatNoCameraCanFrameIsAnError) {
  for (const double size : {1e60, 1e-60}) {
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"cannot frame", "across"}, [&] {
      shoot([&](App& app) {
        app.next_frame()->draw(Points{.positions = managed<glm::dvec2>(app, {{0, 0}, {size, size}})});
      });
    }));
  }
}

TEST_F(Studio, AFlatCameraSeesTheWholeDepthOfWhatItFrames) {
  for (const PointStyle style : {PointStyle::spheres, PointStyle::dots}) {
    const Picture picture = shoot([&](App& app) {
      app.camera().mode = CameraMode::flat;
      const auto positions = shared<glm::vec3>(app, {{-1, 0, -5000}, {0, 0, 0}, {1, 0, 5000}});
      for (Frame& frame : app.frames())
        frame.draw(Points{.positions = positions, .radius = 0.1f, .color = red, .style = style});
    });
    for (const int x : {0, 67, 134}) EXPECT_GT(count_lit(picture, {x, 0}, {66, 100}), 100) << x;
  }
}

}  // namespace tandem::test
