// Values that floats cannot hold, in every view that maps values to colours.

#include <array>
#include <cmath>

#include <support/studio.hpp>

namespace tandem::test {

class WideValues : public Studio {
 protected:
  /// Expects three values to have the colours at 0, 1/4 and 1 of their map, and a pick of the second to give
  /// `second`.
  template <class T>
  void expect_mapped(const std::vector<T>& values, double second, std::optional<ValueRange> range = {}) {
    std::optional<Pick> pick;
    const Picture picture = shoot_frames([&](App& app, Frame& frame) {
      frame.draw(Points{.positions = shared<glm::vec2>(app, {{-5, 0}, {0, 0}, {5, 0}}),
                        .radius = 2.0f,
                        .color = ColorBy{.values = managed(app, values), .range = range},
                        .style = PointStyle::dots});
      pick = frame.pick({100, 50});
    });
    EXPECT_DOUBLE_EQ(pick.value().value.value(), second);
    EXPECT_THAT(picture.at(100, 50), Shows(sample(Colormap::viridis, 0.25f)));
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
