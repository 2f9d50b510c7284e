#include <cmath>
#include <functional>
#include <random>

#include <support/studio.hpp>

namespace tandem::test {

using testing::DoubleNear;
using testing::ElementsAre;

class Measuring : public Studio {
 protected:
  /// Runs `body` in a frame that is not interactive, so that each result is that of its own call.
  void measure(const std::function<void(App&, Frame&)>& body) {
    shoot_frames([&](App& app, Frame& frame) {
      frame.text("measuring");
      body(app, frame);
    });
  }
};

template <class T>
void expect_measured_as_on_the_host(App& app, Frame& frame, double offset, double unit) {
  constexpr int width = 61;
  constexpr int height = 47;
  std::mt19937 random(7);
  std::vector<T> values(width * height);
  for (T& value : values) value = static_cast<T>(offset + unit * static_cast<double>(random() % 100));
  // Its chunks end in the middle of rows.
  const auto chunked = app.chunked_buffer<T>("values", values.size(), 700);
  chunked.write(values);
  const CellArray cells{chunked, {width, height}};
  const Bounds region{{40.4, 5.6, 0}, {10.5, 99, 0}};

  std::vector<double> steps;
  for (int y = 6; y < height; ++y) {
    for (int x = 10; x < 40; ++x) steps.push_back((values[y * width + x] - offset) / unit);
  }
  double mean = 0;
  double variance = 0;
  std::vector<double> counts(8);
  for (const double step : steps) mean += step / static_cast<double>(steps.size());
  for (const double step : steps) {
    variance += (step - mean) * (step - mean) / static_cast<double>(steps.size());
    if (step > 9.5 && step < 89.5) ++counts.at(static_cast<std::size_t>((step - 9.5) / 10));
  }
  const Statistics found = frame.statistics("region", cells, region).value();
  EXPECT_EQ(found.count, steps.size());
  EXPECT_EQ(found.min, static_cast<T>(offset));
  EXPECT_EQ(found.max, static_cast<T>(offset + 99 * unit));
  EXPECT_NEAR((found.mean - offset) / unit, mean, 1e-4);
  EXPECT_NEAR(found.deviation / unit, std::sqrt(variance), 1e-4);
  const ValueRange range{offset + 9.5 * unit, offset + 89.5 * unit};
  EXPECT_EQ(frame.plot("counts", "", ValueCounts{cells, region, 8, range}).y, counts);

  const Samples row = frame.plot("row", "", Profile{cells, {0.5, 11.5}, {60.5, 11.5}});
  EXPECT_EQ(row.y, std::vector<double>(&values[11 * width], &values[12 * width]));
  EXPECT_EQ(frame.plot("all", "", Curve{.y = chunked}).y, std::vector<double>(values.begin(), values.end()));
}

TEST_F(Measuring, EveryTypeKeepsItsDigitsInChunks) {
  measure([](App& app, Frame& frame) {
    expect_measured_as_on_the_host<std::uint16_t>(app, frame, 65000, 1);
    expect_measured_as_on_the_host<std::int8_t>(app, frame, -100, 2);
    expect_measured_as_on_the_host<std::uint32_t>(app, frame, 4e9, 1);
    expect_measured_as_on_the_host<float>(app, frame, -3, 0.125);
    expect_measured_as_on_the_host<double>(app, frame, 101325, 0x1p-20);
    expect_measured_as_on_the_host<double>(app, frame, -0x1p-700, 0x1p-704);
    expect_measured_as_on_the_host<double>(app, frame, 0, 0x1p1000);
  });
}

TEST_F(Measuring, BinsFollowTheDataAndHoldEquallyManyIntegers) {
  measure([](App& app, Frame& frame) {
    const auto counts = [&](const Array& values, int bins) {
      return frame.plot("counts", "", ValueCounts{.cells = {values}, .bins = bins});
    };
    const auto whole = managed<std::int16_t>(app, {-2, -1, 0, 1, 2, 3, 4, 4});
    EXPECT_THAT(counts(whole, 3).x, ElementsAre(-1, 2, 5));
    EXPECT_THAT(counts(whole, 3).y, ElementsAre(3, 3, 2));
    EXPECT_THAT(counts(whole, 100).y, ElementsAre(1, 1, 1, 1, 1, 1, 2));
    EXPECT_THAT(counts(app.buffer<std::uint8_t>("zeros", 9), 4).y, ElementsAre(9));

    const auto floats = managed<float>(app, {0, 0.5f, 1, NAN, INFINITY, 0.49f});
    EXPECT_THAT(counts(floats, 10).y, ElementsAre(1, 0, 0, 0, 1, 1, 0, 0, 0, 1));
    EXPECT_THAT(counts(floats, 2).x, ElementsAre(0.25, 0.75));
    EXPECT_EQ(frame.statistics("floats", {floats}).value().missing, 2U);
    EXPECT_THAT(counts(managed<float>(app, {NAN}), 4).y, testing::IsEmpty());
    const Statistics none = frame.statistics("off", {floats}, Bounds{{-9, -9, 0}, {-5, -5, 0}}).value();
    EXPECT_EQ(none.count, 0U);
    EXPECT_TRUE(std::isnan(none.mean));
  });
}

TEST_F(Measuring, AProfileBlendsCellsAndHasAGapBeyondThem) {
  measure([](App& app, Frame& frame) {
    const CellArray cells{managed<float>(app, {0, 10, 100, 110}), {2, 2}};
    const Samples diagonal = frame.plot("line", "", Profile{cells, {0.5, 0.5}, {1.5, 1.5}});
    EXPECT_THAT(diagonal.x, ElementsAre(0, DoubleNear(0.7071, 1e-4), DoubleNear(1.4142, 1e-4)));
    EXPECT_THAT(diagonal.y, ElementsAre(0, 55, 110));
    EXPECT_THAT(frame.plot("line", "", Profile{cells, {1, 0.5}, {3, 0.5}}).y,
                ElementsAre(5, 10, testing::IsNan()));
  });
}

TEST_F(Measuring, ALongCurveKeepsALonePeakAndIsExactWithinTheRangeOfItsAxis) {
  options.plots = scratch / "plots.csv";
  measure([](App& app, Frame& frame) {
    std::vector<float> heights(100'000);
    heights[54'321] = 7;
    const auto y = app.chunked_buffer<float>("y", heights.size(), 30'001);
    y.write(heights);
    EXPECT_THAT(frame.plot("whole", "", Curve{.y = y}).y,
                testing::AllOf(testing::SizeIs(4001), testing::Contains(7)));
    frame.describe_plot({.name = "part", .x = {.range = ValueRange{27'160, 27'161}}});
    EXPECT_THAT(frame.plot("part", "", Curve{.y = y, .x_step = 0.5}).y, ElementsAre(0, 7, 0, 0));
    const auto pairs = managed<glm::vec2>(app, {{3, 30}, {1, 10}});
    EXPECT_THAT(frame.plot("pairs", "", Curve{.y = component(pairs, 1), .x = component(pairs, 0)}).x,
                ElementsAre(3, 1));
  });
  EXPECT_THAT(read_file(options.plots), testing::HasSubstr("\"whole\",\"\",54324,0,0,7\n"));
}

TEST_F(Measuring, AHistogramFillsItsPlotWhateverItsUnits) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    std::vector<float> values(30'000, 0.001f);
    values.resize(40'000, 0.002f);
    frame.describe_plot({.name = "counts",
                         .title = "",
                         .x = {.ticks = {.count = 0}},
                         .y = {.ticks = {.count = 0}},
                         .series = {{.color = red, .stroke = Stroke::bars}},
                         .area = Area{},
                         .grid = false});
    frame.plot("counts", "", ValueCounts{.cells = {managed(app, values)}, .bins = 2});
  });
  const auto height_at = [&](int x) {
    int height = 0;
    for (int y = 0; y < picture.height; ++y) height += testing::Value(picture.at(x, y), Shows(red)) ? 1 : 0;
    return height;
  };
  EXPECT_GT(height_at(25), 50);
  EXPECT_EQ(height_at(85), height_at(25));
  EXPECT_NEAR(height_at(110), height_at(25) / 3.0, 1.5);
  EXPECT_EQ(height_at(175), height_at(110));
}

TEST_F(Measuring, SaysWhatIsWrongWithADescription) {
  measure([](App& app, Frame& frame) {
    const auto values = app.buffer<float>("values", 6);
    const auto refuses = [&](const auto& description, const char* words) {
      return fails_with(ErrorCode::invalid_argument, {"'values'", words},
                        [&] { frame.plot("plot", "", description); });
    };
    EXPECT_TRUE(refuses(ValueCounts{.cells = {values, {4, 2}}}, "6 elements"));
    EXPECT_TRUE(refuses(ValueCounts{.cells = {values}, .bins = 0}, "bins"));
    EXPECT_TRUE(refuses(ValueCounts{.cells = {values}, .range = ValueRange{1, 1}}, "range"));
    EXPECT_TRUE(refuses(Profile{.cells = {values}, .to = {NAN, 0}}, "finite"));
    EXPECT_TRUE(refuses(Curve{.y = values, .x_step = 0}, "x_step"));
  });
}

}  // namespace tandem::test
