#include <cmath>
#include <limits>

#include <support/studio.hpp>

namespace tandem::test {

using testing::AllOf;
using testing::Gt;
using testing::Lt;
using Views = Studio;

TEST_F(Views, SpheresHaveTheirOwnPlacesRadiiAndColours) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto bodies = shared<glm::vec4>(app, {{-5, 2, 0, 1}, {5, -2, 0, 2}});
    frame.draw(Points{.positions = bodies,
                      .radii = component(bodies, 3),
                      .color = shared<std::uint32_t>(app, {red.packed(), green.packed()})});
  });
  EXPECT_THAT(picture.at(50, 30), ShowsLit(red));
  EXPECT_THAT(picture.at(150, 70), ShowsLit(green));
  // Discs of radius 10 and 20, with up to half a pixel of soft edge.
  EXPECT_THAT(count_lit(picture, {0, 0}, {100, 100}), AllOf(Gt(314), Lt(347)));
  EXPECT_THAT(count_lit(picture, {100, 0}, {100, 100}), AllOf(Gt(1256), Lt(1321)));
  EXPECT_GT(picture.at(142, 60).g, picture.at(158, 82).g + 40) << "the light comes from the upper left";
}

TEST_F(Views, ASphereHasTrueDepth) {
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture picture = shoot_frames(
        [](App& app, Frame& frame) {
          frame.draw(Points{.positions = shared<glm::vec3>(app, {{0, 0, 0}}), .radius = 2.0f, .color = red});
          frame.draw(Mesh{.positions = shared(app, rectangle({-4, -4}, {4, 4}, 1.8f)), .color = blue});
        },
        mode);
    // Only the cap above z = 1.8 shows: 0.87 units in radius, so 9 pixels, or 14 in perspective.
    const int cap = mode == CameraMode::flat ? 9 : 14;
    EXPECT_THAT(picture.at(100 + cap - 3, 50), ShowsLit(red));
    EXPECT_THAT(picture.at(100 + cap + 1, 50), ShowsLit(blue));
  }
}

TEST_F(Views, KernelDrawnDotsAndGlViewsHideEachOther) {
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture picture = shoot_frames(
        [](App& app, Frame& frame) {
          frame.draw(Points{.positions = managed<glm::vec3>(app, {{-6, 2, 0}, {0, 2, 0}, {6, 2, 0}}),
                            .radius = 0.3f,
                            .color = green,
                            .style = PointStyle::dots});
          frame.draw(Mesh{.positions = shared(app, rectangle({-7, 1}, {-5, 3}, 0.5f)), .color = red});
          frame.draw(Mesh{.positions = shared(app, rectangle({5, 1}, {8, 3}, -0.5f)), .color = red});
          frame.draw(Lines{.positions = shared<glm::vec3>(app, {{0, 0, -0.5f}, {0, 4, -0.5f}}),
                           .width = 2.0f,
                           .color = blue});
        },
        mode);
    EXPECT_THAT(picture.at(40, 30), ShowsLit(red));
    EXPECT_THAT(picture.at(160, 30), ShowsLit(green));
    EXPECT_THAT(picture.at(168, 30), ShowsLit(red));
    EXPECT_THAT(picture.at(100, 30), ShowsLit(green));
    EXPECT_THAT(picture.at(100, 40), Shows(blue));
  }
}

TEST_F(Views, ALargeDotHasItsTrueRadius) {
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    const Picture picture = shoot_frames(
        [](App& app, Frame& frame) {
          frame.draw(Points{.positions = managed<glm::vec2>(app, {{-9, 0}}), .radius = 16.0f});
        },
        mode);
    EXPECT_EQ(count_lit(picture, {0, 50}, {200, 1}), 170);
  }
}

// On Windows, several work items share each of these dots, and they take several launches.
TEST_F(Views, DotsThatFillALargePictureCoverEveryPixel) {
  options.size = {1500, 1000};
  std::vector<glm::vec3> positions(40);
  std::vector<std::uint32_t> colors(40, red.packed());
  positions.back().z = 1;
  colors.back() = green.packed();
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(Points{.positions = managed(app, positions), .radius = 20.0f, .color = managed(app, colors)});
  });
  EXPECT_TRUE(std::ranges::all_of(picture.pixels, [](Pixel pixel) { return pixel.g > 80 && pixel.r == 0; }));
}

TEST_F(Views, LinesHaveTheirWidthAndSoftEdges) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Lines{.positions = shared<glm::vec2>(app, {{-8, 0}, {8, 0}}), .width = 3.0f, .color = white});
    frame.draw(Mesh{.positions = shared(app, rectangle({2, -1}, {4, 1}, 1.0f)), .color = blue});
    frame.draw(Mesh{.positions = shared(app, rectangle({-4, -1}, {-2, 1}, -1.0f)), .color = blue});
  });
  EXPECT_THAT(picture.at(100, 49), Shows(white));
  EXPECT_THAT(picture.at(100, 50), Shows(white));
  EXPECT_THAT(picture.at(100, 48), Shows(Color::hex(0xBCBCBC))) << "half covered, in linear light";
  EXPECT_THAT(picture.at(100, 47), Shows(black));
  EXPECT_THAT(picture.at(183, 50), Shows(black));
  EXPECT_THAT(picture.at(130, 50), ShowsLit(blue));
  EXPECT_THAT(picture.at(70, 50), Shows(white));
}

TEST_F(Views, LineStripsBreakWhereTheyShould) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto corners = managed<glm::vec2>(app, {{-8, 3}, {-4, 3}, {-4, -3}, {4, -3}, {4, 3}, {8, 3}});
    frame.draw(Lines{.positions = corners, .strip_length = 3, .width = 2.0f, .color = red});
    frame.draw(
        Lines{.positions = corners, .indices = managed<int>(app, {1, 4}), .width = 2.0f, .color = green});
  });
  for (const glm::ivec2 on : {glm::ivec2(40, 20), {60, 50}, {140, 50}, {160, 20}})
    EXPECT_THAT(picture.at(on.x, on.y), Shows(red));
  EXPECT_THAT(picture.at(100, 80), Shows(black));
  EXPECT_THAT(picture.at(100, 20), Shows(green));
}

TEST_F(Views, ALineThatPassesBehindTheEyeIsCutThere) {
  const Picture picture = shoot_frames(
      [](App& app, Frame& frame) {
        frame.draw(
            Lines{.positions = shared<glm::vec3>(app, {{1, 0, 0}, {1, 0, 50}}), .width = 2.0f, .color = red});
      },
      CameraMode::orbit);
  EXPECT_THAT(picture.at(190, 50), Shows(red));
  EXPECT_EQ(count_lit(picture, {0, 0}, {105, 100}), 0);
}

TEST_F(Views, MeshesHideEachOtherInAnyOrderAndAreAntiAliased) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Mesh{.positions = shared(app, rectangle({-2, -2}, {2.05f, 2}, 1.0f)), .color = red});
    frame.draw(Mesh{.positions = shared<glm::vec3>(app, {{-6, -1, 0}, {0, -1, 0}, {0, 1, 0}, {-6, 1, 0}}),
                    .indices = managed<glm::uvec3>(app, {{0, 1, 2}, {0, 3, 2}}),
                    .color = green});
  });
  EXPECT_THAT(picture.at(90, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(60, 55), ShowsLit(green));
  EXPECT_EQ(picture.at(50, 43), picture.at(60, 55)) << "a triangle wound the other way is lit alike";
  EXPECT_THAT(picture.at(120, 50).r, AllOf(Gt(40), Lt(picture.at(119, 50).r - 20)));
  EXPECT_THAT(picture.at(121, 50), Shows(black));
}

TEST_F(Views, NormalsShadeAMesh) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const glm::vec3 left(-1, 0, 1);
    const glm::vec3 right(1, 0, 0.3f);
    frame.draw(Mesh{.positions = shared(app, rectangle({-8, -2}, {8, 2})),
                    .normals = shared<glm::vec3>(app, {left, right, right, left, right, left}),
                    .color = green});
  });
  EXPECT_GT(picture.at(25, 50).g, picture.at(175, 50).g + 60);
}

TEST_F(Views, ACountOnTheDeviceLimitsWhatIsDrawn) {
  const auto with_count = [&](std::uint32_t count) {
    return shoot_frames([count](App& app, Frame& frame) {
      frame.draw(Mesh{.positions = shared(app, rectangle({-4, -4}, {4, 4})),
                      .count = managed<std::uint32_t>(app, {count}, "corners"),
                      .color = red});
    });
  };
  const Picture half = with_count(3);
  EXPECT_THAT(half.at(130, 80), ShowsLit(red));
  EXPECT_THAT(half.at(70, 20), Shows(black));
  const Picture whole = with_count(6);
  EXPECT_THAT(whole.at(70, 20), ShowsLit(red));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Views, ArrowsPointAlongTheirVectors) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Arrows{.positions = shared<glm::vec2>(app, {{-9, 0}, {5, -4}, {0, 4}}),
                      .vectors = shared<glm::vec2>(app, {{4, 0}, {0, 4}, {1, 0}}),
                      .count = managed<std::uint32_t>(app, {2}),
                      .scale = 2.0f,
                      .color = red});
    frame.draw(Mesh{.positions = shared(app, rectangle({4, -3}, {6, -2}, 2.0f)), .color = blue});
  });
  const auto width_at = [&](int x) { return count_lit(picture, {x, 20}, {1, 60}); };
  EXPECT_THAT(picture.at(30, 49), ShowsLit(red));
  EXPECT_EQ(width_at(8), 0);
  EXPECT_NEAR(width_at(30), 7, 1) << "the shaft";
  EXPECT_NEAR(width_at(66), 18, 2) << "the back of the head";
  EXPECT_EQ(width_at(91), 0);
  EXPECT_THAT(picture.at(149, 30), ShowsLit(red));
  EXPECT_THAT(picture.at(149, 75), ShowsLit(blue));
  EXPECT_THAT(picture.at(105, 10), Shows(black)) << "the third arrow is beyond the count";
}

TEST(Pictures, HaveNoPixelPastTheEndOfARow) {
  const Picture picture{2, 2, std::vector<Pixel>(4)};
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"(2, 0)", "2x2"}, [&] { picture.at(2, 0); }));
}

TEST_F(Views, AnnotationsAppearInAScreenshotWithoutTheOverlay) {
  options.size = {640, 400};
  options.frames = 3;
  const auto annotated = [&](const std::function<void(Frame&, Field&)>& annotate) {
    return shoot_frames([&](App& app, Frame& frame) {
      Field field{.values = shared<float>(app, {0, 1}), .size = {2, 1}};
      annotate(frame, field);
      frame.draw(field);
    });
  };
  const Picture plain = annotated([](Frame&, Field&) {});
  EXPECT_EQ(count_lit(plain, {0, 0}, {640, 400}), 80 * 40);

  const Picture bar = annotated([](Frame&, Field& field) { field.label = "T"; });
  std::vector<Pixel> column(400);
  for (int y = 0; y < 400; ++y) column[y] = bar.at(542, y);
  std::erase(column, Pixel{});
  column.pop_back();  // This is the outline.
  EXPECT_THAT(column, testing::Contains(Shows(sample(Colormap::viridis, 0.5f))));
  EXPECT_THAT(column.back(), Shows(sample(Colormap::viridis, 0.0f)));

  EXPECT_GT(
      count_lit(annotated([](Frame& frame, Field&) { frame.text("100%s ## done"); }), {0, 0}, {200, 40}),
      200);
  EXPECT_THAT(annotated([](Frame& frame, Field&) { frame.legend({{"host", red}}); }).at(20, 22), Shows(red));
  EXPECT_GT(count_lit(annotated([](Frame& frame, Field&) { frame.plot("t", frame.time()); }), {350, 250},
                      {290, 150}),
            500);
  const Picture label = annotated([](Frame& frame, Field&) { frame.draw(Label{"here", {-4, 0, 0}}); });
  EXPECT_GT(count_lit(label, {140, 175}, {40, 25}), 50);
  EXPECT_EQ(count_lit(label, {0, 0}, {140, 400}), 0);
  const Picture axes = annotated([](Frame& frame, Field&) { frame.draw(Axes{}); });
  EXPECT_GT(count_lit(axes, {300, 203}, {120, 45}), 50) << "numbers below";
  EXPECT_GT(count_lit(axes, {260, 150}, {55, 50}), 50) << "numbers at the left";
}

TEST_F(Views, AMemberOfAStructLongerThanGlsStrideIsDrawn) {
  struct Body {
    glm::vec4 position;
    std::array<float, 1020> history;
  };
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto bodies = shared<Body>(app, {{.position = {-3, 0, 0, 0}}, {.position = {3, 0, 0, 0}}});
    frame.draw(Points{.positions = member(bodies, &Body::position), .radius = 1.0f, .color = red});
  });
  EXPECT_THAT(picture.at(70, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(130, 50), ShowsLit(red));
}

TEST_F(Views, UnsuitableArraysAreNamed) {
  App app(options);
  Frame& frame = *app.next_frame();
  const auto three = app.shared_buffer<glm::vec4>("three", 3);
  const auto two = app.shared_buffer<float>("two", 2);
  const auto refused = [&](const auto& view, std::initializer_list<std::string> parts) {
    return fails_with(ErrorCode::invalid_argument, parts, [&] { frame.draw(view); });
  };
  EXPECT_TRUE(refused(Points{}, {"Points::positions is not set"}));
  EXPECT_TRUE(refused(Points{.positions = two}, {"'two'", "1 components"}));
  EXPECT_TRUE(refused(Points{.positions = three, .count = 4}, {"is 4", "'three' holds 3"}));
  EXPECT_TRUE(refused(Points{.positions = three, .count = -1}, {"is -1"}));
  EXPECT_TRUE(refused(Points{.positions = three, .radii = two}, {"'two'", "needs 3"}));
  EXPECT_TRUE(refused(Lines{.positions = three, .count = 2, .color = two}, {"'two'", "ColorBy"}));
  EXPECT_TRUE(refused(Mesh{.positions = three, .indices = two}, {"'two'", "32-bit integers"}));
  EXPECT_TRUE(refused(Arrows{.positions = three}, {"Arrows::vectors"}));
  EXPECT_TRUE(refused(Field{.values = two, .size = {2, 2}}, {"'two'", "needs 4"}));
  EXPECT_TRUE(refused(Field{.values = two}, {"'two'", "size"}));
  EXPECT_TRUE(refused(Field{.colors = three, .size = {3, 1}, .minify = Minify::maximum}, {"no maximum"}));
  EXPECT_TRUE(refused(Field{.values = two, .size = {2, 1}, .origin = {NAN, 0, 0}}, {"Field::origin"}));
  EXPECT_TRUE(refused(Field{.values = app.image<float>("image", {2, 2}), .range = ValueRange{0, NAN}},
                      {"'image'", "not finite"}));
  EXPECT_TRUE(refused(Points{.positions = three, .radius = -1}, {"Points::radius is -1"}));
  EXPECT_TRUE(refused(Lines{.positions = three, .width = NAN}, {"Lines::width"}));
  EXPECT_TRUE(refused(Arrows{.positions = three, .vectors = three, .scale = INFINITY}, {"Arrows::scale"}));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'three'"}, [&] { component(three, 4); }));
}

TEST_F(Views, NothingToDrawIsNoError) {
  const Picture picture = shoot([](App& app) {
    const auto none = app.buffer<glm::vec4>("none", 0);
    const auto some = app.shared_buffer<glm::vec4>("some", 3);
    for (Frame& frame : app.frames()) {
      frame.draw(Mesh{.positions = none, .color = ColorBy{none}});
      frame.draw(Points{.positions = some, .count = 0});
      frame.draw(Axes{});
      EXPECT_FALSE(frame.pick({100, 50}));
    }
  });
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), 0);
}

}  // namespace tandem::test
