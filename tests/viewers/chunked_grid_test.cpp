// A budget decides how a grid is cut into chunks, so no cut may show in a picture.

#include <random>

#include <support/studio.hpp>

namespace tandem::test {

class ChunkedGrids : public Studio {
 protected:
  using Scene = std::function<void(App&, Frame&, const Grid&)>;

  static constexpr glm::ivec3 grid_size{90, 70, 150};
  static constexpr std::size_t layer = std::size_t{grid_size.x} * grid_size.y;
  static constexpr ValueRange unit{0, 1};

  // Waves and noise between 0 and 1, with a few voxels missing.
  ChunkedGrids() {
    std::mt19937 random(5);
    for (int i = 0; i < grid_size.x * grid_size.y * grid_size.z; ++i) {
      const glm::vec3 at(i % grid_size.x, i / grid_size.x % grid_size.y, i / grid_size.x / grid_size.y);
      const float wave = std::sin(at.x * 0.11f) * std::sin(at.y * 0.13f) * std::sin(at.z * 0.07f);
      values.push_back(i % 997 == 0 ? NAN : 0.4f + 0.4f * wave + static_cast<float>(random() % 1000) * 2e-4f);
    }
  }

  Picture shoot_cut(std::size_t layers, const Scene& scene) {
    return shoot([&](App& app) {
      const auto chunks = app.chunked_buffer<float>("values", values.size(), layers * layer);
      chunks.write(values);
      app.camera() = camera;
      const Grid grid{
          .values = chunks, .size = grid_size, .spacing = glm::dvec3(0.1), .origin = {-4.5, -3.5, -7.5}};
      for (Frame& frame : app.frames()) scene(app, frame, grid);
    });
  }

  void expect_no_trace_of_cuts(const Scene& scene) {
    const Picture whole = shoot_cut(grid_size.z, scene);
    EXPECT_GT(count_lit(whole, {0, 0}, *options.size), 2000);
    for (const std::size_t layers : {2, 37})
      EXPECT_TRUE(same_pixels(shoot_cut(layers, scene), whole)) << "in chunks of " << layers << " layers";
  }

  template <class View>
  void expect_no_trace_of_cuts_in(View view) {
    expect_no_trace_of_cuts([&](App&, Frame& frame, const Grid& grid) {
      view.data = grid;
      frame.draw(view);
    });
  }

  // The grid's near end is out of view.
  Camera camera{.mode = CameraMode::orbit, .target = {0, 0, -4}, .distance = 14.0f, .yaw = 65.0f};
  std::vector<float> values;
};

TEST_F(ChunkedGrids, BlendAlike) { expect_no_trace_of_cuts_in(Volume{.density = 20.0f}); }

TEST_F(ChunkedGrids, HaveOneMaximum) {
  expect_no_trace_of_cuts_in(Volume{.mode = VolumeMode::maximum, .range = unit});
}

// Where a flat maximum lies decides how much of the fog is before it.
TEST_F(ChunkedGrids, HaveAFlatMaximumInOnePlaceBesideMissingVoxels) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 31 == 0 ? NAN : std::min(values[i], 0.6f);
  expect_no_trace_of_cuts([](App&, Frame& frame, const Grid& grid) {
    frame.draw(Volume{.data = grid, .mode = VolumeMode::maximum, .range = unit});
    frame.draw(Volume{.data = grid, .map = Colormap::viridis, .range = unit, .density = 5.0f});
  });
}

TEST_F(ChunkedGrids, HaveOneSurface) {
  expect_no_trace_of_cuts_in(Volume{.mode = VolumeMode::surface, .range = unit, .level = 0.7});
}

TEST_F(ChunkedGrids, SliceAlikeWhereAPixelCoversSeveralChunks) {
  options.size = {800, 400};
  camera.distance = 90.0f;
  // Many slices in fine stripes give rounding every chance to show.
  std::vector stripes(200, white);
  for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = red;
  expect_no_trace_of_cuts([&](App&, Frame& frame, Grid grid) {
    for (int i = 0; i < 18; ++i) {
      grid.origin = {-4.5, i / 6 * 9 - 12, i % 6 * 16 - 48};
      frame.draw(Slice{.data = grid,
                       .normal = {1.0f, 0.2f, 0.1f},
                       .position = 0.3f + 0.02f * static_cast<float>(i),
                       .map = Colormap(stripes),
                       .range = unit,
                       .minify = i % 6 == 0 ? Minify::maximum : Minify::average});
    }
  });
}

TEST_F(ChunkedGrids, MixAlikeWithTranslucentSurfaces) {
  expect_no_trace_of_cuts([](App&, Frame& frame, const Grid& grid) {
    // The gap in its opacity has samples that are skipped with some cells and not with others.
    frame.draw(Volume{.data = grid,
                      .range = unit,
                      .opacity = {{0.2f, 0.5f}, {0.25f, 0.0f}, {0.7f, 0.0f}, {0.8f, 1.0f}},
                      .density = 20.0f});
    frame.draw(Volume{
        .data = grid, .mode = VolumeMode::surface, .range = unit, .level = 0.75, .surface_opacity = 0.3f});
  });
}

TEST_F(ChunkedGrids, MixAlikeWithEachOther) {
  expect_no_trace_of_cuts([](App&, Frame& frame, Grid grid) {
    frame.draw(Volume{.data = grid, .range = unit, .density = 20.0f});
    grid.origin.x += 1.25;
    frame.draw(Volume{.data = grid, .map = Colormap::viridis, .range = unit, .density = 20.0f});
  });
}

// Each pair of samples adds less light than a ray's state resolves.
TEST_F(ChunkedGrids, KeepTheLightOfAVeryThinFog) {
  constexpr float density = 1e-3f;
  std::ranges::fill(values, 1.0f);
  camera = head_on(CameraMode::flat);
  camera.depth = 100.0f;
  const Picture picture = shoot_cut(2, [](App&, Frame& frame, const Grid& grid) {
    frame.draw(Volume{.data = grid,
                      .map = {white, white},
                      .range = unit,
                      .opacity = {{0, 1}, {1, 1}},
                      .density = density,
                      .shading = 0.0f});
  });
  // So little light lies on the straight part of the sRGB curve.
  EXPECT_NEAR(picture.at(100, 50).r, 255 * 12.92 * density, 0.5);
}

}  // namespace tandem::test
