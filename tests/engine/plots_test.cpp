#include <fmt/format.h>

#include <cmath>

#include "figures.hpp"

#include "output/plots_csv.hpp"
#include "scene/plots.hpp"

namespace tandem::test {

class PlotPictures : public Studio {
 protected:
  PlotPictures() { options.size = {400, 300}; }

  /// A plot without a title or a grid, which fills the picture. Its curve "" is red.
  static Plot whole_plot(const PlotAxis& x, const PlotAxis& y, Stroke stroke = Stroke::solid) {
    return {.name = "p",
            .title = "",
            .x = x,
            .y = y,
            .series = {{.color = red, .stroke = stroke, .width = 3}},
            .area = Area{},
            .grid = false};
  }

  Picture curve(const Plot& plot, const std::vector<double>& x, const std::vector<double>& y) {
    return shoot_frames([&](App&, Frame& frame) {
      frame.describe_plot(plot);
      frame.plot("p", "", x, y);
    });
  }

  /// Where the red pixels lie, in shares of the axes from their bottom left.
  static engine::ScreenRect red_shares(const Picture& picture) {
    const auto is_ink = [&](int x, int y) { return picture.at(x, y) == Pixel{0xE4, 0xE8, 0xF0}; };
    // The frame is found from its top right corner, where no text is.
    glm::ivec2 top_right(picture.width - 1, picture.height / 2 + 9);
    while (!is_ink(top_right.x, top_right.y)) --top_right.x;
    glm::ivec2 bottom_left = top_right;
    while (is_ink(top_right.x, top_right.y - 1)) --top_right.y;
    while (is_ink(top_right.x, bottom_left.y + 1)) ++bottom_left.y;
    while (is_ink(bottom_left.x - 1, top_right.y)) --bottom_left.x;
    const engine::ScreenRect found = extent_of(picture, red);
    const auto share = [&](float x, float y) {
      return (glm::vec2(x, y) - glm::vec2(bottom_left)) / glm::vec2(top_right - bottom_left);
    };
    return {share(found.min.x, found.max.y), share(found.max.x, found.min.y)};
  }

  static PlotAxis unnumbered(ValueRange range, Scale scale = {}) {
    return {.scale = scale, .range = range, .ticks = {.count = 0}};
  }
};

TEST_F(PlotPictures, APointLiesWhereItsScalesAndRangesPutIt) {
  const auto expect_at = [&](const PlotAxis& x, const PlotAxis& y, glm::dvec2 point, glm::vec2 share) {
    const glm::vec2 found =
        red_shares(curve(whole_plot(x, y, Stroke::markers), {point.x}, {point.y})).middle();
    EXPECT_LT(glm::distance(found, share), 0.01f) << found.x << ", " << found.y;
  };
  expect_at(unnumbered({0, 10}), unnumbered({-1, 1}), {2, 0.5}, {0.2f, 0.75f});
  expect_at(unnumbered({1, 1e4}, Scale::log), unnumbered({1e-5, 1}, Scale::log), {10, 1e-2}, {0.25f, 0.6f});
  expect_at(unnumbered({10, 0}), unnumbered({-100, 100}, Scale::symlog(1)), {2, 10}, {0.8f, 0.783f});
  expect_at(unnumbered({-1e308, 1e308}), unnumbered({1e15, 1e15 + 4}), {5e307, 1e15 + 1}, {0.75f, 0.25f});
}

TEST_F(PlotPictures, ACurveKeepsItsSlopeWhereItLeavesAFixedRange) {
  const engine::ScreenRect found =
      red_shares(curve(whole_plot(unnumbered({0, 1}), unnumbered({0, 1})), {0.5, 1e12}, {0.25, 0.5e12}));
  EXPECT_LT(glm::distance(found.min, {0.5f, 0.25f}), 0.02f);
  EXPECT_LT(glm::distance(found.max, {1.0f, 0.5f}), 0.02f);
}

TEST_F(PlotPictures, ValuesWithNoPlaceLeaveAGap) {
  const Plot plot = whole_plot({}, {.scale = Scale::log});
  const Picture gap = curve(plot, {0, 1, 2, 3, 4}, {1, 2, NAN, 2, 1});
  EXPECT_TRUE(same_pixels(curve(plot, {0, 1, 2, 3, 4}, {1, 2, -5, 2, 1}), gap));
  EXPECT_LT(count_exactly(gap, red) + 200, count_exactly(curve(plot, {0, 1, 2, 3, 4}, {1, 2, 2, 2, 1}), red));
  EXPECT_EQ(count_exactly(curve(plot, {0, 1}, {0, -INFINITY}), red), 0);
  EXPECT_EQ(count_exactly(curve(plot, {}, {}), red), 0);
}

TEST_F(PlotPictures, ALongCurveKeepsASinglePeak) {
  std::vector<double> x(300'000);
  std::vector<double> y(x.size(), 0.25);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<double>(i);
  y[123'457] = 0.9;
  const engine::ScreenRect found =
      red_shares(curve(whole_plot({.ticks = {.count = 0}}, unnumbered({0, 1})), x, y));
  EXPECT_NEAR(found.max.y, 0.9f, 0.01f);
  EXPECT_NEAR(found.size().x, 1.0f, 0.02f);
}

TEST_F(PlotPictures, SamplesAtOwnPlacesDrawWhatTheWholeCurveDoes) {
  const Plot plot = whole_plot({.title = "step"}, {.title = "residual"}, Stroke::dashed);
  const Picture whole = curve(plot, {0, 1, 4}, {0, 2, 4});
  EXPECT_LT(count_exactly(whole, red),
            count_exactly(curve(whole_plot(plot.x, plot.y), {0, 1, 4}, {0, 2, 4}), red) * 4 / 5);
  options.frames = 3;
  EXPECT_TRUE(same_pixels(whole, shoot_frames([&](App&, Frame& frame) {
                            const auto step = static_cast<double>(frame.index());
                            if (frame.index() == 0) frame.describe_plot(plot);
                            frame.plot("p", "", step * step, 2 * step);
                          })));
}

TEST_F(PlotPictures, SeriesShareTheAxesAndHaveALegendAboveThem) {
  options.frames = 2;
  const Picture picture = shoot_frames([](App&, Frame& frame) {
    frame.describe_plot({.name = "E",
                         .y = unnumbered({0, 10}),
                         .series = {{"kinetic", red, Stroke::solid, 3}, {"total", green, Stroke::solid, 3}},
                         .area = Area{}});
    frame.plot("E", "total", 6.0);
    frame.plot("E", "kinetic", 2.0);
  });
  const engine::ScreenRect kinetic = extent_of(picture, red);
  const engine::ScreenRect total = extent_of(picture, green);
  EXPECT_GT(kinetic.max.y, total.max.y + 60);
  EXPECT_EQ(kinetic.min.y, total.min.y);
  EXPECT_LT(kinetic.min.y, 45);
}

TEST_F(PlotPictures, AllPlotsFitANarrowPicture) {
  options.frames = 2;
  for (const auto& [width, count] : {std::pair(640, 3), {640, 8}, {400, 3}}) {
    options.size = {width, 480};
    const auto with_flipped = [&, count = count](int flipped) {
      return shoot_frames([&](App&, Frame& frame) {
        for (int i = 0; i < count; ++i)
          frame.describe_plot(
              {.name = std::to_string(i), .series = {{.color = i == flipped ? red : blue, .width = 3}}});
        for (int i = 0; i < count; ++i) frame.plot(std::to_string(i), frame.time());
      });
    };
    std::vector<engine::ScreenRect> curves;
    for (const int i : {0, 1, count - 1}) {
      const Picture picture = with_flipped(i);
      EXPECT_EQ(count_lit_at_border(picture), 0);
      const engine::ScreenRect curve = extent_of(picture, red);
      EXPECT_GT(curve.size().x, 60) << width << ", plot " << i << " of " << count;
      for (const engine::ScreenRect& other : curves) EXPECT_FALSE(other.overlaps(curve));
      curves.push_back(curve);
    }
  }
}

TEST_F(PlotPictures, ThreePlainPlotsFitAPicture640Wide) {
  options.size = {640, 360};
  options.frames = 2;
  const Picture picture = shoot_frames([](App&, Frame& frame) {
    for (const char* name : {"energy", "drag", "mass"}) frame.plot(name, frame.time());
  });
  EXPECT_EQ(count_lit_at_border(picture), 0);
  float right = 0.0f;
  for (const std::uint32_t rgb : {0xF2A33CU, 0x4FA8E8U, 0x4CC38AU}) {
    const auto wanted = std::bit_cast<Pixel>(Color::hex(rgb).packed());
    const engine::ScreenRect curve = extent_where(picture, [&](Pixel p) {
      return std::abs(p.r - wanted.r) + std::abs(p.g - wanted.g) + std::abs(p.b - wanted.b) < 60;
    });
    EXPECT_GT(curve.size().x, 110);
    EXPECT_GT(curve.min.x, right);
    right = curve.max.x;
  }
}

TEST_F(PlotPictures, FieldsThatMakeNoSenseAreNamed) {
  App app(options);
  Frame& frame = *app.next_frame();
  const auto refused = [&](Plot plot, const std::string& words) {
    plot.name = "E";
    return fails_with(ErrorCode::invalid_argument, {"'E'", words}, [&] { frame.describe_plot(plot); });
  };
  EXPECT_TRUE(refused({.y = unnumbered({0, 1}, Scale::log)}, "y range, 0 to 1, must be positive"));
  EXPECT_TRUE(refused({.x = unnumbered({2, 2})}, "x range"));
  EXPECT_TRUE(refused({.x = {.scale = Scale::symlog(0)}}, "threshold"));
  EXPECT_TRUE(refused({.series = {{.name = "a", .width = -1}}}, "width of 'a'"));
  EXPECT_TRUE(refused({.size = 300}, "fraction"));
  EXPECT_TRUE(refused({.area = Area{0, 0, 300, 200}}, "area"));
  EXPECT_TRUE(refused({.history = 0}, "history"));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"2 values of x and 1 of y"},
                         [&] { frame.plot("E", "a", std::vector{1.0f, 2.0f}, std::vector{1.0f}); }));
  for (int i = 0; i < 64; ++i) frame.plot("E", std::to_string(i), 1.0);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"64 series"}, [&] { frame.plot("E", "more", 1.0); }));
}

class PlotFiles : public Studio {
 protected:
  const std::string header = "plot,series,x,y,y_min,y_max\n";
};

TEST_F(PlotFiles, HoldEverySampleOfTheRunExactly) {
  options.frames = 4;
  options.fps = 4;
  options.plots = scratch / "end.csv";
  shoot([&](App& app) {
    for (Frame& frame : app.frames()) {
      frame.describe_plot({.name = "drag", .history = 2});
      for (const double substep : {7.0, -1.0, 0.1}) frame.plot("drag", substep);
      frame.plot("k", "fit", std::vector{1e-300, 2.0}, std::vector<double>{1.0 / 3.0, NAN});
      if (frame.index() == 0) app.save_plots(scratch / "first.csv");
    }
    EXPECT_FALSE(exists(options.plots));
  });
  const std::string fit =
      "\"k\",\"fit\",1e-300,0.3333333333333333,0.3333333333333333,0.3333333333333333\n\"k\",\"fit\",2,nan,"
      "nan,nan\n";
  EXPECT_EQ(read_file(scratch / "first.csv"), header + "\"drag\",\"\",0.25,0.1,-1,7\n" + fit);
  EXPECT_EQ(read_file(options.plots), header +
                                          "\"drag\",\"\",0.25,0.1,-1,7\n\"drag\",\"\",0.5,0.1,-1,7\n\"drag\","
                                          "\"\",0.75,0.1,-1,7\n\"drag\",\"\",1,0.1,-1,7\n" +
                                          fit);
}

TEST_F(PlotFiles, HoldAPlotThatIsNoLongerShown) {
  engine::Plots plots;
  plots.keep_whole_run();
  plots.add({"early", "", 0}, 1, 2, false);
  plots.forget_unused(5000);
  EXPECT_TRUE(plots.is_empty());
  EXPECT_EQ(engine::plots_csv(plots.whole_run()), header + "\"early\",\"\",1,2,2,2\n");
}

TEST_F(PlotFiles, NamesStayText) {
  options.plots = scratch / "names.csv";
  shoot_frames([](App&, Frame& frame) {
    for (const char* name : {"=1+1", " +x", "-dp/dx", "@a", "a,\"b\"\nc", "{} %s"})
      frame.plot("p", name, 0, 1);
  });
  std::string expected = header;
  for (const char* field : {"'=1+1", "' +x", "'-dp/dx", "'@a", "a,\"\"b\"\"\nc", "{} %s"})
    expected += fmt::format("\"p\",\"{}\",0,1,1,1\n", field);
  EXPECT_EQ(read_file(options.plots), expected);
}

TEST_F(PlotFiles, ReplaceOnlyEarlierPlotsAndOnlyAfterSuccess) {
  const std::filesystem::path data = scratch.write("data.csv", "x,y\n1,2\n");
  options.plots = data;
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"no table of plots"}, [&] { const App app(options); }));
  options.plots = options.report;
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"two outputs"}, [&] { const App app(options); }));

  options.plots = scratch.write("plots.csv", header);
  App app(options);
  app.next_frame()->plot("p", "s", 1, 2);
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"no table of plots"}, [&] { app.save_plots(data); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"two outputs"}, [&] { app.save_plots(options.screenshot); }));
  for (int again = 0; again < 2; ++again) app.save_plots(scratch / "now.csv");
  app.close("it failed");
  EXPECT_EQ(read_file(data), "x,y\n1,2\n");
  EXPECT_EQ(read_file(options.plots), header);
  EXPECT_EQ(read_file(scratch / "plots.partial.csv"), read_file(scratch / "now.csv"));
}

TEST_F(PlotFiles, ARunWithoutPlotsSaysSo) {
  options.plots = scratch / "none.csv";
  shoot_frames([](App&, Frame& frame) { frame.text("only text"); });
  EXPECT_FALSE(exists(options.plots));
  EXPECT_THAT(warnings, testing::Contains(testing::HasSubstr("no plots")));
}

}  // namespace tandem::test
