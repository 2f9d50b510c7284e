#include <fmt/format.h>

#include <cmath>
#include <limits>

#include <support/studio.hpp>

#include "util/internals.hpp"
#include "util/ticks.hpp"
#include "views/common/color_scale.hpp"

namespace tandem::test {

using testing::ElementsAre;

/// A view that is nothing but a bar, for a view's own bar to be compared with.
struct BareBar : engine::View {
  explicit BareBar(engine::ColorBar given) : bar(std::move(given)) {}
  void add_items(const engine::ViewContext&, engine::Items& items) override {
    engine::add_color_bar(items, bar.label, bar);
  }

  engine::ColorBar bar;
};

std::shared_ptr<engine::View> make_view(const BareBar& view) { return std::make_shared<BareBar>(view); }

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
      engine::Internals::add(frame, make_view(BareBar({.label = "T", .range = range, .extent = extent})));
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

TEST_F(ColorBars, NoPlotCoversOne) {
  for (const Area area : {Area{0, 0, 1, 1}, Area{0.5f, 0.3f, 0.5f, 0.7f}}) {
    const auto with_plots = [&](int count) {
      return shoot_frames([&](App&, Frame& frame) {
        Viewport part = frame.viewport({.name = "part", .area = area});
        engine::Internals::add(
            part, make_view(BareBar({.label = "T", .range = {0, 1}, .extent = ValueRange{-900, 1}})));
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
    EXPECT_TRUE(same_pixels(picture, shoot_frames([&](App&, Frame& frame) {
                              engine::Internals::add(frame, make_view(BareBar(bar)));
                            })));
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
