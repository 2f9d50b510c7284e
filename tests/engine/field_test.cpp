#include <limits>

#include <support/studio.hpp>

namespace tandem::test {

using Fields = Studio;

/// A Field of 2x2 flat cells over the middle 80x80 pixels.
Field four_cells(const Array& values) {
  return {.values = values,
          .size = {2, 2},
          .interpolate = false,
          .origin = {-4, -4, 0},
          .x_step = {4, 0, 0},
          .y_step = {0, 4, 0}};
}

TEST_F(Fields, AFieldShowsTheExactColoursOfItsMap) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(four_cells(shared<float>(app, {10, 20, 15, nan})));
    frame.draw(Mesh{.positions = shared(app, rectangle({-5, -4}, {-3, -3}, 1.0f)), .color = red});
    frame.draw(Mesh{.positions = shared(app, rectangle({3, -4}, {5, -3}, -1.0f)), .color = red});
  });
  EXPECT_THAT(picture.at(80, 70), Shows(Color::hex(0x440154)));
  EXPECT_THAT(picture.at(120, 70), Shows(Color::hex(0xFDE725)));
  EXPECT_THAT(picture.at(80, 30), Shows(Color::hex(0x21918C)));
  EXPECT_THAT(picture.at(120, 30), Shows(Color::hex(0xFF00FF)));
  EXPECT_THAT(picture.at(65, 85), ShowsLit(red));
  EXPECT_THAT(picture.at(135, 85), Shows(Color::hex(0xFDE725)));
  EXPECT_THAT(picture.at(145, 85), ShowsLit(red));
}

TEST_F(Fields, ATranslucentFieldBlendsWithTheBackgroundInEveryFrame) {
  options.background = blue;
  for (const int frames : {1, 6}) {
    options.frames = frames;
    const Picture picture = shoot_frames(
        [](App& app, Frame& frame) {
          frame.draw(Field{.colors = shared<std::uint32_t>(app, {0x800000FF}), .size = {1, 1}});
        },
        CameraMode::orbit);
    // Half the light is 188 in sRGB.
    EXPECT_THAT(picture.at(105, 45), Shows(Color::hex(0xBC00BC))) << frames;
  }
}

TEST_F(Fields, AClearCellDoesNotDarkenItsNeighbour) {
  options.background = white;
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Field{.colors = shared<std::uint32_t>(app, {white.packed(), 0}),
                     .size = {2, 1},
                     .origin = {-4, -2, 0},
                     .x_step = {4, 0, 0},
                     .y_step = {0, 4, 0}});
  });
  EXPECT_THAT(picture.at(100, 50), Shows(white));
}

TEST_F(Fields, AFieldLooksTheSameFromEveryKindOfMemory) {
  struct Cell {
    std::int32_t other;
    float value;
  };
  const std::vector<float> values{0, 1, 2, 4};
  const auto from = [&](const std::function<Array(App&)>& make) {
    return shoot_frames([&](App& app, Frame& frame) { frame.draw(four_cells(make(app))); });
  };
  const Picture expected = from([&](App& app) { return shared(app, values); });
  EXPECT_THAT(expected.at(80, 30), Shows(sample(Colormap::viridis, 0.5f)));

  const std::vector<std::function<Array(App&)>> kinds{
      [&](App& app) { return managed(app, values); },
      [&](App& app) { return managed<double>(app, {0, 1, 2, 4}); },
      [&](App& app) { return shared<std::int16_t>(app, {-2, -1, 0, 2}); },
      [&](App& app) { return managed<std::uint8_t>(app, {0, 50, 100, 200}); },
      [&](App& app) { return shared<glm::vec2>(app, {{0, 0}, {0, -1}, {2, 0}, {0, 4}}); },
      [&](App& app) { return member(shared<Cell>(app, {{9, 0}, {9, 1}, {9, 2}, {9, 4}}), &Cell::value); },
      [&](App& app) {
        const auto chunks = app.chunked_buffer<float>("chunks", 4, 3);
        chunks.write(values);
        return chunks;
      },
      [&](App& app) {
        const auto image = app.image<float>("image", {2, 2});
        image.write(values);
        return image;
      },
      [&](App& app) {
        const SharedTexture texture = app.shared_texture("texture", {{2, 2}, TexelFormat::r32f});
        texture.write(std::as_bytes(std::span(values)));
        return texture;
      }};
  for (std::size_t i = 0; i < kinds.size(); ++i)
    EXPECT_TRUE(same_pixels(from(kinds[i]), expected)) << "kind " << i;
}

TEST_F(Fields, AFieldInterpolatesValuesAndKeepsAFixedRange) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(Field{.values = shared<float>(app, {0, 2}),
                     .size = {2, 1},
                     .map = Colormap::magma,
                     .range = ValueRange{0, 1},
                     .origin = {-10, -1, 0},
                     .x_step = {10, 0, 0},
                     .y_step = {0, 2, 0}});
  });
  EXPECT_THAT(picture.at(20, 50), Shows(sample(Colormap::magma, 0.0f)));
  EXPECT_THAT(picture.at(74, 50), Shows(sample(Colormap::magma, 0.49f)));
  EXPECT_THAT(picture.at(120, 50), Shows(sample(Colormap::magma, 1.0f)));
}

TEST_F(Fields, ADivergingMapIsCentredOnZero) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    Field field = four_cells(shared<float>(app, {0, -1, 4, 2}));
    field.map = Colormap::coolwarm;
    frame.draw(field);
  });
  EXPECT_THAT(picture.at(80, 70), Shows(Color::hex(0xDDDCDC)));
  EXPECT_THAT(picture.at(80, 30), Shows(Color::hex(0xB40426)));
}

TEST_F(Fields, MapsOfOnesOwnColourFieldsAndDots) {
  static_assert(Colormap::plasma != Colormap::magma);
  const Colormap own{red, green, blue};
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    Field field = four_cells(shared<float>(app, {0, -4, 4, 2}));
    field.range.reset();
    field.map = own.diverging();
    frame.draw(field);
    // More maps than are kept on the device, each for one dot.
    for (int i = 0; i < 70; ++i) {
      const Colormap map{Color::hex(0x800000 + 3 * i), white};
      const ColorBy lowest{.values = shared<float>(app, {0}), .map = map, .range = ValueRange{0, 1}};
      frame.draw(Points{.positions = shared<glm::vec2>(app, {{-9.95f + 0.2f * i, 4.55f}}),
                        .radius = 0.01f,
                        .color = lowest,
                        .style = PointStyle::dots});
    }
  });
  EXPECT_THAT(picture.at(80, 70), Shows(green));
  EXPECT_THAT(picture.at(120, 70), Shows(red));
  EXPECT_THAT(picture.at(80, 30), Shows(blue));
  for (int i = 0; i < 70; ++i) EXPECT_THAT(picture.at(2 * i, 4), Shows(Color::hex(0x800000 + 3 * i))) << i;

  std::vector<Color> many(1000, green);
  many.front() = red;
  many.back() = blue;
  EXPECT_EQ(sample(Colormap(many), 0), red);
  EXPECT_EQ(sample(Colormap(many), 1), blue);
  EXPECT_EQ(Colormap(7), Colormap::icefire);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"two"}, [] { return Colormap{red}; }));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"8"}, [] { return Colormap(8); }));
}

}  // namespace tandem::test
