// Values that floats cannot hold, in every view that maps values to colours.

#include <array>
#include <cmath>

#include <support/studio.hpp>

namespace tandem::test {

class WideValues : public Studio {
 protected:
  /// Expects three values to have the colours at 0, 1/4 and 1 of their map in each view, and a pick of the
  /// second to give `second`.
  template <class T>
  void expect_mapped(const std::vector<T>& values, double second, std::optional<ValueRange> range = {}) {
    std::vector<std::uint32_t> colors;
    for (const float position : {0.0f, 0.25f, 1.0f})
      colors.push_back(sample(Colormap::viridis, position).packed());
    const Picture expected = shoot_frames([&](App& app, Frame& frame) {
      draw_each_view(app, frame, shared(app, colors), {.colors = shared(app, colors)});
    });

    const Picture picture = shoot_frames([&](App& app, Frame& frame) {
      draw_each_view(app, frame, ColorBy{.values = shared(app, values), .range = range},
                     {.values = managed(app, values), .range = range});
      for (const float y : {10.0f, 30.0f, 90.0f})
        EXPECT_DOUBLE_EQ(frame.pick({100, y}).value().value.value(), second);
    });
    for (const int y : {10, 30, 50, 70, 90}) {
      for (const int x : {50, 100, 150}) {
        const Pixel wanted = expected.at(x, y);
        ASSERT_NE(wanted, Pixel{});
        EXPECT_THAT(picture.at(x, y), Shows(Color::hex(wanted.r << 16 | wanted.g << 8 | wanted.b)))
            << second << " at " << x << ", " << y;
      }
    }
  }

 private:
  /// Each in a row of its own, with its elements at x = -5, 0 and 5.
  static void draw_each_view(App& app, Frame& frame, const Paint& paint, Field field) {
    const auto row = [&](float y) { return shared<glm::vec2>(app, {{-5, y}, {0, y}, {5, y}}); };
    frame.draw(Points{.positions = row(4), .radius = 0.8f, .color = paint, .style = PointStyle::dots});
    frame.draw(Points{.positions = row(2), .radius = 0.8f, .color = paint});
    frame.draw(Arrows{.positions = row(-0.5f),
                      .vectors = shared(app, std::vector(3, glm::vec2(0, 1))),
                      .thickness = 0.4f,
                      .color = paint});
    frame.draw(Lines{
        .positions = row(-2), .indices = shared<int>(app, {0, 0, 1, 1, 2, 2}), .width = 8, .color = paint});
    field.size = {3, 1};
    field.interpolate = false;
    field.origin = {-7.5, -4.5, 0};
    field.x_step = {5, 0, 0};
    frame.draw(field);
  }
};

TEST_F(WideValues, DoublesKeepTheirDigitsBesideALargeOffset) {
  expect_mapped<double>({101325, 101325.0004, 101325.0016}, 101325.0004);
  expect_mapped<double>({0, 101325.0004, 2e5}, 101325.0004, ValueRange{101325, 101325.0016});
  expect_mapped<double>({-1e15 - 4, -1e15 - 3, -1e15}, -1e15 - 3);
}

TEST_F(WideValues, DoublesMayLieBeyondTheRangeOfFloats) {
  expect_mapped<double>({-1e200, 0, 3e200}, 0);
  expect_mapped<double>({1e-200, 2e-200, 5e-200}, 2e-200);
}

TEST_F(WideValues, FloatsMayBeAsLargeOrSmallAsTheyCome) {
  expect_mapped<float>({-3e38f, -1.5e38f, 3e38f}, -1.5e38f);
  expect_mapped<glm::vec2>({{0, 0}, {0, 1e-30f}, {4e-30f, 0}}, 1e-30f);
  expect_mapped<glm::vec2>({{0, 0}, {0, 1e30f}, {4e30f, 0}}, 1e30f);
  expect_mapped<float>({0, 101325, 2e5f}, 101325, ValueRange{101324.9999, 101325.0003});
}

TEST_F(WideValues, IntegersKeepAllTheirBits) {
  expect_mapped<std::uint32_t>({4'294'967'291, 4'294'967'292, 4'294'967'295}, 4'294'967'292);
  expect_mapped<std::int32_t>({-2'147'483'648, -2'147'483'647, -2'147'483'644}, -2'147'483'647);
}

TEST_F(WideValues, AVectorsLengthIsOfAllItsComponents) {
  expect_mapped<glm::vec4>({{1, 0, 0, 0}, {1, 1, 1, 1}, {0, 0, 3, -4}}, 2);
  expect_mapped<glm::dvec4>({{3e9, 4e9, 0, 0}, {0, 0, 0, -5e9 - 0.25}, {0, 3e9 + 0.6, 0, 4e9 + 0.8}},
                            5e9 + 0.25);
}

}  // namespace tandem::test
