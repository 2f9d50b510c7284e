// Streamlines and arrows from grids of vectors, against closed forms, and lines of unequal length.

#include <cmath>
#include <limits>
#include <numbers>

#include <support/studio.hpp>

namespace tandem::test {

/// Grids fill the cube, or the square, from -4 to 4.
class VectorFields : public Studio {
 protected:
  using Flow = std::function<glm::vec3(glm::vec3)>;

  static glm::vec3 rotation(glm::vec3 at) { return {-at.y, at.x, 0}; }
  static glm::vec3 wind(glm::vec3 /*at*/) { return {2, 0, 0}; }

  static std::vector<glm::vec3> sampled(glm::ivec3 size, const Flow& flow) {
    std::vector<glm::vec3> vectors;
    for (int i = 0; i < size.x * size.y * size.z; ++i) {
      const glm::vec3 voxel(i % size.x, i / size.x % size.y, i / size.x / size.y);
      vectors.push_back(flow((voxel + 0.5f) * 8.0f / glm::vec3(size) - 4.0f));
    }
    return vectors;
  }

  static Grid placed(const Array& values, glm::ivec3 size) {
    return {values, size, 8.0 / glm::dvec3(size), {-4, -4, size.z == 1 ? 0 : -4}};
  }

  static Grid grid_of(App& app, const Flow& flow, glm::ivec3 size = {16, 16, 1}) {
    return placed(managed(app, sampled(size, flow), "flow"), size);
  }

  Picture shoot_lines(const Flow& flow, const std::vector<glm::vec3>& seeds, const Streamlines& view,
                      glm::ivec3 size = {16, 16, 1}) {
    return shoot_frames([&](App& app, Frame& frame) {
      Streamlines given = view;
      given.data = grid_of(app, flow, size);
      given.seeds = managed(app, seeds);
      frame.draw(given);
    });
  }

  /// The picture of the white line through `count` + 1 points of a curve, whose parameter runs from 0 to 1.
  Picture shoot_curve(const std::function<glm::vec2(float)>& curve, std::size_t count = 256) {
    std::vector<glm::vec2> points;
    points.reserve(count + 1);
    for (std::size_t i = 0; i <= count; ++i)
      points.push_back(curve(static_cast<float>(i) / static_cast<float>(count)));
    return shoot_frames([&](App& app, Frame& frame) {
      frame.draw(Lines{.positions = shared(app, points), .strip_length = points.size(), .color = white});
    });
  }

  /// By how much the pixels of two pictures differ at most, in linear light.
  static float difference(const Picture& a, const Picture& b) {
    float most = 0;
    const auto light = [](Pixel pixel) { return Color::hex(pixel.g << 8).linear().g; };
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
      most = std::max(most, std::abs(light(a.pixels[i]) - light(b.pixels[i])));
    return most;
  }

  /// The first and the last x, in world units, at which a row of pixels is lit.
  static glm::vec2 lit_span(const Picture& picture, int y) {
    glm::vec2 span(99, -99);
    for (int x = 0; x < 200; ++x) {
      const float at = (static_cast<float>(x) - 99.5f) / 10;
      if (picture.at(x, y).g > 100) span = {std::min(span.x, at), std::max(span.y, at)};
    }
    return span;
  }

  static void expect_span(const Picture& picture, int y, float from, float to, float tolerance = 0.11f) {
    EXPECT_NEAR(lit_span(picture, y).x, from, tolerance) << y;
    EXPECT_NEAR(lit_span(picture, y).y, to, tolerance) << y;
  }
};

TEST_F(VectorFields, ARigidRotationGivesCirclesThatClose) {
  // Twenty turns would spiral outward by pixels under a method of the first order.
  const Picture picture =
      shoot_lines(rotation, {{3, 0, 0}, {0, 1.5f, 0}}, {.length = 400, .color = white}, {64, 48, 1});
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 200; ++x) {
      const double radius = std::hypot(x - 99.5, y - 49.5);
      const double miss = std::min(std::abs(radius - 30), std::abs(radius - 15));
      ASSERT_TRUE(miss < 1.4 || picture.at(x, y) == Pixel{}) << x << ", " << y;
      ASSERT_TRUE(miss > 0.3 || picture.at(x, y).g > 220) << x << ", " << y;
    }
  }
}

TEST_F(VectorFields, ALineHasItsLengthAndItsDirection) {
  for (const FlowDirection direction : {FlowDirection::forward, FlowDirection::backward}) {
    const float turn = direction == FlowDirection::forward ? 2.0f : -2.0f;
    const Picture arc =
        shoot_curve([&](float t) { return 3.0f * glm::vec2(std::cos(turn * t), std::sin(turn * t)); });
    EXPECT_LT(
        difference(shoot_lines(rotation, {{3, 0, 0}}, {.length = 6, .direction = direction, .color = white}),
                   arc),
        0.03f);
  }
}

TEST_F(VectorFields, AHelixClimbsThroughAGridOfUnequalSpacing) {
  // It winds about the x axis, so from the front it is a cosine.
  const Flow helix = [](glm::vec3 at) { return glm::vec3(0.5f, -at.z, at.y); };
  const Picture picture =
      shoot_lines(helix, {{-3, 2, 0}},
                  {.length = 12 * std::hypot(0.5, 2.0), .direction = FlowDirection::forward, .color = white},
                  {8, 24, 16});
  EXPECT_LT(
      difference(picture, shoot_curve([](float t) { return glm::vec2(6 * t - 3, 2 * std::cos(12 * t)); })),
      0.35f);
}

TEST_F(VectorFields, ALineEndsAtTheEdgeAtNanAndInStillWater) {
  const Flow flow = [](glm::vec3 at) {
    if (at.y > 2) return glm::vec3(at.x < 1 ? 1 : std::numeric_limits<float>::quiet_NaN(), 0, 0);
    if (at.y > 0) return glm::vec3(at.x < 1 ? 1 : 0, 0, 0);
    return at.y > -2 ? glm::vec3(1 - at.x, 0, 0) : glm::vec3(1e-30f, 0, 0);
  };
  const Picture picture =
      shoot_lines(flow, {{0, 3, 0}, {0, 1, 0}, {0, -1, 0}, {0, -3, 0}, {6, 3, 0}, {3, 3, 0}, {3, 1, 0}},
                  {.length = 50, .width = 2, .color = white}, {64, 64, 1});
  expect_span(picture, 20, -4, 1, 0.16f);
  expect_span(picture, 40, -4, 1, 0.16f);
  expect_span(picture, 60, -4, 1, 0.16f);
  expect_span(picture, 80, -4, 4);
}

TEST_F(VectorFields, SpeedIsMappedOnAnyScaleAndInAGroup) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Streamlines{.data = grid_of(app, rotation),
                           .seeds = shared<glm::vec2>(app, {{1, 0}, {2, 0}}),
                           .width = 4,
                           .color = ColorBy{.scale = Scale::log, .group = "speed"}});
    frame.draw(Field{.values = shared<float>(app, {16}),
                     .size = {1, 1},
                     .origin = {8, 0, 0},
                     .scale = Scale::log,
                     .group = "speed"});
  });
  EXPECT_THAT(picture.at(100, 40), Shows(sample(Colormap::viridis, 0)));
  EXPECT_THAT(picture.at(100, 30), Shows(sample(Colormap::viridis, 0.25f)));
  EXPECT_THAT(picture.at(185, 45), Shows(sample(Colormap::viridis, 1)));
}

TEST_F(VectorFields, DefaultSeedsCoverTheGridAndFollowItsChanges) {
  options.frames = 3;
  const Picture picture = shoot([](App& app) {
    app.camera() = head_on(CameraMode::flat);
    const auto values = managed(app, sampled({16, 16, 1}, rotation));
    for (Frame& frame : app.frames()) {
      if (frame.index() == 2) values.fill({1, 0, 0});
      frame.draw(Streamlines{.data = placed(values, {16, 16, 1}), .seed_count = 20, .color = white});
    }
  });
  for (int y = 10; y < 90; y += 10) {
    EXPECT_GT(count_lit(picture, {100, y}, {1, 10}), 0) << y;
    EXPECT_EQ(count_lit(picture, {70, y}, {1, 10}), count_lit(picture, {130, y}, {1, 10})) << y;
  }
}

TEST_F(VectorFields, ChunksBeyondTheBudgetGiveTheSamePicture) {
  const Flow swirl = [](glm::vec3 at) { return glm::vec3(0.3f * at.y, -at.z, at.y + 0.2f * at.x); };
  const auto shoot_in_chunks = [&](glm::ivec3 size, const Flow& flow, std::size_t chunk) {
    return shoot_frames([&](App& app, Frame& frame) {
      const std::vector<glm::vec3> vectors = sampled(size, flow);
      const auto values = app.device().chunked_buffer<glm::vec3>("flow", vectors.size(), chunk);
      values.write(vectors);
      frame.draw(Streamlines{.data = placed(values, size), .seed_count = 6});
      frame.draw(GridArrows{.data = placed(values, size), .stride = size.x / 4});
    });
  };
  EXPECT_TRUE(
      same_pixels(shoot_in_chunks({32, 32, 1}, rotation, 67), shoot_in_chunks({32, 32, 1}, rotation, 1024)));

  constexpr std::size_t slice = std::size_t{96} * 96;
  const Picture whole = shoot_in_chunks(glm::ivec3(96), swirl, 96 * slice);
  EXPECT_GT(count_lit(whole, {0, 0}, {200, 100}), 500);
  options.bridge.device.memory.budget = 6 * mib;
  EXPECT_TRUE(same_pixels(shoot_in_chunks(glm::ivec3(96), swirl, 5 * slice + 7), whole));
  EXPECT_GT(report()["memory"]["evictions"], 10);
}

TEST_F(VectorFields, AGridFarFromZeroIsDrawnAsAtZero) {
  const auto shoot_at = [&](glm::dvec3 middle) {
    return shoot([&](App& app) {
      app.camera() = head_on(CameraMode::flat);
      app.camera().target = middle;
      Grid grid = grid_of(app, rotation);
      grid.origin += middle;
      for (Frame& frame : app.frames()) {
        frame.draw(
            Streamlines{.data = grid, .seeds = managed<glm::dvec3>(app, {middle + glm::dvec3(2.125, 0, 0)})});
        frame.draw(GridArrows{.data = grid, .stride = 4});
      }
    });
  };
  EXPECT_LT(difference(shoot_at({5e8, -6e9, 0}), shoot_at(glm::dvec3(0))), 0.02f);
}

TEST_F(VectorFields, ArrowsStandAtEveryStrideAndFitTheirGaps) {
  const Flow flow = [](glm::vec3 at) {
    return at.x > 2 && at.y > 2 ? glm::vec3(std::numeric_limits<float>::quiet_NaN()) : rotation(at);
  };
  // With 15 voxels a side, every fifth from the third lies at -8/3, 0 and 8/3.
  const auto shoot_arrows = [&](std::optional<float> scale) {
    return shoot_frames([&](App& app, Frame& frame) {
      frame.draw(GridArrows{
          .data = grid_of(app, flow, {15, 15, 1}), .stride = 5, .scale = scale, .thickness = 0.15f});
    });
  };
  const auto by_hand = [&](float scale) {
    return shoot_frames([&](App& app, Frame& frame) {
      std::vector<glm::vec3> positions;
      std::vector<glm::vec3> vectors;
      for (int i = 0; i < 8; ++i) {
        positions.push_back(glm::vec3(i % 3 - 1, i / 3 - 1, 0) * 8.0f / 3.0f);
        vectors.push_back(rotation(positions.back()));
      }
      const Array values = shared(app, vectors);
      frame.draw(Arrows{.positions = shared(app, positions),
                        .vectors = values,
                        .scale = scale,
                        .thickness = 0.15f,
                        .color = ColorBy{values}});
    });
  };
  const Picture fitted = shoot_arrows(std::nullopt);
  EXPECT_GT(count_lit(fitted, {0, 0}, {200, 100}), 400);
  EXPECT_LT(difference(fitted, by_hand(0.9f / std::numbers::sqrt2_v<float>)), 0.25f);
  EXPECT_LT(difference(shoot_arrows(0.3f), by_hand(0.3f)), 0.25f);
  EXPECT_GT(difference(fitted, by_hand(0.3f)), 0.5f);
}

TEST_F(VectorFields, OffsetsDivideLinesOfUnequalLength) {
  const std::vector<glm::vec2> points{{-9, 4}, {-8, 0}, {-6, 3}, {-4, -3}, {-2, 2},
                                      {0, 0},  {2, 3},  {4, -3}, {6, 3},   {8, -3}};
  const auto shoot_lines_of = [&](const std::function<Lines(App&)>& make) {
    return shoot_frames([&](App& app, Frame& frame) {
      Lines view = make(app);
      view.positions = shared(app, points);
      frame.draw(view);
    });
  };
  const Picture expected = shoot_lines_of(
      [](App& app) { return Lines{.indices = shared<int>(app, {1, 2, 2, 3, 3, 4, 6, 7, 8, 9})}; });
  // The first vertex is in no line, one line is empty, and one has a single vertex.
  EXPECT_TRUE(same_pixels(
      shoot_lines_of([](App& app) { return Lines{.offsets = shared<int>(app, {1, 5, 5, 6, 8})}; }),
      expected));
  EXPECT_TRUE(same_pixels(shoot_lines_of([](App& app) {
                            return Lines{.indices = shared<int>(app, {1, 2, 3, 4, 6, 7, 8, 9, 0}),
                                         .count = 8,
                                         .offsets = managed<std::uint32_t>(app, {0, 4, 6, 9})};
                          }),
                          expected));

  const auto refuses = [&](const std::vector<int>& offsets, const std::string& words) {
    return fails_with(ErrorCode::invalid_argument, {"'starts'", words}, [&] {
      shoot_lines_of([&](App& app) { return Lines{.offsets = managed(app, offsets, "starts")}; });
    });
  };
  EXPECT_TRUE(refuses({0, 11}, "the offset 11"));
  EXPECT_TRUE(refuses({-1, 3}, "the offset -1"));
  EXPECT_TRUE(refuses({0, 6, 4}, "the offset 4 after a greater one"));
}

TEST_F(VectorFields, NonsenseIsRefusedByName) {
  const auto refuses = [&](const std::string& words, const std::function<void(App&, Frame&)>& body) {
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {words}, [&] { shoot_frames(body); }));
  };
  refuses("1 components", [](App& app, Frame& frame) {
    frame.draw(Streamlines{placed(app.buffer<float>("t", 4), {2, 2, 1})});
  });
  refuses("do not fill", [](App& app, Frame& frame) {
    frame.draw(GridArrows{placed(app.buffer<glm::vec2>("v", 3), {2, 2, 1})});
  });
  refuses("two or more rows", [](App& app, Frame& frame) {
    frame.draw(Streamlines{placed(app.device().chunked_buffer<glm::vec2>("v", 64, 8), {8, 8, 1})});
  });
  refuses("maps the speed", [](App& app, Frame& frame) {
    frame.draw(Streamlines{.data = grid_of(app, wind), .color = ColorBy{app.buffer<float>("t", 256)}});
  });
  refuses("Streamlines::length",
          [](App& app, Frame& frame) { frame.draw(Streamlines{.data = grid_of(app, wind), .length = -1}); });
  refuses("GridArrows::stride",
          [](App& app, Frame& frame) { frame.draw(GridArrows{grid_of(app, wind), -2}); });
}

}  // namespace tandem::test
