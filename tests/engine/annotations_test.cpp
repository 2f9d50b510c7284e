// Ticks, grids, parallel cameras, triads and scale bars.

#include "figures.hpp"
#include "util/axis_ticks.hpp"

namespace tandem::test {

std::vector<std::string> numbers_on(ValueRange range, Scale scale, const Ticks& choice = {},
                                    glm::vec2 pixels = {0, 300}) {
  std::vector<std::string> texts;
  for (const engine::Tick& tick : engine::axis_ticks({range, scale}, choice, pixels, 1.0f)) {
    if (!tick.text.empty()) texts.push_back(tick.text);
  }
  return texts;
}

TEST(AxisTicks, ALogScaleHasPowersOfTenOrWhatElseFitsItsRange) {
  using testing::ElementsAre;
  EXPECT_THAT(numbers_on({1e-3f, 10}, Scale::log), ElementsAre("10⁻³", "10⁻²", "10⁻¹", "10⁰", "10¹"));
  EXPECT_THAT(numbers_on({1e-300, 1e300}, Scale::log),
              testing::AllOf(testing::SizeIs(7), testing::Contains("10⁰")));
  EXPECT_THAT(numbers_on({0.15, 7}, Scale::log), ElementsAre("0.2", "0.5", "1", "2", "5"));
  EXPECT_THAT(numbers_on({3, 4}, Scale::log), ElementsAre("3.0", "3.2", "3.4", "3.6", "3.8", "4.0"));
  EXPECT_THAT(numbers_on({0, 4}, Scale::log), testing::IsEmpty());

  const std::vector<engine::Tick> ticks = engine::axis_ticks({{100, 1}, Scale::log}, {}, {0, 300}, 1.0f);
  ASSERT_EQ(ticks.size(), 19U);
  EXPECT_NEAR(ticks[1].share, 1.0 - std::log10(2.0) / 2.0, 1e-6)
      << "the minor tick of 2, on a reversed range";
}

TEST(AxisTicks, ASymlogScaleHasZeroAndBothSigns) {
  EXPECT_THAT(numbers_on({-1000, 1000}, Scale::symlog(1)),
              testing::ElementsAre("−10³", "−10²", "−10¹", "0", "10¹", "10²", "10³"));
  EXPECT_THAT(numbers_on({-0.1, 0.1}, Scale::symlog(1)),
              testing::ElementsAre("−0.10", "−0.05", "0", "0.05", "0.10"));
}

TEST(AxisTicks, FollowTheProgramsChoiceAndNeverTouch) {
  using testing::ElementsAre;
  EXPECT_THAT(numbers_on({0, 7}, {}, {.values = {-1, 0.1f, 2.5, 9}}), ElementsAre("0.1", "2.5"));
  EXPECT_THAT(numbers_on({0, 7}, {}, {.values = {0, 3.14}, .texts = {"-1e5", "π"}}),
              ElementsAre("-1e5", "π"));
  EXPECT_THAT(numbers_on({0, 40}, {}, {.count = 3}), ElementsAre("0", "20", "40"));
  EXPECT_THAT(numbers_on({0, 40}, {}, {.count = 1}), ElementsAre("0"));
  EXPECT_THAT(numbers_on({0, 40}, {}, {.count = 0}), testing::IsEmpty());
  EXPECT_THAT(numbers_on({0, 40}, {}, {.count = 21}, {0, 600}), testing::SizeIs(21));
  EXPECT_THAT(numbers_on({5399999, 5400001}, {}, {}, {300, 0}), ElementsAre("5399999", "5400000", "5400001"));
  EXPECT_THAT(numbers_on({0.1, 0.3}, {}, {}, {50, 0}), ElementsAre("0.1", "0.3"));
  EXPECT_THAT(numbers_on({-3e-7, 0}, {}, {.count = 2}), ElementsAre("−2×10⁻⁷", "0"));
}

class Annotations : public Studio {
 protected:
  /// Here a unit is 30 pixels, and the origin is at (200, 150).
  Annotations() { options.size = {400, 300}; }

  Picture through(const Camera& camera, const std::function<void(App&, Frame&)>& body) {
    return shoot_frames([&](App& app, Frame& frame) {
      frame.camera() = camera;
      body(app, frame);
    });
  }

  static Camera parallel_from(StandardView side, UpAxis up = UpAxis::y) {
    Camera camera = head_on(CameraMode::flat);
    camera.up = up;
    camera.parallel = true;
    camera.look_from(side);
    return camera;
  }
};

TEST_F(Annotations, AGridLiesAtTheTicksAndBehindTheDataOfABox) {
  const Axes axes{.bounds = Bounds{glm::vec3(-3), glm::vec3(3)},
                  .x_ticks = {.values = {1.01}},
                  .y_ticks = {.values = {-1.01}},
                  .grid = true};
  for (const Camera& camera : {head_on(CameraMode::flat), parallel_from(StandardView::front)}) {
    const Picture picture = through(camera, [&](App& app, Frame& frame) {
      frame.draw(axes);
      frame.draw(Mesh{.positions = shared(app, rectangle({0.5f, 1}, {1.5f, 2})), .color = red});
    });
    EXPECT_GT(count_lit(picture, {228, 200}, {5, 1}), 0);
    EXPECT_GT(count_lit(picture, {150, 178}, {1, 5}), 0);
    EXPECT_EQ(count_lit(picture, {115, 65}, {95, 110}), 0);
    EXPECT_EQ(picture.at(230, 105) == picture.at(236, 105), camera.parallel);
  }
}

TEST_F(Annotations, AParallelCameraDrawsAndPicksEachKindOfViewAtAnyDepth) {
  // The camera looks along -x, so -z is to the right. Its eye is at x = 5, and so in front of some of the
  // data.
  for (const float x : {-20.0f, 0.0f, 20.0f}) {
    options.frames = 2;
    const Picture picture = through(parallel_from(StandardView::right), [&](App& app, Frame& frame) {
      for (const PointStyle style : {PointStyle::spheres, PointStyle::dots}) {
        const float z = style == PointStyle::dots ? 2.0f : 5.0f;
        frame.draw(Points{
            .positions = shared<glm::vec3>(app, {{x, 3, z}}), .radius = 1.0f, .color = red, .style = style});
      }
      frame.draw(Field{.colors = shared<Color>(app, {green}),
                       .size = {1, 1},
                       .origin = {x, 2, -1},
                       .x_step = {0, 0, -2},
                       .y_step = {0, 2, 0}});
      frame.draw(
          Lines{.positions = shared<glm::vec3>(app, {{x, 0, 6}, {x, 0, -6}}), .width = 4.0f, .color = blue});
      const Grid grid{.values = managed(app, std::vector(8, 1.0f)), .size = {2, 2, 2}, .origin = {x, -4, -1}};
      frame.draw(Volume{.data = grid, .mode = VolumeMode::maximum, .range = ValueRange{0, 1}});
      if (frame.index() == 0) return;
      EXPECT_EQ(frame.pick({50, 60}).value().position, glm::dvec3(x, 3, 5));
      EXPECT_EQ(frame.pick({140, 60}).value().position, glm::dvec3(x, 3, 2));
      EXPECT_LT(glm::distance(frame.pick({260, 60}).value().position, {x, 3, -2}), 1e-3);
      EXPECT_EQ(frame.pick({200, 240}).value().view, 4U);
    });
    const double disc = 3.1416 * 30 * 30;
    EXPECT_NEAR(count_lit(picture, {10, 20}, {80, 80}), disc, 0.08 * disc) << x;
    EXPECT_NEAR(count_lit(picture, {100, 20}, {80, 80}), disc, 0.08 * disc) << x;
    EXPECT_EQ(extent_of(picture, green), (engine::ScreenRect{{230, 30}, {290, 90}})) << x;
    EXPECT_NEAR(extent_of(picture, blue).size().x, 360, 5) << x;
    EXPECT_NEAR(count_lit(picture, {150, 190}, {100, 100}), 60 * 60, 250) << x;
  }
}

TEST_F(Annotations, AParallelCameraShowsTheFarEdgesOfTheBox) {
  const Camera camera = parallel_from(StandardView::isometric);
  const Picture picture = through(
      camera, [](App&, Frame& frame) { frame.draw(Axes{.bounds = Bounds{glm::vec3(-2), glm::vec3(2)}}); });
  const auto is_drawn = [&](glm::vec3 point) {
    return count_lit(picture, glm::ivec2(Projection(camera, *options.size).project(point).value()) - 2,
                     {5, 5}) > 0;
  };
  EXPECT_TRUE(is_drawn({-2, 0, -2}));
  EXPECT_TRUE(is_drawn({0, -2, -2}));
  EXPECT_TRUE(is_drawn({2, 0, -2}));
  EXPECT_FALSE(is_drawn({2, 0, 2}));
}

TEST_F(Annotations, NoNumberLiesInsideTheBoxThatIsSeenHeadOn) {
  const auto with = [&](const Ticks& ticks) {
    return shoot_frames(
        [&](App&, Frame& frame) {
          frame.draw(
              Axes{.bounds = Bounds{{-2, -2, -9}, {2, 2, 2}}, .z = ticks.count ? "" : "z", .z_ticks = ticks});
        },
        CameraMode::orbit);
  };
  EXPECT_TRUE(same_pixels(with({}), with({.count = 0})));
}

TEST_F(Annotations, ATriadPointsAlongTheAxes) {
  const auto arrows = [&](StandardView side, Corner corner) {
    const Picture picture = through(parallel_from(side, UpAxis::z), [&](App&, Frame& frame) {
      frame.draw(Triad{.corner = corner, .x = "", .y = "", .z = ""});
    });
    return std::pair(extent_where(picture, [](Pixel p) { return p.r > 1.5 * p.b; }),
                     extent_where(picture, [](Pixel p) { return p.b > 1.5 * p.g; }));
  };
  const auto [x, z] = arrows(StandardView::front, Corner::bottom_left);
  EXPECT_NEAR(x.max.x - z.middle().x, 36, 2);
  EXPECT_NEAR(x.middle().y - z.min.y, 36, 2);
  EXPECT_TRUE((engine::ScreenRect{{0, 180}, {120, 300}}.contains(x.with(z))));
  const auto [x_behind, z_behind] = arrows(StandardView::back, Corner::top_right);
  EXPECT_NEAR(z_behind.middle().x - x_behind.min.x, 36, 2);
  EXPECT_TRUE((engine::ScreenRect{{280, 0}, {400, 120}}.contains(x_behind.with(z_behind))));
}

TEST_F(Annotations, AScaleBarHasItsTrueLength) {
  const auto width = [&](const Camera& camera, ScaleBar bar) {
    bar.color = green;
    const Picture picture = through(camera, [&](App&, Frame& frame) { frame.draw(bar); });
    const auto row = static_cast<int>(extent_of(picture, green).max.y) - 1;
    return std::count_if(picture.pixels.begin() + row * 400, picture.pixels.begin() + (row + 1) * 400,
                         [](Pixel p) { return p.g == 255 && p.r == 0; });
  };
  for (const Camera& camera :
       {head_on(CameraMode::flat), head_on(CameraMode::orbit), parallel_from(StandardView::top)})
    EXPECT_EQ(width(camera, {}), 60) << "2 is the round length that fits a quarter of the height";
  EXPECT_EQ(width(head_on(CameraMode::flat), {.unit = "mm", .per_world_unit = 1000, .length = 4500}), 135);
  Camera tiny = head_on(CameraMode::orbit);
  tiny.distance = 5e-20f;
  EXPECT_EQ(width(tiny, {.length = 3e-20}), 90);
}

TEST_F(Annotations, FieldsThatMakeNoSenseAreNamed) {
  App app(options);
  Frame& frame = *app.next_frame();
  const auto refused = [&](const auto& view, const std::string& words) {
    return fails_with(ErrorCode::invalid_argument, {words}, [&] { frame.draw(view); });
  };
  EXPECT_TRUE(refused(Axes{.y_ticks = {.values = {1, 2}, .texts = {"a"}}}, "y_ticks has 1 texts for 2"));
  EXPECT_TRUE(refused(Axes{.x_ticks = {.values = {NAN}}}, "not finite"));
  EXPECT_TRUE(refused(Axes{.z_ticks = {.count = -1}}, "count of -1"));
  EXPECT_TRUE(refused(Triad{.length = 0}, "Triad::length"));
  EXPECT_TRUE(refused(ScaleBar{.length = -1}, "ScaleBar::length"));
  EXPECT_TRUE(refused(ScaleBar{.per_world_unit = NAN}, "per_world_unit"));
  for (const BarLayout& layout : {BarLayout{},
                                  {.label = "T", .area = Area{0.5f, 0, 1, 1}},
                                  {.label = "T", .length = 2.0f},
                                  {.label = "T", .thickness = NAN}})
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"colour bar"}, [&] { frame.color_bar(layout); }));
}

}  // namespace tandem::test
