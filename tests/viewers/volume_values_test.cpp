// That volumes and slices show the values that are there: all of them, only them, and with all their digits.

#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
#include "volumes.hpp"

namespace tandem::test {
namespace {

// A view that is nothing but a bar, for a slice's own bar to be compared with.
struct LoneBar : View {
  explicit LoneBar(engine::ColorBar given) : bar(std::move(given)) {}
  void add_items(const ViewContext&, Items& items) override {
    items.annotations.push_back({[this](engine::Canvas& canvas) { canvas.color_bar(bar); }, true});
  }

  engine::ColorBar bar;
};

std::shared_ptr<View> make_view(const LoneBar& view) { return std::make_shared<LoneBar>(view); }

class VolumeValues : public VolumesOnEither {
 protected:
  static constexpr glm::ivec3 side{32};
  // Rises from 0 to 1 along x.
  static float ramp(glm::vec3 at) { return (at.x - 0.5f) / 31; }

  template <class T>
  static std::vector<T> scaled(const Function& value, double offset, double scale) {
    std::vector<T> values;
    for (const float share : voxels_of(side, value)) values.push_back(static_cast<T>(offset + scale * share));
    return values;
  }

  // Placed as `cube` places a grid.
  template <class T>
  Scan scan_of(const std::string& type, const std::vector<T>& values,
               const std::vector<double>& missing = {}) {
    const std::string header = fmt::format(
        "NRRD0004\ntype: {}\ndimension: 3\nsizes: 32 32 32\nencoding: raw\nendian: little\n"
        "spacings: 0.25 0.25 0.25\nspace origin: (-3.875,-3.875,-3.875)\n\n",
        type);
    return Scan(VolumeFile(scratch.write(fmt::format("{}.nrrd", files_++), header + packed<T>(values)),
                           {.missing = missing}));
  }

  template <class T>
  static Grid grid_of(App& app, const std::vector<T>& values) {
    return {managed(app, values), side, glm::dvec3(0.25), glm::dvec3(-4)};
  }

  // Of the view that `make` returns, with the pick at pixel (101, 50), which is in column 16 of the voxels.
  template <class Make>
  Picture shoot_view(Make make) {
    options.frames = 100'000;
    return shoot([&](App& app) {
      app.camera() = head_on(CameraMode::flat);
      const auto view = make(app);
      for (Frame& frame : app.frames()) {
        frame.draw(view);
        pick = frame.pick({101, 50});
        if (frame.index() > 0 && frame.was_refined()) break;
      }
    });
  }

  static int lit(const Picture& picture) { return count_lit(picture, {0, 0}, {200, 100}); }

  std::optional<Pick> pick;

 private:
  int files_ = 0;
};

INSTANTIATE_TEST_SUITE_P(CpuAndCard, VolumeValues, testing::Bool());

TEST_P(VolumeValues, ADeclaredValueIsEmptyInEveryModeAndLeavesNoSkin) {
  // The upper half of the picture is missing, and so is a layer in front of the rest.
  const auto values =
      scaled<std::uint16_t>([](glm::vec3 at) { return at.y > 16 || at.z > 24 ? 65535.0f : 100.0f; }, 0, 1);
  const TransferFunction transfer{{{0, green}, {150, green}, {200, red}}};
  for (const VolumeMode mode : {VolumeMode::blend, VolumeMode::maximum, VolumeMode::surface}) {
    const Picture picture = shoot_view([&](App&) {
      return Volume{.data = scan_of("uint16", values, {65535}),
                    .mode = mode,
                    .transfer = transfer,
                    .level = 200,
                    .shading = 0};
    });
    EXPECT_EQ(lit(picture), mode == VolumeMode::surface ? 0 : 80 * 40);
    EXPECT_EQ(std::ranges::max(picture.pixels, {}, &Pixel::r).r, 0);
    EXPECT_EQ(pick ? pick->value : std::nullopt,
              mode == VolumeMode::surface ? std::nullopt : std::optional(100.0));
  }
  EXPECT_EQ(lit(shoot_view([&](App&) { return Slice{.data = scan_of("uint16", values, {65535})}; })),
            80 * 40);
  EXPECT_EQ(lit(shoot_view([&](App&) { return Slice{.data = scan_of("uint16", values)}; })), 80 * 80);
}

TEST_P(VolumeValues, WhatLiesBehindMissingVoxelsIsLitEvenly) {
  const auto show = [&](float front) {
    return shoot_view([&](App& app) {
      return Volume{.data = cube(app, [&](glm::vec3 at) { return at.z > front ? NAN : at.z; }),
                    .transfer = {{{0, white}, {32, white}}}};
    });
  };
  EXPECT_LE(largest_difference(show(20), show(32)), 2);
}

TEST_P(VolumeValues, ASliceIsWholeBesideNaN) {
  const Picture plain = shoot_view([](App& app) { return Slice{.data = cube(app, ramp)}; });
  // The plane lies between layers 15 and 16, or through the middle of 15.
  for (const float position : {0.5f, 15 / 31.0f}) {
    const auto masked = scaled<float>([](glm::vec3 at) { return at.z > 16 ? NAN : ramp(at); }, 0, 1);
    const Picture picture =
        shoot_view([&](App&) { return Slice{.data = scan_of("float", masked), .position = position}; });
    EXPECT_LE(largest_difference(picture, plain), 2) << position;
    EXPECT_NEAR(pick.value().value.value(), 16 / 31.0, 1e-6) << position;
  }
}

TEST_P(VolumeValues, ASliceShowsAllTheVoxelsUnderAPixel) {
  // Eight voxels to a pixel each way, of which one column is bright, at a place that changes from pixel to
  // pixel.
  const auto lines = [](glm::vec3 at) {
    return static_cast<int>(at.x) % 8 == static_cast<int>(at.x) / 8 % 8 ? 1.0f : 0.0f;
  };
  const std::filesystem::path path = write_raw<std::uint8_t>("uint8", {640, 640, 1}, lines);
  for (const auto& [minify, expected] : {std::pair{Minify::average, 0.125f}, {Minify::maximum, 1.0f}}) {
    const Picture picture = shoot_view([&, minify = minify](App& app) {
      app.camera().target = {4 - 0.00625, 4 - 0.00625, 0};
      return Slice{.data = Scan(VolumeFile(path, {.spacing = glm::dvec3(0.0125)})),
                   .range = ValueRange{0, 1},
                   .minify = minify};
    });
    EXPECT_EQ(lit(picture), 80 * 80);
    for (int i = 0; i < 80; ++i)
      ASSERT_THAT(picture.at(60 + i, 10 + i), Shows(sample(Colormap::viridis, expected))) << i;
  }
}

TEST_P(VolumeValues, InfinityIsBeyondTheRangeAndNotMissing) {
  const auto values = scaled<float>([](glm::vec3 at) { return at.y < 16 ? INFINITY : ramp(at); }, 0, 1);
  for (const bool from_file : {false, true}) {
    const Picture picture = shoot_view([&](App& app) {
      return Slice{.data = from_file ? VoxelSource(scan_of("float", values)) : grid_of(app, values)};
    });
    EXPECT_EQ(lit(picture), 80 * 80);
    EXPECT_THAT(picture.at(70, 70), Shows(sample(Colormap::viridis, 1)));
  }
}

TEST_P(VolumeValues, ADarkBallHasTheSurfaceOfABrightOne) {
  options.background = Color::clear;
  const auto surface = [&](double offset, double scale, const Bounds& clip) {
    const auto values =
        scaled<float>([](glm::vec3 at) { return glm::length(at - 16.0f) / 24; }, offset, scale);
    return shoot_view([&](App&) {
      return Volume{
          .data = scan_of("float", values), .mode = VolumeMode::surface, .transfer = fog(), .clip = clip};
    });
  };
  for (const double front : {1.0, 0.6}) {
    const Bounds clip{{0, 0, 0}, {1, 1, front}};
    const Picture dark = surface(0, 1, clip);
    EXPECT_NEAR(area_of(dark), 3.1416 * 30 * 30, 30);
    EXPECT_NEAR(glm::length(pick.value().position), 3, 0.03);
    EXPECT_LE(largest_difference(dark, surface(1, -1, clip)), 2);
  }
}

TEST_P(VolumeValues, TheBorderOfAVolumeIsNoSurface) {
  shoot_view([](App& app) {
    return Volume{.data = cube(app, [](glm::vec3 at) { return at.z / 32; }),
                  .mode = VolumeMode::surface,
                  .transfer = fog(),
                  .level = 0.25};
  });
  EXPECT_NEAR(pick.value().position.z, -2, 0.02);
}

TEST_P(VolumeValues, ThePictureDoesNotDependOnTheOffsetOrScaleOfTheValues) {
  const auto steps = [](glm::vec3 at) { return std::floor(at.x); };
  const auto show = [&](const std::function<VoxelSource(App&)>& data) {
    return shoot_view([&](App& app) { return Volume{.data = data(app), .density = 8, .shading = 0}; });
  };
  const Picture plain = show([&](App& app) { return cube(app, steps); });
  const auto check = [&]<class T>(const std::string& type, T offset, T step) {
    SCOPED_TRACE(fmt::format("{} {} {}", type, offset, step));
    const std::vector<T> values = scaled<T>(steps, offset, step);
    EXPECT_LE(largest_difference(show([&](App&) { return scan_of(type, values); }), plain), 2);
    EXPECT_EQ(pick.value().value, values[16]);
    if (GetParam()) return;  // A Grid's buffers are read alike on both.
    EXPECT_LE(largest_difference(show([&](App& app) { return grid_of(app, values); }), plain), 2);
    EXPECT_EQ(pick.value().value, values[16]);
  };
  check("double", 101325.0, 5e-5);
  check("double", 0.0, 1e-200);
  check("double", -1e200, 1e199);
  check("float", 101325.0f, 0x1p-7f);
  check("float", 0.0f, 1e-37f);
  check("float", -3e38f, 1.9e37f);
  check("int32", 2'000'000'000, 1);
}

TEST_P(VolumeValues, ViewsOfOneScanResolveTheirOwnRanges) {
  // A wide range for the whole, and a narrow one for the half that is not zero.
  const auto values = scaled<double>([](glm::vec3 at) { return at.y > 16 ? -1e8f : ramp(at); }, 1e5, 1e-3);
  const Picture picture = shoot([&](App& app) {
    app.camera() = head_on(CameraMode::flat);
    const Scan scan = scan_of("double", values);
    for (Frame& frame : app.frames()) {
      frame.draw(Slice{.data = scan, .clip = {{0, 0, 0}, {1, 0.25, 1}}});
      frame.draw(
          Slice{.data = scan, .range = ValueRange{1e5, 1e5 + 1e-3}, .clip = {{0, 0.25, 0}, {1, 1, 1}}});
    }
  });
  EXPECT_THAT(picture.at(101, 80), Shows(sample(Colormap::viridis, 1)));
  EXPECT_THAT(picture.at(101, 60), Shows(sample(Colormap::viridis, 16.1f / 31)));
}

TEST_P(VolumeValues, ThePictureDoesNotDependOnAGridsPlaceOrSize) {
  const auto show = [&](double spacing, glm::dvec3 origin) {
    return shoot_volume(
        [&](App& app) { return Grid{cube(app, blobs).values, side, glm::dvec3(spacing), origin}; });
  };
  const Picture plain = show(1, {});
  EXPECT_GT(lit(plain), 500);
  EXPECT_LE(largest_difference(show(0.01, {636'000.3, 5'400'000.1, 100}), plain), 8);
  EXPECT_LE(largest_difference(show(1e18, {}), plain), 8);
  EXPECT_LE(largest_difference(show(1e-30, {}), plain), 8);
}

TEST_P(VolumeValues, AFarScanStandsWhereItsHeaderSays) {
  const Scan scan{VolumeFile(scratch.write("far.nrrd",
                                           "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 1\nencoding: "
                                           "raw\nspace origin: (636000,5400000,0)\n\n1"))};
  EXPECT_TRUE(scan.to_world({636'000, 5'400'000, 0}) == glm::dvec3(636'000, 5'400'000, 0));
}

TEST_P(VolumeValues, ABarMarksAHotVoxel) {
  options.size = {400, 300};
  std::vector<float> values = scaled<float>([](glm::vec3 at) { return at.x < 16 ? 20.0f : 30.0f; }, 0, 1);
  values[777] = 900;
  const auto bar = [&](std::optional<ValueRange> extent) {
    return shoot_frames([&](App&, Frame& frame) {
      frame.draw(make_view(LoneBar({.label = "T", .range = {20, 30}, .extent = extent})));
    });
  };
  const Picture marked = bar(ValueRange{20, 900});
  ASSERT_FALSE(same_pixels(marked, bar({})));
  // With an empty clip box, only the bar shows.
  const auto slice = [&](const std::function<VoxelSource(App&)>& data, std::optional<ValueRange> range) {
    return shoot_frames([&](App& app, Frame& frame) {
      frame.draw(Slice{.data = data(app), .range = range, .clip = {}, .label = "T"});
    });
  };
  EXPECT_TRUE(same_pixels(slice([&](App&) { return scan_of("float", values); }, {}), marked));
  EXPECT_TRUE(same_pixels(slice([&](App& app) { return grid_of(app, values); }, ValueRange{20, 30}), marked));
  const auto as_image = [&](App& app) {
    const auto image = app.image<float>("image", {32, 32, 32});
    image.write(values);
    return Grid{.values = image};
  };
  EXPECT_TRUE(same_pixels(slice(as_image, ValueRange{20, 30}), marked));

  const Picture volume = shoot_frames([&](App&, Frame& frame) {
    frame.draw(Volume{
        .data = scan_of("float", values), .transfer = {{{20, red}, {30, red}}}, .clip = {}, .label = "T"});
  });
  EXPECT_TRUE(same_pixels(volume, shoot_frames([&](App&, Frame& frame) {
                            frame.draw(make_view(LoneBar({.label = "T",
                                                          .range = {20, 30},
                                                          .colors = std::vector(33, red),
                                                          .extent = ValueRange{20, 900}})));
                          })));
}

}  // namespace
}  // namespace tandem::test
