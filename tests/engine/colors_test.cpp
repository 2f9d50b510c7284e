// Scales, categories, the colours beyond a range and shared scales, in every view that maps values.

#include <array>
#include <cmath>
#include <limits>
#include <set>

#include <support/studio.hpp>

namespace tandem::test {
namespace {

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

// This is read before `main` begins.
const Color early_color = sample(Colormap::magma, 1.0f);

Color in_viridis(double position) { return sample(Colormap::viridis, static_cast<float>(position)); }

Color color_of(Pixel pixel) { return Color::hex(pixel.r << 16 | pixel.g << 8 | pixel.b); }

template <class View>
View colored_like(View view, const ColorBy& mapped) {
  view.map = mapped.map;
  view.range = mapped.range;
  view.label = mapped.label;
  view.scale = mapped.scale;
  view.categories = mapped.categories;
  view.group = mapped.group;
  return view;
}

/// A row of points along x, whose intensities and classes are the given numbers, a hundred times each.
class NumberedPoints final : public PointSource {
 public:
  explicit NumberedPoints(std::vector<double> numbers)
      : PointSource({.name = "row", .length = 100 * numbers.size(), .has_intensity = true}),
        numbers_(std::move(numbers)) {}

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    for (std::uint64_t i = begin; i < end; ++i) {
      const std::uint64_t block = i / 100;
      const std::uint64_t row = i / 10 % 10;
      PointRecord& point = points.emplace_back();
      point.position = {-8.0 + 4.0 * double(block) + 0.1 * double(i % 10) - 0.45, 0.1 * double(row) - 0.45,
                        0};
      point.intensity = numbers_[block];
      point.classification = static_cast<std::uint8_t>(std::fmod(numbers_[block], 256));
    }
  }

  std::vector<double> numbers_;
};

}  // namespace

/// Views show five elements, at x = -8, -4, 0, 4 and 8.
class Colors : public Studio {
 protected:
  using Five = std::array<Color, 5>;

  static void expect_row(const Picture& picture, int y, const Five& colors, std::string_view what) {
    for (int i = 0; i < 5; ++i) EXPECT_THAT(picture.at(20 + 40 * i, y), Shows(colors[i])) << what << ' ' << i;
  }

  static void draw_painted(App& app, Frame& frame, const Paint& paint) {
    const auto row = [&](float y) {
      return shared<glm::vec2>(app, {{-8, y}, {-4, y}, {0, y}, {4, y}, {8, y}});
    };
    frame.draw(Points{.positions = row(4), .radius = 0.5f, .color = paint, .style = PointStyle::dots});
    frame.draw(Points{.positions = row(2), .radius = 0.5f, .color = paint});
    frame.draw(Arrows{.positions = row(-0.5f),
                      .vectors = shared(app, std::vector(5, glm::vec2(0, 1))),
                      .thickness = 0.4f,
                      .color = paint});
    frame.draw(Lines{.positions = row(-2),
                     .indices = shared<int>(app, {0, 0, 1, 1, 2, 2, 3, 3, 4, 4}),
                     .width = 8,
                     .color = paint});
  }

  static Field field_at(const Array& values, double y) {
    return {.values = values,
            .size = {5, 1},
            .interpolate = false,
            .origin = {-10, y - 0.5, 0},
            .x_step = {4, 0, 0}};
  }

  /// Each value fills four voxels along x, so that interpolation leaves its middle alone.
  template <class T>
  static Grid grid_at(App& app, const std::vector<T>& values, double y) {
    std::vector<T> voxels(80);
    for (std::size_t i = 0; i < 80; ++i) voxels[i] = values[i % 20 / 4];
    return {managed(app, voxels), {20, 2, 2}, {1, 0.5, 1}, {-10, y - 0.5, -1}};
  }

  /// Expects the colours in the views that take a Paint and in a Field. Black stands for a clear colour.
  template <class T>
  void expect_in_geometry(const std::vector<T>& values, const ColorBy& mapped, const Five& colors) {
    const Picture lit = shoot_frames([&](App& app, Frame& frame) {
      draw_painted(app, frame, shared(app, std::vector(colors.begin(), colors.end())));
    });
    const Picture picture = shoot_frames([&](App& app, Frame& frame) {
      ColorBy paint = mapped;
      paint.values = shared(app, values);
      draw_painted(app, frame, paint);
      frame.draw(colored_like(field_at(managed(app, values), -4), mapped));
    });
    expect_row(picture, 70, colors, "lines");
    expect_row(picture, 90, colors, "field");
    for (const int y : {10, 30, 50}) {
      Five shaded;
      for (int i = 0; i < 5; ++i) shaded[i] = colors[i] == black ? black : color_of(lit.at(20 + 40 * i, y));
      expect_row(picture, y, shaded, y == 10 ? "dots" : y == 30 ? "spheres" : "arrows");
    }
  }

  /// The same in a Slice, and in a Volume that is dense enough to be opaque.
  template <class T>
  void expect_in_voxels(const std::vector<T>& values, const ColorBy& mapped, const Five& colors) {
    const Picture picture = shoot_frames([&](App& app, Frame& frame) {
      frame.draw(colored_like(Slice{.data = grid_at(app, values, 2)}, mapped));
      frame.draw(colored_like(
          Volume{.data = grid_at(app, values, -2), .opacity = {{0, 1}}, .density = 1e4f, .shading = 0},
          mapped));
    });
    expect_row(picture, 30, colors, "slice");
    expect_row(picture, 70, colors, "blend");
  }

  template <class T>
  void expect_everywhere(const std::vector<T>& values, const ColorBy& mapped, const Five& colors) {
    expect_in_geometry(values, mapped, colors);
    expect_in_voxels(values, mapped, colors);
  }

  template <class T>
  Picture shoot_volume(const std::vector<T>& values, const ColorBy& mapped, Volume view) {
    return shoot_frames([&](App& app, Frame& frame) {
      view.data = grid_at(app, values, 0);
      view.shading = 0;
      frame.draw(colored_like(view, mapped));
    });
  }

  Picture shoot_cloud(const std::vector<double>& numbers, CloudColor color, const ColorBy& mapped) {
    const PointCloud points(std::make_shared<NumberedPoints>(numbers));
    return shoot_frames([&](App&, Frame& frame) {
      Cloud view =
          colored_like(Cloud{.points = points, .color = color, .point_size = 3, .eye_dome = 0}, mapped);
      view.group = "without a bar";
      frame.draw(view);
    });
  }

  const Five even{in_viridis(0), in_viridis(0.25), in_viridis(0.5), in_viridis(0.75), in_viridis(1)};
  const Colormap marked = Colormap::viridis.with_under(red).with_over(green).with_nan(blue);
  const std::vector<Category> materials{{0, "air", red}, {1, "oil", white}, {2, "ice", blue}, {1999, "tin"}};
};

TEST(Colormaps, HaveAllTheirTrueEntries) {
  static_assert(Colormap::viridis.with_nan(Color::clear) != Colormap::viridis);
  EXPECT_EQ(early_color, Color::hex(0xFCFDBF));
  // Straight lines between a few stops would miss these.
  EXPECT_EQ(sample(Colormap::viridis, 64 / 255.0f).packed(), Color::hex(0x3B528B).packed());
  EXPECT_EQ(sample(Colormap::inferno, 64 / 255.0f).packed(), Color::hex(0x57106E).packed());
  EXPECT_THAT(std::bit_cast<Pixel>(sample(Colormap::coolwarm, 0.25f).packed()), Shows(Color::hex(0x8DB0FE)));
  for (int i = 0; i < 256; ++i) {
    const double luminance = sample(Colormap::gray, static_cast<float>(i) / 255).linear().g;
    EXPECT_NEAR(luminance > 0.008856 ? 116 * std::cbrt(luminance) - 16 : 903.3 * luminance, i / 2.55, 0.26)
        << i;
  }
}

TEST_F(Colors, SlicesAndVolumesUseEveryEntryOfAMap) {
  std::vector<Color> stripes(256);
  for (int i = 0; i < 256; ++i) stripes[i] = i % 4 < 2 ? red : blue;
  const auto between = [](float entry) { return (entry + 0.5f) / 255; };
  expect_in_voxels<float>({between(2), between(100), between(102), between(104), between(250)},
                          {.map = Colormap(stripes), .range = ValueRange{}}, {blue, red, blue, red, blue});
}

TEST_F(Colors, ALogRangeComesFromThePositiveValues) {
  const ColorBy mapped{.map = marked, .scale = Scale::log};
  expect_everywhere<float>({1e-5f, 0, 1e-3f, -7, 1e5f}, mapped,
                           {in_viridis(0), red, in_viridis(0.2), red, in_viridis(1)});
  expect_in_geometry<float>({0, -1, 0, no_number, 0}, mapped, {red, red, red, blue, red});
}

TEST_F(Colors, ALogScaleKeepsThePrecisionOfDoublesAndIntegers) {
  const ColorBy mapped{.map = marked, .scale = Scale::log};
  expect_everywhere<double>({1e-60, 1e-30, 1, 1e30, 1e60}, mapped, even);
  expect_everywhere<double>({1e-204, 1e-203, 1e-202, 1e-201, 1e-200}, mapped, even);
  expect_everywhere<std::uint32_t>(
      {4'294'967'291, 4'294'967'292, 4'294'967'293, 4'294'967'294, 4'294'967'295}, mapped, even);
  expect_in_geometry<glm::vec2>({{0, 1}, {6, 8}, {-100, 0}, {0, 1e3f}, {6e3f, 8e3f}}, mapped, even);
}

TEST_F(Colors, ASymlogScaleRunsThroughZero) {
  const auto at = [](double place) { return static_cast<float>(0.01 * std::sinh(place)); };
  expect_everywhere<float>(
      {at(-30), at(-15), 0, at(1.5), at(30)}, {.map = marked, .scale = Scale::symlog(0.01)},
      {in_viridis(0), in_viridis(0.25), in_viridis(0.5), in_viridis(0.525), in_viridis(1)});
  expect_in_geometry<double>({-1e300, -1e100, 0, 1e100, 1e300}, {.scale = Scale::symlog(1e-100)}, even);
}

TEST_F(Colors, ValuesBeyondTheRangeAndNanHaveTheirOwnColours) {
  const std::vector<float> values{299.9f, 300, no_number, 400, 400.1f};
  expect_everywhere(values, {.map = marked, .range = ValueRange{300, 400}},
                    {red, in_viridis(0), blue, in_viridis(1), green});
  expect_everywhere(values, {.map = marked, .range = ValueRange{400, 300}},
                    {red, in_viridis(1), blue, in_viridis(0), green});
  expect_row(
      shoot_volume(values, {.map = marked, .range = ValueRange{300, 400}}, {.mode = VolumeMode::maximum}), 50,
      {red, in_viridis(0), blue, in_viridis(1), green}, "maximum");
}

TEST_F(Colors, AClearColourHidesNothing) {
  const ColorBy mapped{.map = Colormap::viridis.with_under(Color::clear).with_nan(Color::clear),
                       .range = ValueRange{1e-6, 1}};
  const std::vector<float> values{0, 0.5f, no_number, 1, -1};
  expect_everywhere(values, mapped, {black, in_viridis(0.5), black, in_viridis(1), black});

  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    ColorBy paint = mapped;
    paint.values = shared(app, values);
    draw_painted(app, frame, paint);
    frame.draw(colored_like(field_at(paint.values, -4), mapped));
    frame.draw(colored_like(Slice{.data = grid_at(app, values, 3)}, mapped));
    frame.draw(Field{.colors = shared<Color>(app, {red}),
                     .size = {1, 1},
                     .origin = {-10, -5, -2},
                     .x_step = {20, 0, 0},
                     .y_step = {0, 10, 0}});
  });
  for (const int y : {10, 20, 30, 50, 70, 90}) EXPECT_THAT(picture.at(20, y), Shows(red)) << y;
}

TEST_F(Colors, ATranslucentColourBlends) {
  const ColorBy mapped{.map = Colormap::viridis.with_over({1, 1, 1, 0.5f}), .range = ValueRange{}};
  const std::vector<float> values{2, 0, 2, 1, 2};
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(colored_like(field_at(shared(app, values), 2), mapped));
    frame.draw(colored_like(Slice{.data = grid_at(app, values, -2)}, mapped));
  });
  const Color half = Color::hex(0xBCBCBC);
  for (const int y : {30, 70})
    expect_row(picture, y, {half, in_viridis(0), half, in_viridis(1), half}, "blend");
}

TEST_F(Colors, AMeshWithinItsRangeHasNoFringe) {
  const auto with_map = [&](const Colormap& map) {
    return shoot_frames([&](App& app, Frame& frame) {
      frame.draw(Mesh{.positions = shared<glm::vec2>(app, {{-7, -3}, {7, -2}, {0, 1}}),
                      .color = ColorBy{shared<float>(app, {0, 0, 1}), map}});
    });
  };
  EXPECT_TRUE(same_pixels(with_map(marked), with_map(Colormap::viridis)));
}

TEST_F(Colors, CategoriesHaveTheirColoursAndOtherValuesThatOfNan) {
  const ColorBy mapped{.map = Colormap::viridis.with_nan(green), .categories = materials};
  const std::vector<int> values{2, 1999, 0, 3, -50};
  const Five colors{blue, Color::hex(0xD55E00), red, green, green};
  expect_everywhere(values, mapped, colors);
  for (const VolumeMode mode : {VolumeMode::maximum, VolumeMode::blend})
    expect_row(shoot_volume(values, {.categories = materials}, {.mode = mode, .density = 1e4f}), 50,
               {blue, colors[1], red, black, black}, "volume");
  expect_everywhere<std::uint32_t>(
      {4'000'000'001, 4'000'000'000, 0, 4'000'000'002, 4'000'000'001},
      {.map = mapped.map, .categories = {{4'000'000'000, "a", red}, {4'000'000'001, "b", blue}}},
      {blue, red, green, green, blue});
}

TEST_F(Colors, EachCategoryHasASurface) {
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    std::vector<std::uint8_t> voxels(512, 9);
    for (int y = 2; y < 6; ++y) {
      for (int z = 2; z < 6; ++z) {
        for (int x = 1; x < 7; ++x) voxels[x + 8 * (y + 8 * z)] = x < 4 ? 0 : 2;
      }
    }
    frame.draw(Volume{.data = Grid{managed(app, voxels), glm::ivec3(8), glm::dvec3(1), glm::dvec3(-4)},
                      .mode = VolumeMode::surface,
                      .categories = materials});
  });
  EXPECT_THAT(picture.at(85, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(115, 50), ShowsLit(blue));
  EXPECT_THAT(picture.at(100, 25), Shows(black));
}

TEST_F(Colors, CategoriesAreNeverBlended) {
  // The average of these two, at any size, would be the white category.
  const auto stripes = [](int count) {
    std::vector<float> values(count);
    for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i % 2 * 2);
    return values;
  };
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    const ColorBy mapped{.values = shared(app, stripes(4)), .categories = materials};
    double y = 3;
    for (const int count : {4, 30'011}) {
      const Array values = managed(app, stripes(count));
      const double step = 20.0 / count;
      frame.draw(colored_like(
          Field{.values = values, .size = {count, 1}, .origin = {-10, y--, 0}, .x_step = {step, 0, 0}},
          mapped));
      frame.draw(
          colored_like(Slice{.data = Grid{values, {count, 1, 1}, {step, 1, 1}, {-10, y--, 0}}}, mapped));
    }
    frame.draw(
        Lines{.positions = shared<glm::vec2>(app, {{-10, -0.5f}, {10, -0.5f}}), .width = 6, .color = mapped});
    frame.draw(Mesh{.positions = shared<glm::vec2>(app, {{-10, -4}, {10, -4}, {0, -1}}), .color = mapped});
  });
  for (const int y : {15, 25, 35, 45, 55}) {
    std::set<std::uint32_t> found;
    for (int x = 2; x < 198; ++x) found.insert(color_of(picture.at(x, y)).packed());
    EXPECT_THAT(found, testing::ElementsAre(red.packed(), blue.packed())) << y;
  }
  for (int x = 60; x < 140; x += 5) EXPECT_THAT(picture.at(x, 85), ShowsLit(red)) << x;
}

TEST_F(Colors, ASurfaceOnALogScaleLiesInTheMiddleOfItsDecades) {
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    std::vector<float> voxels;
    for (int i = 0; i < 32 * 32 * 32; ++i) {
      const glm::vec3 at = glm::vec3(i % 32, i / 32 % 32, i / 1024) / 4.0f - 3.875f;
      voxels.push_back(std::pow(10.0f, -2.0f * glm::length(at)));
    }
    frame.draw(Volume{.data = Grid{managed(app, voxels), glm::ivec3(32), glm::dvec3(0.25), glm::dvec3(-4)},
                      .mode = VolumeMode::surface,
                      .map = Colormap{red, green, blue},
                      .range = ValueRange{1e-12, 1},
                      .scale = Scale::log});
  });
  EXPECT_THAT(picture.at(100, 50), ShowsLit(green));
  EXPECT_GT(picture.at(92, 40).g, picture.at(115, 68).g + 20) << "it is shaded";
  EXPECT_NEAR(count_lit(picture, {0, 50}, {200, 1}), 60, 3);
}

TEST_F(Colors, AScanAndAnImageTakeALogScale) {
  const std::vector<float> values{1e-5f, 0, 1e-3f, 1, 1e5f};
  std::vector<float> voxels(80);
  for (std::size_t i = 0; i < 80; ++i) voxels[i] = values[i % 20 / 4];
  const std::string header =
      "NRRD0004\ntype: float\ndimension: 3\nsizes: 20 2 2\nencoding: raw\nendian: little\n"
      "spacings: 1 0.5 1\nspace origin: (-9.5,1.75,0)\n\n";
  const Scan scan(VolumeFile(scratch.write(
      "decades.nrrd", header + std::string(reinterpret_cast<const char*>(voxels.data()), 320))));
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    const auto image = app.device().untyped_image(
        "decades", {{20, 2, 2}, TexelFormat::r32f}, [&](std::span<std::byte> texels) {
          std::ranges::copy(std::as_bytes(std::span(voxels)), texels.begin());
        });
    frame.draw(Slice{.data = scan, .map = marked, .scale = Scale::log});
    frame.draw(
        Slice{.data = Grid{image, {}, {1, 0.5, 1}, {-10, -2.5, -1}}, .map = marked, .scale = Scale::log});
  });
  for (const int y : {30, 70})
    expect_row(picture, y, {in_viridis(0), red, in_viridis(0.2), in_viridis(0.5), in_viridis(1)}, "slice");
}

TEST_F(Colors, ACloudTakesScalesRangesAndCategories) {
  expect_row(shoot_cloud({10, 100, 1000, 1e4, 1e5}, CloudColor::intensity, {.scale = Scale::log}), 50, even,
             "log");
  expect_row(shoot_cloud({1, 2, 3, 4, 5}, CloudColor::intensity,
                         {.map = marked.with_over(Color::clear), .range = ValueRange{1.5, 3.5}}),
             50, {red, in_viridis(0.25), in_viridis(0.75), black, black}, "range");
  expect_row(shoot_cloud({2, 1, 0, 7, 2}, CloudColor::classification,
                         {.map = marked.with_nan(green), .categories = materials}),
             50, {blue, white, red, green, blue}, "classes");
}

TEST_F(Colors, AGroupHasOneRangeInEachFrame) {
  options.frames = 2;
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    const float top = frame.index() == 0 ? 1e9f : 1e4f;
    const ColorBy mapped{.scale = Scale::log, .group = "heat"};
    frame.draw(colored_like(field_at(shared<float>(app, {10, 10, 100, 100, 100}), 4), mapped));
    frame.draw(colored_like(Slice{.data = grid_at<float>(app, {1, 10, 10, 10, 10}, 2)}, mapped));
    frame.draw(field_at(shared<float>(app, {0, 1, 2, 3, 4}), 0.5));
    Viewport lower = frame.viewport({.name = "lower", .area = {0, 0.6f, 1, 0.4f}});
    lower.camera() = head_on(CameraMode::flat);
    lower.draw(Points{
        .positions = shared<glm::vec2>(app, {{0, 0}, {99, 0}}),
        .radius = 2,
        .color = ColorBy{.values = shared<float>(app, {1e3f, top}), .scale = Scale::log, .group = "heat"},
        .style = PointStyle::dots});
  });
  expect_row(picture, 10, {even[1], even[1], even[2], even[2], even[2]}, "field");
  expect_row(picture, 30, {even[0], even[1], even[1], even[1], even[1]}, "slice");
  expect_row(picture, 45, even, "a view outside the group");
  EXPECT_THAT(picture.at(100, 80), Shows(even[3]));
}

TEST_F(Colors, AGroupHasOneBar) {
  options.size = {600, 300};
  const auto shoot_pair = [&](const ColorBy& left, const ColorBy& right) {
    return shoot_frames([&](App& app, Frame& frame) {
      const auto draw = [&](const std::string& name, float x, const std::vector<float>& values,
                            const ColorBy& mapped) {
        Viewport viewport = frame.viewport({.name = name, .area = {x, 0, 0.5f, 1}});
        viewport.camera() = head_on(CameraMode::flat);
        viewport.draw(colored_like(field_at(shared(app, values), 0), mapped));
      };
      draw("left", 0.0f, {0, 1, 2, 3, 4}, left);
      draw("right", 0.5f, {5, 6, 7, 8, 9}, right);
    });
  };
  const Picture by_hand = shoot_pair({.range = ValueRange{0, 9}}, {.range = ValueRange{0, 9}, .label = "T"});
  EXPECT_TRUE(same_pixels(shoot_pair({.label = "T", .group = "g"}, {.label = "T", .group = "g"}), by_hand));
  EXPECT_TRUE(same_pixels(shoot_pair({.range = ValueRange{0, 9}, .group = "g"}, {.label = "T", .group = "g"}),
                          by_hand));
  EXPECT_FALSE(same_pixels(shoot_pair({.label = "T", .group = "g"}, {.group = "g"}), by_hand));
}

TEST_F(Colors, ACameraLeavesRoomForTheBarOfAGroup) {
  options.size = {400, 200};
  const auto shoot_framed = [&](const std::string& group) {
    return shoot([&](App& app) {
      const Field field = field_at(shared<float>(app, {0, 1, 2, 3, 4}), 0);
      for (Frame& frame : app.frames()) frame.draw(colored_like(field, {.label = "T", .group = group}));
    });
  };
  EXPECT_TRUE(same_pixels(shoot_framed("g"), shoot_framed("")));
}

TEST_F(Colors, ViewsThatDifferOnlyInTheirScaleDoNotDependOnTheirOrder) {
  const auto shoot_in_order = [&](Scale first, Scale second) {
    return shoot_frames([&](App& app, Frame& frame) {
      const Field field = field_at(shared<float>(app, {1, 2, 3, 4, 50}), 0);
      for (const Scale scale : {first, second}) frame.draw(colored_like(field, {.scale = scale}));
    });
  };
  EXPECT_TRUE(
      same_pixels(shoot_in_order(Scale::log, Scale::linear), shoot_in_order(Scale::linear, Scale::log)));
}

TEST_F(Colors, AnEditThatWasStoredForACoarserMapStillApplies) {
  TransferFunction stored = TransferFunction::from_colormap(Colormap::inferno, {0, 9});
  stored.stops[3].color.red += 9 / 255.0f;
  options.transfer_functions = {{stored.to_string(), "0:#00ff00:1,9:#00ff00:1"}};
  const auto middle = [&](const Colormap& map) {
    return shoot_volume<float>({9, 9, 9, 9, 9}, {.map = map, .range = ValueRange{0, 9}}, {.density = 1e4f})
        .at(100, 50);
  };
  EXPECT_THAT(middle(Colormap::inferno), Shows(green));
  EXPECT_THAT(middle(Colormap::magma), Shows(sample(Colormap::magma, 1)));
}

TEST_F(Colors, NonsenseIsRefusedByName) {
  const auto refuses = [&](const std::vector<ColorBy>& mappings, const std::string& words) {
    for (const bool as_slice : {false, true}) {
      EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {words}, [&] {
        shoot_frames([&](App& app, Frame& frame) {
          const std::vector<float> values(5, 1.0f);
          for (const ColorBy& mapped : mappings) {
            as_slice ? frame.draw(colored_like(Slice{.data = grid_at(app, values, 0)}, mapped))
                     : frame.draw(colored_like(field_at(shared(app, values), 0), mapped));
          }
        });
      }));
    }
  };
  refuses({{.range = ValueRange{0, 5}, .scale = Scale::log}}, "a log scale cannot run from 0 to 5");
  refuses({{.scale = Scale::symlog(0)}}, "threshold");
  refuses({{.categories = {{3, "a"}, {3, "b"}}}}, "the value 3");
  refuses({{.categories = {{0, "a"}, {2001, "b"}}}}, "at most 2000");
  refuses({{.scale = Scale::log, .categories = materials}}, "no range and no scale");
  refuses({{.group = "heat"}, {.map = Colormap::magma, .group = "heat"}}, "'heat' differ in `map`");
  refuses({{.group = "heat"}, {.scale = Scale::log, .group = "heat"}}, "`scale`");
}

}  // namespace tandem::test
