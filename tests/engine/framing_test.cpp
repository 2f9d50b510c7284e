// Cameras that aim themselves, among axes, bars, plots and titles.

#include <fmt/format.h>

#include "figures.hpp"

namespace tandem::test {

class Framings : public Studio {
 protected:
  using Body = std::function<void(App&, Frame&)>;

  Picture self_aimed(const Body& body) {
    return shoot([&](App& app) {
      app.camera() = start;
      for (Frame& frame : app.frames()) body(app, frame);
      aimed = app.camera();
    });
  }

  /// Draws `data` with what `annotate` adds, and then alone through the same camera. Nothing may be cut off,
  /// and away from its outline the data must look the same in both.
  void expect_clear(const Body& data, const Body& annotate, float least_share) {
    const Picture figure = self_aimed([&](App& app, Frame& frame) {
      data(app, frame);
      annotate(app, frame);
    });
    const Picture alone = shoot([&](App& app) {
      app.camera() = aimed;
      for (Frame& frame : app.frames()) data(app, frame);
    });
    const int rim = static_cast<int>(3 * options.scale.value_or(1));
    int inside = 0;
    int covered = 0;
    for (int y = rim; y < alone.height - rim; ++y) {
      for (int x = rim; x < alone.width - rim; ++x) {
        if (alone.at(x - rim, y - rim).r == 0 || alone.at(x + rim, y - rim).r == 0 ||
            alone.at(x - rim, y + rim).r == 0 || alone.at(x + rim, y + rim).r == 0)
          continue;
        ++inside;
        covered +=
            std::abs(figure.at(x, y).r - alone.at(x, y).r) + std::abs(figure.at(x, y).g - alone.at(x, y).g) >
                    6
                ? 1
                : 0;
      }
    }
    EXPECT_EQ(covered, 0);
    EXPECT_EQ(count_lit_at_border(figure), 0);
    EXPECT_GT(static_cast<float>(inside), least_share * static_cast<float>(alone.pixels.size()))
        << "the data is still large";
  }

  static void flat_data(App& app, Frame& frame) { frame.draw(plain_field(app, red)); }

  /// The six faces of a cube, which fill its bounds.
  static void solid_data(App& app, Frame& frame) {
    std::vector<glm::vec3> corners;
    for (int face = 0; face < 6; ++face) {
      for (const glm::vec3 p : rectangle({0, 0}, {40, 40}, face < 3 ? 0.0f : 40.0f))
        corners.emplace_back(p[face % 3], p[(face + 1) % 3], p[(face + 2) % 3]);
    }
    frame.draw(Mesh{.positions = shared(app, corners), .color = red});
  }

  /// Adds a bar and no data.
  static void add_bar(App& app, Viewport& viewport, const std::string& label, ValueRange range = {0, 1}) {
    const auto none = shared<glm::vec3>(app, {{0, 0, 0}});
    viewport.draw(Points{.positions = none,
                         .count = 0,
                         .color = ColorBy{.values = component(none, 0), .range = range, .label = label}});
  }

  const Axes millimetres{.x = "x / mm", .y = "y / mm", .z = "z / mm"};
  Camera start;
  Camera aimed;
};

TEST_F(Framings, ASquareFieldInASquarePictureHasWholeAxesOutsideIt) {
  options.size = {500, 500};
  const auto with = [&](const Axes& axes) {
    return self_aimed([&](App& app, Frame& frame) {
      flat_data(app, frame);
      frame.draw(axes);
    });
  };
  expect_clear(flat_data, [&](App&, Frame& frame) { frame.draw(millimetres); }, 0.65f);
  Axes numbered = millimetres;
  numbered.x_ticks = numbered.y_ticks = {.values = {0, 5, 10, 15, 20, 25, 30, 35, 40}};
  const Picture picture = with(millimetres);
  EXPECT_TRUE(same_pixels(picture, with(numbered))) << "both axes start at 0";

  const engine::ScreenRect data = extent_of(picture, red);
  const glm::ivec2 origin(data.min.x, data.max.y);
  EXPECT_GT(count_lit(picture, origin + glm::ivec2(-6, 8), {12, 14}), 20) << "the 0 of x";
  EXPECT_GT(count_lit(picture, origin + glm::ivec2(-18, -7), {10, 14}), 20) << "the 0 of y";
  EXPECT_LT(data.min.x, 65) << "the y title is upright";
}

TEST_F(Framings, NothingCoversTheDataOrIsCutOffInAnyShapeOfPicture) {
  const Body everything = [&](App& app, Frame& frame) {
    frame.draw(millimetres);
    frame.title("A plate");
    frame.text("Re = 40");
    add_bar(app, frame, "temperature / K");
    for (const char* name : {"a", "b", "c"}) frame.plot(name, 1.0);
  };
  for (const glm::ivec2 size : {glm::ivec2(500, 500), {640, 480}, {400, 800}, {1000, 400}}) {
    options.size = size;
    for (int kind = 0; kind < 3; ++kind) {
      SCOPED_TRACE(fmt::format("{}x{}, kind {}", size.x, size.y, kind));
      start.parallel = kind == 2;
      expect_clear(kind == 0 ? flat_data : solid_data, everything, kind == 0 ? 0.06f : 0.03f);
    }
  }
}

TEST_F(Framings, EachPlaceOfABarOrAPlotIsKeptClearAtAnyScale) {
  options.scale = 2.0f;
  options.size = {900, 800};
  for (const Edge edge : {Edge::left, Edge::right, Edge::top, Edge::bottom}) {
    SCOPED_TRACE(static_cast<int>(edge));
    expect_clear(
        flat_data,
        [&](App& app, Frame& frame) {
          frame.draw(millimetres);
          add_bar(app, frame, "T");
          frame.color_bar({.label = "T", .edge = edge});
          frame.describe_plot({.name = "p", .edge = Edge(3 - static_cast<int>(edge))});
        },
        0.12f);
  }
  expect_clear(
      flat_data,
      [&](App& app, Frame& frame) {
        add_bar(app, frame, "T");
        frame.color_bar({.label = "T", .area = Area{0.1f, 0.8f, 0.6f, 0.2f}});
        frame.describe_plot({.name = "p", .area = Area{0, 0, 0.4f, 0.4f}});
      },
      0.25f);
}

TEST_F(Framings, LongNumbersAndTitlesGetTheirRoomInTheOnlyFrame) {
  options.size = {500, 400};
  expect_clear(
      [](App& app, Frame& frame) {
        Field field = plain_field(app, red);
        field.origin = {500'000, 5'400'000, 0};
        field.x_step /= 1000.0;
        field.y_step /= 1000.0;
        frame.draw(field);
      },
      [](App& app, Frame& frame) {
        frame.draw(Axes{.x = "easting / m",
                        .y = "the distance to the north of the equator, along the meridian, in metres"});
        frame.title(
            "A title that is a good deal too long for a single line of a picture that is as narrow as this "
            "one is");
        add_bar(app, frame, "p / Pa", {101325, 101325.0016});
      },
      0.1f);
}

TEST_F(Framings, APlotThatComesLaterGetsRoomUnlessTheCameraWasMoved) {
  options.size = {400, 400};
  options.frames = 3;
  const Body late_plot = [](App&, Frame& frame) {
    if (frame.index() == 2) frame.plot("late", 1.0);
  };
  expect_clear(flat_data, late_plot, 0.25f);

  Camera moved;
  self_aimed([&](App& app, Frame& frame) {
    flat_data(app, frame);
    if (frame.index() == 1) frame.camera().target.x += 1.0;
    moved = frame.camera();
    late_plot(app, frame);
  });
  EXPECT_EQ(aimed, moved);
}

TEST_F(Framings, TheCameraHoldsStillWhileARangeChanges) {
  options.size = {400, 300};
  options.frames = 5;
  std::vector<Camera> seen;
  self_aimed([&](App& app, Frame& frame) {
    frame.draw(plain_field(app, red, "T", {0, std::pow(10.0, 2.0 - static_cast<double>(frame.index()))}));
    frame.draw(millimetres);
    if (frame.index() > 0) seen.push_back(frame.camera());
  });
  EXPECT_THAT(seen, testing::Each(aimed));
}

TEST_F(Framings, PicksAndPositionsAgreeWithThePictureFromTheFirstFrame) {
  options.size = {500, 400};
  const auto figure = [&](App& app, Frame& frame) {
    frame.draw(plain_field(app, red, "T"));
    frame.draw(millimetres);
    frame.describe_plot({.name = "p", .edge = Edge::left});
  };
  const Picture picture = self_aimed(figure);
  const glm::vec2 corner = Projection(aimed, *options.size).project({0, 40, 0}).value();
  const glm::vec2 opposite = Projection(aimed, *options.size).project({40, 0, 0}).value();
  EXPECT_NEAR(extent_of(picture, red).min.x, corner.x, 1.5f);
  EXPECT_NEAR(extent_of(picture, red).min.y, corner.y, 1.5f);
  options.frames = 2;
  self_aimed([&](App& app, Frame& frame) {
    figure(app, frame);
    EXPECT_EQ(frame.pick(corner + 1.0f).value().index, 39U * 40U);
    EXPECT_EQ(frame.pick(opposite - 1.0f).value().index, 39U);
    EXPECT_FALSE(frame.pick(corner - 1.0f));
    if (frame.index() == 0) return;
    EXPECT_LT(glm::distance(frame.position_at(opposite), {40, 0, 0}), 1e-3);
  });
}

TEST_F(Framings, ASavedCameraOfAnEarlierVersionHasItsTargetInTheMiddle) {
  options.size = {400, 300};
  options.cameras[""] = {.target = glm::dvec3(1, 2, 0), .distance = 90.0f};
  self_aimed([&](App& app, Frame& frame) { frame.draw(plain_field(app, red, "T")); });
  EXPECT_EQ(aimed.shift, glm::vec2(0));
  EXPECT_EQ(aimed.distance, 90.0f);
}

TEST_F(Framings, ATurntableStaysClearOfTheBarFromEverySide) {
  options.size = {420, 300};
  options.turntable = true;
  options.frames = 8;
  options.record = scratch / "turn.png";
  self_aimed([&](App& app, Frame& frame) {
    solid_data(app, frame);
    add_bar(app, frame, "T");
    frame.draw(millimetres);
  });
  EXPECT_EQ(aimed.target, glm::dvec3(20)) << "it turns around the data";
  for (int i = 0; i < 8; ++i) {
    const Picture picture = read_png(scratch / fmt::format("turn-{:05}.png", i));
    EXPECT_EQ(count_lit_at_border(picture), 0) << i;
    EXPECT_LT(
        extent_where(picture, [](Pixel p) { return p.r > 100 && p.r > 2 * p.g && p.r > 2 * p.b; }).max.x,
        extent_of(picture, sample(Colormap::viridis, 1)).min.x)
        << i;
  }
}

TEST_F(Framings, TwoPanelsShareOneBarAndStayAlike) {
  options.size = {800, 400};
  for (const bool is_placed_first : {true, false}) {
    const Picture picture = self_aimed([&](App& app, Frame& frame) {
      if (is_placed_first) frame.color_bar({.label = "T"});
      for (const float x : {0.0f, 0.5f}) {
        Viewport panel = frame.viewport({.name = std::to_string(x), .area = {x, 0, 0.5f, 1}});
        panel.draw(plain_field(app, x == 0.0f ? red : green));
        panel.draw(millimetres);
        panel.title("Panel");
        add_bar(app, panel, "T");
      }
      frame.color_bar({.label = "T"});
    });
    const engine::ScreenRect top_of_bar = extent_of(picture, sample(Colormap::viridis, 1));
    const engine::ScreenRect left = extent_of(picture, red);
    const engine::ScreenRect right = extent_of(picture, green);
    EXPECT_EQ(top_of_bar.size().x, 14.0f) << "there is one";
    EXPECT_GT(top_of_bar.min.x, right.max.x);
    EXPECT_NEAR(top_of_bar.min.y, right.min.y, 2.0f) << "it lines up with the axes";
    EXPECT_NEAR(left.size().x, right.size().x, 1.0f);
    EXPECT_GT(left.size().x, is_placed_first ? 250.0f : 200.0f);
    EXPECT_GT(count_lit(picture, glm::vec2(left.middle().x - 20, left.min.y - 28), {40, 20}), 60)
        << "the title";
  }
}

TEST_F(Framings, AVolumeAndASliceInTwoPanelsShareOneBar) {
  options.size = {500, 200};
  const Picture picture = self_aimed([&](App& app, Frame& frame) {
    const Grid grid{.values = managed(app, std::vector(8, 0.5f)), .size = {2, 2, 2}};
    const Colormap map{red, green};
    frame.color_bar({.label = "T"});
    frame.viewport({.name = "left", .area = {0, 0, 0.5f, 1}})
        .draw(Volume{.data = grid, .map = map, .range = ValueRange{0, 1}, .label = "T"});
    frame.viewport({.name = "right", .area = {0.5f, 0, 0.5f, 1}})
        .draw(Slice{.data = grid, .map = map, .range = ValueRange{0, 1}, .label = "T"});
  });
  EXPECT_EQ(extent_of(picture, green).size().x, 14.0f);
}

TEST_F(Framings, ASharedCameraLeavesRoomInEachOfItsViewports) {
  options.size = {700, 300};
  const Picture picture = self_aimed([&](App& app, Frame& frame) {
    Viewport wide = frame.viewport({.name = "wide", .area = {0, 0, 0.6f, 1}, .camera = "both"});
    Viewport narrow = frame.viewport({.name = "narrow", .area = {0.6f, 0, 0.4f, 1}, .camera = "both"});
    wide.draw(plain_field(app, red));
    narrow.draw(plain_field(app, green));
    add_bar(app, narrow, "T");
  });
  const engine::ScreenRect right = extent_of(picture, green);
  EXPECT_EQ(count_exactly(picture, green), count_exactly(picture, red));
  EXPECT_GT(right.min.x, 420);
  EXPECT_GT(right.size().x, 130);
  EXPECT_LT(right.max.x, extent_of(picture, sample(Colormap::viridis, 1)).min.x);
}

TEST_F(Framings, APictureTooSmallForItsAnnotationsIsStillAimedAtTheData) {
  for (const glm::ivec2 size : {glm::ivec2(1, 1), {40, 30}, {300, 9}}) {
    options.size = size;
    self_aimed([&](App& app, Frame& frame) {
      frame.title("Title");
      frame.draw(plain_field(app, red, "T"));
      frame.draw(millimetres);
      frame.draw(Triad{});
      frame.draw(ScaleBar{});
      frame.plot("p", 1.0);
      frame.describe_plot({.name = "q", .edge = Edge::top, .size = 1.0f});
      frame.viewport({.name = "inset", .area = {0, 0, 0.1f, 0.1f}});
    });
    const glm::vec2 middle = Projection(aimed, size).project({20, 20, 0}).value();
    EXPECT_TRUE((engine::ScreenRect{{}, size}.contains({middle, middle}))) << size.x;
  }
}

}  // namespace tandem::test
