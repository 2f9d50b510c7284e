// A Field with more cells than pixels.

#include <cmath>

#include <support/studio.hpp>

namespace tandem::test {

class Minified : public Studio {
 protected:
  template <class Cell>
  static auto cells(glm::ivec2 size, const Cell& cell) {
    std::vector<decltype(cell(0, 0))> all;
    all.reserve(static_cast<std::size_t>(size.x) * size.y);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) all.push_back(cell(x, y));
    }
    return all;
  }

  /// A Field of values from 0 to 1 on the `pixels` around the middle of the picture.
  static Field on_pixels(glm::ivec2 size, glm::dvec2 pixels, Minify minify = Minify::average) {
    return {.size = size,
            .range = ValueRange{0, 1},
            .origin = {-pixels / 20.0, 0},
            .x_step = {pixels.x / 10 / size.x, 0, 0},
            .y_step = {0, pixels.y / 10 / size.y, 0},
            .minify = minify};
  }

  /// Turned within its plane, and then leant far back.
  static Field oblique(glm::ivec2 size, Minify minify) {
    const glm::dvec3 across = glm::dvec3(4, 1.2, -2.7);
    const glm::dvec3 along = glm::dvec3(-3, 1.6, -3.6);
    return {.size = size,
            .range = ValueRange{0, 1},
            .origin = -(across + along) / 2.0,
            .x_step = across / static_cast<double>(size.x),
            .y_step = along / static_cast<double>(size.y),
            .minify = minify};
  }

  template <class T>
  Picture shoot_field(Field field, const std::vector<T>& values, CameraMode mode = CameraMode::flat) {
    return shoot_frames(
        [&](App& app, Frame& frame) {
          field.values = shared(app, values);
          frame.draw(field);
        },
        mode);
  }

  static Color mapped(double position) { return sample(Colormap::viridis, static_cast<float>(position)); }
};

TEST_F(Minified, EachPixelIsTheAverageOfTheCellsUnderIt) {
  // 13.7 cells to a pixel. The stripes are as fine as can be.
  const glm::ivec2 size(1096, 137);
  const auto value = [](int x, int y) { return x % 2 == 0 ? 0.0f : static_cast<float>(y) / 137.0f; };
  const Picture picture = shoot_field(on_pixels(size, {80, 10}), cells(size, value));
  for (int i = 0; i < 80 * 10; ++i) {
    const glm::ivec2 pixel(i % 80, i / 80);
    double sum = 0;
    for (int k = 0; k < 137 * 137; ++k)
      sum += value((pixel.x * 137 + k % 137) / 10, (pixel.y * 137 + k / 137) / 10);
    ASSERT_THAT(picture.at(60 + pixel.x, 54 - pixel.y), Shows(mapped(sum / (137 * 137)))) << i;
  }
}

TEST_F(Minified, NoThinLineIsLostEvenOnTheEdge) {
  const glm::ivec2 size(4096, 64);
  const auto lines = cells(size, [](int x, int) { return x % 215 == 0 || x == 4095 ? 1.0f : 0.0f; });
  for (const Minify minify : {Minify::average, Minify::maximum}) {
    // Neither edge reaches the middle of its pixel.
    const Picture picture = shoot_field(on_pixels(size, {180.8, 20}, minify), lines);
    for (int x = 0; x <= 4095; x += x == 4085 ? 10 : 215) {
      const int column = std::clamp(static_cast<int>(9.6 + (x + 0.5) * 180.8 / 4096), 10, 189);
      if (minify == Minify::maximum) {
        EXPECT_THAT(picture.at(column, 50), Shows(mapped(1))) << x;
      } else {
        EXPECT_GT(picture.at(column, 50).b, picture.at(14, 50).b + 4) << x;
      }
    }
    EXPECT_THAT(picture.at(14, 50), Shows(mapped(0)));
  }
}

TEST_F(Minified, AnObliquePlaneHasNoFalseStripesAndKeepsEveryPeak) {
  const glm::ivec2 size(1024);
  const auto stripes = cells(size, [](int x, int y) { return static_cast<float>((x + y) % 2); });
  const auto peaks = cells(size, [](int x, int y) { return x % 256 == 128 && y % 256 == 128 ? 1.0f : 0.0f; });
  for (const CameraMode mode : {CameraMode::flat, CameraMode::orbit}) {
    // The middle of this map is a whole byte, so that the match allows 1% of the range either way.
    Field averaged = oblique(size, Minify::average);
    averaged.map = {black, Color::hex(0x00FA00)};
    const Picture even = shoot_field(averaged, stripes, mode);
    for (int i = 0; i < 20 * 8; ++i)
      ASSERT_THAT(even.at(90 + i % 20, 46 + i / 20), Shows(Color::hex(0x007D00))) << i;

    const Field field = oblique(size, Minify::maximum);
    const Picture picture = shoot_field(field, peaks, mode);
    const Projection projection(head_on(mode), {200, 100});
    for (int i = 0; i < 16; ++i) {
      const glm::dvec2 place = glm::dvec2(i % 4, i / 4) * 256.0 + 128.5;
      const glm::ivec2 pixel(
          projection.project(field.origin + place.x * field.x_step + place.y * field.y_step).value());
      EXPECT_THAT(picture.at(pixel.x, pixel.y), Shows(mapped(1))) << i;
    }
    EXPECT_THAT(picture.at(100, 50), Shows(mapped(0)));
  }
}

TEST_F(Minified, HundredsOfThousandsOfCellsMayShareAPixel) {
  // Its sides are no multiples of a block's.
  const glm::ivec2 size(1203, 601);
  auto values = cells(size, [](int x, int y) { return x % 4 == 0 && y < 300 ? 1.0f : 0.0f; });
  const Picture average = shoot_field(on_pixels(size, {2, 0.3}), values);
  EXPECT_THAT((std::array{average.at(99, 49), average.at(99, 50)}), testing::Contains(Shows(mapped(0.125))));

  values.assign(values.size(), 0.0f);
  values.back() = 0.75f;
  const Picture maximum = shoot_field(on_pixels(size, {2, 2}, Minify::maximum), values);
  EXPECT_THAT(maximum.at(100, 49), Shows(mapped(0.75)));
  EXPECT_THAT(maximum.at(99, 49), Shows(mapped(0)));
  EXPECT_THAT(maximum.at(100, 50), Shows(mapped(0)));
}

TEST_F(Minified, OneAxisMayBeMinifiedAndTheOtherMagnified) {
  const glm::ivec2 size(200'000, 2);
  const auto values = cells(size, [](int x, int y) { return static_cast<float>(y * (x % 2)); });
  Field field = on_pixels(size, {100, 80});
  EXPECT_THAT(shoot_field(field, values).at(77, 39), Shows(mapped(0.5 * 30.5 / 40)));
  field.interpolate = false;
  const Picture flat = shoot_field(field, values);
  EXPECT_THAT(flat.at(77, 49), Shows(mapped(0.5)));
  EXPECT_THAT(flat.at(77, 50), Shows(mapped(0)));
}

TEST_F(Minified, NanTintsItsPixelAndLeavesTheOtherCellsTheirSay) {
  const auto tinted = [](float share) {
    const glm::vec4 light = glm::mix(mapped(0.5).linear(), glm::vec4(1, 0, 1, 1), share);
    const glm::vec4 srgb = 1.055f * glm::pow(light, glm::vec4(1 / 2.4f)) - 0.055f;
    return Color{srgb.r, srgb.g, srgb.b};
  };
  for (const int side : {10, 160}) {
    const glm::ivec2 size(4 * side, 2 * side);
    const auto values = cells(
        size, [&](int x, int y) { return x < side * 3 / 2 || (x == 2 * side + 3 && y == 3) ? NAN : 0.5f; });
    for (const Minify minify : {Minify::average, Minify::maximum}) {
      const Picture picture = shoot_field(on_pixels(size, {4, 2}, minify), values);
      EXPECT_THAT(picture.at(98, 50), Shows(Color::hex(0xFF00FF)));
      EXPECT_THAT(picture.at(99, 50), Shows(tinted(0.5f)));
      EXPECT_THAT(picture.at(100, 50), Shows(tinted(0.25f))) << "a lone one";
      EXPECT_THAT(picture.at(101, 50), Shows(mapped(0.5)));
    }
  }
}

TEST_F(Minified, MagnifiedNanAndInfinityDoNotSpreadMagenta) {
  const Picture picture =
      shoot_field(on_pixels({5, 1}, {100, 20}), std::vector{0.5f, NAN, 0.25f, INFINITY, INFINITY});
  EXPECT_THAT(picture.at(69, 50), Shows(mapped(0.5)));
  EXPECT_THAT(picture.at(70, 50), Shows(Color::hex(0xFF00FF)));
  EXPECT_THAT(picture.at(90, 50), Shows(mapped(0.25)));
  EXPECT_THAT(picture.at(130, 50), Shows(mapped(1)));
}

TEST_F(Minified, EveryKindOfCellIsAveraged) {
  for (const int pixels : {40, 4}) {
    const glm::ivec2 size(480);
    const auto one_in_four = [&](auto high, auto low) {
      return cells(size, [&](int x, int) { return x % 4 == 1 ? high : low; });
    };
    const auto middle = [&](const std::function<void(App&, Field&)>& give) {
      const auto body = [&](App& app, Frame& frame) {
        Field field = on_pixels(size, glm::dvec2(pixels));
        field.range.reset();
        give(app, field);
        frame.draw(field);
      };
      return shoot_frames(body).at(100, 50);
    };
    EXPECT_THAT(middle([&](App& app, Field& field) {
                  field.values = managed(app, one_in_four(101325.0016, 101325.0));
                }),
                Shows(mapped(0.25)));
    EXPECT_THAT(middle([&](App& app, Field& field) {
                  field.values = shared(app, one_in_four(glm::vec2(3, 4), glm::vec2(1, 0)));
                }),
                Shows(mapped(0.25)));
    EXPECT_THAT(middle([&](App& app, Field& field) {
                  const auto image = app.image<float>("image", {480, 480});
                  image.write(one_in_four(9.0f, 2.0f));
                  field.values = image;
                }),
                Shows(mapped(0.25)));
    // A quarter of the light is 137 in sRGB, and three quarters 225.
    EXPECT_THAT(middle([&](App& app, Field& field) {
                  field.colors = shared(app, one_in_four(red.packed(), blue.packed()));
                }),
                Shows(Color::hex(0x8900E1)));
  }
}

}  // namespace tandem::test
