#include <cstdlib>

#include <support/studio.hpp>

namespace tandem::test {

using testing::AllOf;
using testing::Gt;
using testing::Lt;

// Under another name, Mesa's software renderer gets the way of drawing glow that a card does.
class GlowOnEither : public Studio, public testing::WithParamInterface<bool> {
 protected:
  GlowOnEither() {
    if (GetParam()) setenv("force_gl_renderer", "A card", 1);
  }
  ~GlowOnEither() override { unsetenv("force_gl_renderer"); }
};

INSTANTIATE_TEST_SUITE_P(SoftwareAndCard, GlowOnEither, testing::Bool());

TEST_P(GlowOnEither, AddsUpAndIsHiddenBySurfaces) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto points = shared<glm::vec3>(app, {{-7, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {7, 0, 0}});
    frame.draw(Points{.positions = points, .radius = 1.0f, .color = green, .style = PointStyle::glow});
    frame.draw(Field{.colors = shared<std::uint32_t>(app, {black.packed()}),
                     .size = {1, 1},
                     .origin = {5, -2, 1},
                     .x_step = {4, 0, 0},
                     .y_step = {0, 4, 0}});
  });
  // Light of 1 is mapped to 1/2, which is 188 in sRGB, and light of 3 to 3/4, which is 225. The halo adds a
  // little.
  EXPECT_THAT(picture.at(30, 50).g, AllOf(Gt(186), Lt(196)));
  EXPECT_THAT(picture.at(100, 50).g, AllOf(Gt(223), Lt(231)));
  EXPECT_LT(picture.at(170, 50).g, 10);
}

TEST_P(GlowOnEither, OfNoPointsIsNoError) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Points{.positions = shared<glm::vec3>(app, {{0, 0, 0}}).first(0), .style = PointStyle::glow});
  });
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), 0);
}

TEST_P(GlowOnEither, IsHiddenByLines) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto points = shared<glm::vec3>(app, {{-7, 0, 0}, {7, 0, 0}});
    frame.draw(Points{.positions = points, .radius = 0.5f, .color = green, .style = PointStyle::glow});
    const auto ends = shared<glm::vec3>(app, {{-7, -4, -1}, {-7, 4, -1}, {7, -4, 1}, {7, 4, 1}});
    frame.draw(Lines{.positions = ends, .width = 16.0f, .color = black});
  });
  EXPECT_GT(picture.at(30, 50).g, 180);
  EXPECT_LT(picture.at(170, 50).g, 10);
}

TEST_P(GlowOnEither, LosesNoFaintLightAndNeverOverflows) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto glow = [&](float x, std::size_t count, float brightness) {
      frame.draw(Points{.positions = shared(app, std::vector(count, glm::vec3(x, 0, 0))),
                        .radius = 0.4f,
                        .color = green,
                        .style = PointStyle::glow,
                        .brightness = brightness});
    };
    glow(-7, 1, 1.0f);
    glow(0, 100'000, 1e-5f);
  });
  EXPECT_GT(picture.at(30, 50).g, 170);
  EXPECT_NEAR(picture.at(100, 50).g, picture.at(30, 50).g, 1);

  // The sums run through three times the range of a count, so some would wrap around to little.
  const Picture blinding = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Points{.positions = shared(app, std::vector(200, glm::vec3(0))),
                      .radius = 4.0f,
                      .color = green,
                      .style = PointStyle::glow,
                      .brightness = 1000.0f});
  });
  for (int i = 0; i < 40 * 40; ++i) ASSERT_GE(blinding.at(80 + i % 40, 30 + i / 40).r, 252) << i;
}

TEST_P(GlowOnEither, DrawsMembersOfStructsUpToACountOnTheDevice) {
  struct Spark {
    std::uint32_t color;
    glm::vec2 position;
  };
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    // More than one dispatch holds on a GPU.
    std::vector<Spark> sparks(1'100'000, {.position = {100, 100}});
    sparks.insert(sparks.end(), {{red.packed(), {-7, 0}}, {blue.packed(), {0, 0}}, {green.packed(), {7, 0}}});
    const auto buffer = shared(app, sparks);
    frame.draw(Points{.positions = member(buffer, &Spark::position),
                      .count = managed<std::uint32_t>(app, {1'100'002}),
                      .radius = 1.0f,
                      .color = member(buffer, &Spark::color),
                      .style = PointStyle::glow});
  });
  EXPECT_THAT(picture.at(30, 50).r, AllOf(Gt(186), Lt(196)));
  EXPECT_THAT(picture.at(100, 50).b, AllOf(Gt(186), Lt(196)));
  EXPECT_LT(picture.at(170, 50).g, 10);
}

TEST_P(GlowOnEither, ReachesInFromBeyondTheEdge) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    // Three pixels left of the picture, and in its middle.
    frame.draw(Points{.positions = shared<glm::vec3>(app, {{-10.3f, 0, 0}, {0, 0, 0}}),
                      .radius = 1.0f,
                      .color = green,
                      .style = PointStyle::glow});
  });
  EXPECT_GT(picture.at(103, 50).g, 140);
  EXPECT_NEAR(picture.at(0, 50).g, picture.at(103, 50).g, 4);
}

TEST_P(GlowOnEither, IsCoveredByALaterViewport) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Points{.positions = shared<glm::vec3>(app, {{-5, 2.5f, 0}, {5, 2.5f, 0}}),
                      .radius = 1.0f,
                      .color = green,
                      .style = PointStyle::glow});
    frame.viewport({.name = "inset", .area = {0.5f, 0, 0.5f, 0.5f}})
        .draw(Field{.colors = shared<std::uint32_t>(app, {blue.packed()}), .size = {1, 1}});
  });
  EXPECT_GT(picture.at(50, 25).g, 180);
  EXPECT_THAT(picture.at(150, 25), Shows(blue));
}

}  // namespace tandem::test
