#include <fmt/format.h>

#include <cmath>
#include <limits>

#include <support/studio.hpp>

#include "figures.hpp"
#include "util/internals.hpp"
#include "util/ticks.hpp"
#include "views/common/color_scale.hpp"

namespace tandem::test {

using testing::ElementsAre;

/// A view that is nothing but a bar, for a view's own bar to be compared with.
struct BareBar : View {
  explicit BareBar(engine::ColorBar given) : bar(std::move(given)) {}
  void add_items(const ViewContext&, Items& items) override {
    items.annotations.push_back({[this](engine::Canvas& canvas) { canvas.color_bar(bar); }, true});
  }

  engine::ColorBar bar;
};

std::shared_ptr<View> make_view(const BareBar& view) { return std::make_shared<BareBar>(view); }

std::vector<std::string> tick_texts(double min, double max) {
  std::vector<std::string> texts;
  for (const engine::Tick& tick : engine::ticks_between(min, max, 4)) texts.push_back(tick.text);
  return texts;
}

class ColorBars : public Studio {
 protected:
  ColorBars() { options.size = {400, 300}; }

  Picture bare(ValueRange range, std::optional<ValueRange> extent) {
    return shoot_frames([&](App&, Frame& frame) {
      frame.draw(make_view(BareBar({.label = "T", .range = range, .extent = extent})));
    });
  }

  Picture placed(const std::vector<engine::ColorBar>& bars, const BarLayout& layout = {.label = "T"}) {
    return shoot_frames([&](App&, Frame& frame) {
      for (const engine::ColorBar& bar : bars) frame.draw(make_view(BareBar(bar)));
      frame.color_bar(layout);
    });
  }

  /// A Field that is out of sight, so that only its bar shows.
  static Field unseen(const Array& values, std::optional<ValueRange> range) {
    return {.values = values, .size = {values.size(), 1}, .range = range, .label = "T", .origin = {0, 99, 0}};
  }
};

TEST(Ticks, TellCloseNumbersApart) {
  EXPECT_THAT(tick_texts(101325, 101325.0016),
              ElementsAre("101325.0000", "101325.0005", "101325.0010", "101325.0015"));
  EXPECT_THAT(tick_texts(5399999.5, 5400000.5), ElementsAre("5399999.5", "5400000.0", "5400000.5"));
  EXPECT_THAT(tick_texts(0, 4e18), ElementsAre("0", "1e+18", "2e+18", "3e+18", "4e+18"));
  EXPECT_THAT(tick_texts(1e15, 1e15 + 1), ElementsAre("1000000000000000", "1000000000000001"));
  EXPECT_EQ(engine::text_apart_from(900, 30), "900");
  EXPECT_EQ(engine::text_apart_from(101325.0016, 101325.001), "101325.0016");
}

TEST_F(ColorBars, EachEndIsMarkedOnlyIfValuesLieBeyondIt) {
  const Picture plain = bare({0, 0.3}, std::nullopt);
  EXPECT_TRUE(same_pixels(bare({0, 0.3}, ValueRange{0.1, 0.3f}), plain));

  const auto count_of = [](const Picture& picture, float position) {
    return std::ranges::count(picture.pixels,
                              std::bit_cast<Pixel>(sample(Colormap::viridis, position).packed()));
  };
  const Picture high = bare({0, 0.3}, ValueRange{0, 900});
  const Picture low = bare({0, 0.3}, ValueRange{-900, 0.3});
  EXPECT_GT(count_of(high, 1), count_of(plain, 1) + 30);
  EXPECT_EQ(count_of(high, 0), count_of(plain, 0));
  EXPECT_GT(count_of(low, 0), count_of(plain, 0) + 30);
  EXPECT_EQ(count_of(low, 1), count_of(plain, 1));
  EXPECT_FALSE(same_pixels(bare({0, 0.3}, ValueRange{0, 800}), high)) << "it says how far";
  EXPECT_GT(count_of(bare({0.3, 0}, ValueRange{0, 900}), 0), count_of(plain, 0) + 30) << "a reversed range";
}

TEST_F(ColorBars, ShowEveryEntryOfAMap) {
  std::vector<Color> stripes(256, red);
  for (std::size_t i = 1; i < stripes.size(); i += 2) stripes[i] = blue;
  options.size = {200, 1200};
  const Picture picture = placed({{.label = "T", .map = Colormap(stripes)}}, {.label = "T", .length = 1.0f});
  const auto x = static_cast<int>(extent_of(picture, red).middle().x);
  int red_stripes = 0;
  const auto is_red = [&](int y) { return picture.at(x, y).r > picture.at(x, y).b + 20; };
  for (int y = 1; y < picture.height; ++y) red_stripes += is_red(y) && !is_red(y - 1) ? 1 : 0;
  EXPECT_EQ(red_stripes, 128);
}

TEST_F(ColorBars, LieWhereTheyArePlaced) {
  const engine::ColorBar bar{.label = "T", .map = Colormap{red, blue}};
  const auto colors = [&](const BarLayout& layout) {
    const Picture picture = placed({bar}, layout);
    EXPECT_EQ(count_lit_at_border(picture), 0);
    const engine::ScreenRect low = extent_of(picture, red);
    const engine::ScreenRect high = extent_of(picture, blue);
    EXPECT_TRUE(low.min.x < high.min.x || low.min.y > high.min.y) << "it rises to the right, or upward";
    return low.with(high);
  };
  const engine::ScreenRect left = colors({.label = "T", .edge = Edge::left, .length = 0.5f, .thickness = 20});
  EXPECT_EQ(left.size(), glm::vec2(20, 150));
  EXPECT_LT(left.max.x, 130);
  const engine::ScreenRect top = colors({.label = "T", .edge = Edge::top, .length = 0.75f});
  EXPECT_EQ(top.size(), glm::vec2(300, 14));
  EXPECT_LT(top.max.y, 80);
  EXPECT_GT(colors({.label = "T", .edge = Edge::bottom}).min.y, 220);
  const engine::ScreenRect inside = colors({.label = "T", .area = Area{0.25f, 0.3f, 0.5f, 0.3f}});
  EXPECT_TRUE((engine::ScreenRect{{100, 90}, {300, 180}}.contains(inside)));
  EXPECT_GT(inside.size().x, 150);
  EXPECT_EQ(count_lit(placed({bar}, {.label = "T", .hidden = true}), {0, 0}, {400, 300}), 0);
}

TEST_F(ColorBars, DoNotDependOnTheOrderOfTheViews) {
  const engine::ColorBar first{.label = "T"};
  const engine::ColorBar second{.label = "T", .map = Colormap::magma};
  const engine::ColorBar third{.label = "S", .scale = Scale::symlog(0.01)};
  const Picture picture = placed({first, second, third});
  EXPECT_TRUE(same_pixels(placed({third, second, first, second}), picture));
  EXPECT_FALSE(same_pixels(placed({first, third}), picture));
}

TEST_F(ColorBars, ShowTheColoursBeyondTheirEndsAndOfCategories) {
  const Picture ends = placed({{.label = "T", .under = red, .over = green}});
  EXPECT_GT(count_exactly(ends, red), 50);
  EXPECT_GE(extent_of(ends, red).min.y, extent_of(ends, sample(Colormap::viridis, 0)).max.y);
  EXPECT_LE(extent_of(ends, green).max.y, extent_of(ends, sample(Colormap::viridis, 1)).min.y);

  const engine::ColorBar log{.label = "T", .range = {1e-6, 1}, .scale = Scale::log};
  engine::ColorBar exceeded = log;
  exceeded.extent = {1e-7, 1};
  EXPECT_FALSE(same_pixels(placed({exceeded}), placed({log}))) << "a decade below a log range is marked";

  engine::ColorBar kinds{
      .label = "T", .colors = std::vector(30, red), .categories = std::vector<std::string>(30, "ice")};
  kinds.colors.back() = green;
  for (const Edge edge : {Edge::right, Edge::bottom}) {
    const Picture picture = placed({kinds}, {.label = "T", .edge = edge});
    EXPECT_EQ(count_exactly(picture, green), 13 * 13);
    EXPECT_EQ(count_exactly(picture, red), 29 * 13 * 13);
  }
}

TEST_F(ColorBars, NoPlotCoversOne) {
  for (const Area area : {Area{0, 0, 1, 1}, Area{0.5f, 0.3f, 0.5f, 0.7f}}) {
    const auto with_plots = [&](int count) {
      return shoot_frames([&](App&, Frame& frame) {
        Viewport part = frame.viewport({.name = "part", .area = area});
        part.draw(make_view(BareBar({.label = "T", .range = {0, 1}, .extent = ValueRange{-900, 1}})));
        for (int i = 0; i < count; ++i) frame.plot("drag", 1.0);
      });
    };
    const Picture alone = with_plots(0);
    const Picture beside = with_plots(1);
    EXPECT_FALSE(same_pixels(beside, alone));
    EXPECT_EQ(count_lit(beside, {320, 0}, {80, 300}), count_lit(alone, {320, 0}, {80, 300}));
  }
}

TEST_F(ColorBars, EveryViewMarksValuesBeyondTheRangeThatItWasGiven) {
  const ValueRange range{0, 30};
  const Picture expected = bare(range, ValueRange{-7, 900});
  for (int kind = 0; kind < 7; ++kind) {
    const Picture picture = shoot_frames([&](App& app, Frame& frame) {
      const auto unseen_points = shared<glm::vec2>(app, {{0, 99}, {1, 99}, {0, 98}, {0, 97}});
      const ColorBy color{.values = managed<float>(app, {900, -7, NAN, 5000}), .range = range, .label = "T"};
      if (kind < 3)
        frame.draw(
            Points{.positions = unseen_points, .count = 3, .color = color, .style = PointStyle(kind + 1)});
      if (kind == 3) frame.draw(Lines{.positions = unseen_points, .count = 2, .color = color});
      if (kind == 4) frame.draw(Mesh{.positions = unseen_points, .count = 3, .color = color});
      if (kind == 5)
        frame.draw(Arrows{.positions = unseen_points, .vectors = unseen_points, .count = 3, .color = color});
      if (kind == 6) frame.draw(unseen(managed<std::int16_t>(app, {900, -7}), range));
    });
    EXPECT_TRUE(same_pixels(picture, expected)) << "kind " << kind;
  }
}

TEST_F(ColorBars, ACloudsBarsMarkItsHighestAndBrightestPoint) {
  std::string text = "x,y,z,intensity\n";
  for (int i = 0; i < 4000; ++i) text += fmt::format("{},{},{},{}\n", i % 64, i / 64, i % 3, 10 + i % 2 * 10);
  text += "5,5,90,7000\n";
  const std::filesystem::path file = scratch.write("mast.csv", text);
  const auto expect_bar = [&](CloudColor color, const engine::ColorBar& bar) {
    const Picture picture = shoot_frames([&](App& app, Frame& frame) {
      app.camera().target.y = 1000;
      frame.draw(Cloud{.points = PointCloud(open_points(file)), .color = color});
    });
    EXPECT_TRUE(
        same_pixels(picture, shoot_frames([&](App&, Frame& frame) { frame.draw(make_view(BareBar(bar))); })));
  };
  expect_bar(CloudColor::height, {.label = "height", .range = {0, 2}, .extent = ValueRange{0, 90}});
  expect_bar(CloudColor::intensity,
             {.label = "intensity", .range = {10, 20}, .extent = ValueRange{10, 7000}});
}

TEST_F(ColorBars, TheMarkInAScreenshotIsOfItsOwnFrame) {
  const Picture expected = bare({0, 30}, ValueRange{0, 200});
  options.frames = 3;
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(
        unseen(shared<float>(app, {0, 100.0f * static_cast<float>(frame.index())}), ValueRange{0, 30}));
  });
  EXPECT_TRUE(same_pixels(picture, expected));
}

TEST_F(ColorBars, TheMarkIsRightWhenTheLoopIsLeftBeforeItDraws) {
  const Picture expected = bare({0, 30}, ValueRange{0, 200});
  options.frames = 9;
  const Picture picture = shoot([](App& app) {
    app.camera() = head_on(CameraMode::flat);
    for (Frame& frame : app.frames()) {
      if (frame.index() == 3) break;
      frame.draw(
          unseen(shared<float>(app, {0, 100.0f * static_cast<float>(frame.index())}), ValueRange{0, 30}));
    }
  });
  EXPECT_TRUE(same_pixels(picture, expected));
}

TEST_F(ColorBars, FramesThatAreNotSavedSeldomPassOverTheValues) {
  options.frames = 20;
  options.screenshot.clear();
  const auto launches_with = [&](const std::string& label) {
    App app(options);
    const std::array<Array, 2> values{shared<float>(app, {0, 1}, "even"), shared<float>(app, {0, 90}, "odd")};
    for (Frame& frame : app.frames()) {
      Field field = unseen(values.at(frame.index() % 2), ValueRange{0, 30});
      field.label = label;
      frame.draw(field);
    }
    return app.device().stats().launches;
  };
  EXPECT_EQ(launches_with("T") - launches_with(""), 2);
}

TEST_F(ColorBars, ViewsThatShareABarShareItsMarks) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(unseen(shared<float>(app, {-4, 1}), ValueRange{0, 30}));
    frame.draw(unseen(shared<float>(app, {1, 90}), ValueRange{0, 30}));
  });
  EXPECT_TRUE(same_pixels(picture, bare({0, 30}, ValueRange{-4, 90})));
}

TEST_F(ColorBars, AnAutomaticRangeHasTheTrueNumbersAndMarksInfinity) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto found_in = [&](const auto& values) {
    return shoot_frames(
        [&](App& app, Frame& frame) { frame.draw(unseen(managed(app, values), std::nullopt)); });
  };
  EXPECT_TRUE(same_pixels(found_in(std::vector{101325.0016, -infinity, 101325.0}),
                          bare({101325, 101325.0016}, ValueRange{-infinity, 101325})));
  EXPECT_TRUE(
      same_pixels(found_in(std::vector{INFINITY, 2.0f, 1.0f}), bare({1, 2}, ValueRange{1, infinity})));
  EXPECT_TRUE(same_pixels(found_in(std::vector{-2'000'000'001, -2'000'000'004}),
                          bare({-2'000'000'004, -2'000'000'001}, std::nullopt)));
}

}  // namespace tandem::test
