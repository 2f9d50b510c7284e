// What is nearer covers what is farther, whatever kind each view is and whatever the order of the `draw`
// calls.

#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <support/studio.hpp>

namespace tandem::test {

class Compositor : public Studio {
 protected:
  using Draw = std::function<void(Frame&)>;
  using Draws = std::vector<Draw>;
  using Scene = std::function<Draws(App&)>;

  Compositor() { options.size = {80, 40}; }

  template <class View>
  static Draw drawing(const View& view) {
    return [view](Frame& frame) { frame.draw(view); };
  }

  Picture shoot_scene(const Scene& scene, unsigned shuffle_seed = 0) {
    return shoot([&](App& app) {
      app.camera() = camera;
      Draws draws = scene(app);
      if (shuffle_seed != 0) std::ranges::shuffle(draws, std::mt19937(shuffle_seed));
      for (Frame& frame : app.frames()) {
        for (const Draw& draw : draws) draw(frame);
      }
    });
  }

  static Color with_alpha(Color color, float alpha) { return {color.red, color.green, color.blue, alpha}; }

  /// An unlit square at height `z`, in the middle of the picture.
  static Draw sheet(App& app, float z, Color color) {
    return drawing(Field{.colors = shared<Color>(app, {color}),
                         .size = {1, 1},
                         .origin = {-3, -3, z},
                         .x_step = {6, 0, 0},
                         .y_step = {0, 6, 0}});
  }

  /// A box of fog between two heights that lets exp(-thickness) through.
  static Draw fog(App& app, float bottom, float top, Color color, float thickness) {
    constexpr int side = 48;
    const Grid grid{managed(app, std::vector<float>(std::size_t{4} * 4 * side, 1.0f)),
                    {4, 4, side},
                    {2.0, 2.0, (top - bottom) / side},
                    {-4, -4, bottom}};
    return drawing(Volume{.data = grid,
                          .transfer = {{{0, color}, {2, color}}},
                          .density = thickness * 8.0f / (top - bottom),
                          .shading = 0.0f});
  }

  /// The distance from the middle of a cube that reaches from -4 to 4.
  static Grid radii(App& app) {
    constexpr int side = 24;
    std::vector<float> values(std::size_t{side} * side * side);
    for (int i = 0; i < std::ssize(values); ++i)
      values[i] = glm::length((glm::vec3(i % side, i / side % side, i / side / side) + 0.5f) / 3.0f - 4.0f);
    return {managed(app, values, "radii"), glm::ivec3(side), glm::dvec3(8.0 / side), glm::dvec3(-4.0)};
  }

  static Draw shell(const Grid& grid, double radius, Color color) {
    return drawing(
        Volume{.data = grid, .mode = VolumeMode::surface, .level = radius, .shading = 0.0f, .color = color});
  }

  /// A square of the program's own shader.
  Shaded own_square(App& app, float z, Color color) const {
    write_file(scratch / "own.glsl", R"(#include <tandem/view.glsl>
      #ifdef VERTEX_STAGE
      layout(location = 0) in vec3 position;
      void main() { gl_Position = view.world_to_clip * vec4(position, 1); }
      #else
      uniform vec4 tint;
      out vec4 color;
      void main() { color = tint; }
      #endif)");
    return {.shader = app.shader(scratch / "own.glsl"),
            .attributes = {shared(app, rectangle({-3, -3}, {3, 3}, z))},
            .uniforms = {{"tint", color}},
            .blend = color.alpha < 1.0f};
  }

  /// The colour of layers over black, the nearest first.
  static Color stacked(const std::vector<Color>& layers) {
    glm::vec4 light(0.0f);
    for (const Color layer : layers)
      light += (1.0f - light.a) * layer.alpha * glm::vec4(glm::vec3(layer.linear()), 1.0f);
    const auto encode = [](float value) {
      return value < 0.0031308f ? 12.92f * value : 1.055f * std::pow(value, 1.0f / 2.4f) - 0.055f;
    };
    return {encode(light.r), encode(light.g), encode(light.b)};
  }

  static Color fog_of(Color color, float thickness) { return with_alpha(color, 1.0f - std::exp(-thickness)); }

  /// The average of the middle 4x4 pixels, which evens out the grain of a volume.
  static Pixel middle(const Picture& picture) {
    glm::ivec3 sum(8);
    for (int i = 0; i < 16; ++i) {
      const Pixel pixel = picture.at(picture.width / 2 - 2 + i % 4, picture.height / 2 - 2 + i / 4);
      sum += glm::ivec3(pixel.r, pixel.g, pixel.b);
    }
    const glm::vec<3, std::uint8_t> mean(sum / 16);
    return {mean.x, mean.y, mean.z};
  }

  /// How many pixels are clearly neither black nor as red as the middle one.
  static std::ptrdiff_t count_partly_covered(const Picture& picture) {
    const int full = middle(picture).r;
    return std::ranges::count_if(picture.pixels,
                                 [&](Pixel pixel) { return pixel.r > 20 && pixel.r < full - 8; });
  }

  Camera camera = head_on(CameraMode::flat);
};

TEST_F(Compositor, EightLayersAreExactInAnyOrder) {
  std::vector<Color> colors;
  colors.reserve(8);
  for (int i = 0; i < 8; ++i)
    colors.push_back(
        with_alpha(std::array{red, green, blue}.at(i % 3), 0.15f + 0.04f * static_cast<float>(i)));
  const Scene scene = [&](App& app) {
    Draws draws;
    for (int i = 0; i < 8; ++i) draws.push_back(sheet(app, -0.3f * static_cast<float>(i), colors[i]));
    return draws;
  };
  const Picture picture = shoot_scene(scene);
  EXPECT_THAT(middle(picture), Shows(stacked(colors)));
  EXPECT_EQ(shoot_scene(scene, 1), picture);
}

TEST_F(Compositor, FurtherLayersAreMergedAndLetThroughWhatTheyShould) {
  const Scene scene = [&](App& app) {
    Draws draws{sheet(app, -4.0f, blue)};
    for (int i = 0; i < 30; ++i)
      draws.push_back(sheet(app, -0.1f * static_cast<float>(i), with_alpha(i < 8 ? red : green, 0.05f)));
    return draws;
  };
  const Picture picture = shoot_scene(scene);
  EXPECT_THAT(middle(picture), Shows(stacked({with_alpha(red, 1.0f - std::pow(0.95f, 8.0f)),
                                              with_alpha(green, 1.0f - std::pow(0.95f, 22.0f)), blue})));
  EXPECT_EQ(shoot_scene(scene, 2), picture);
}

TEST_F(Compositor, LayersAtOneDepthAllCount) {
  const Color faint = with_alpha(red, 0.3f);
  EXPECT_THAT(middle(shoot_scene([&](App& app) {
                return Draws{sheet(app, 0, faint), sheet(app, 0, faint), sheet(app, 0, blue)};
              })),
              Shows(stacked({faint, faint, blue})));
}

TEST_F(Compositor, MeshesSpheresArrowsAndLinesLetThroughWhatTheirAlphaLeaves) {
  const Color glass = with_alpha(black, 0.5f);
  const std::vector<Scene> scenes = {
      [&](App& app) {
        return Draws{drawing(Mesh{.positions = shared(app, rectangle({-3, -3}, {3, 3}, 1)), .color = glass})};
      },
      [&](App& app) {
        return Draws{drawing(Mesh{.positions = shared(app, rectangle({-3, -3}, {3, 3}, 1)),
                                  .color = managed(app, std::vector(6, glass.packed()))})};
      },
      [&](App& app) {
        return Draws{drawing(
            Mesh{.positions = shared(app, rectangle({-3, -3}, {3, 3}, 1)),
                 .color = ColorBy{
                     .values = shared(app, std::vector(6, 1.0f)), .map = {black, black}, .opacity = 0.5f}})};
      },
      [&](App& app) {
        return Draws{
            drawing(Points{.positions = managed<glm::vec3>(app, {{0, 0, 1}}), .radius = 3, .color = glass})};
      },
      [&](App& app) {
        return Draws{drawing(
            Lines{.positions = shared<glm::vec3>(app, {{-9, 0, 1}, {9, 0, 1}}), .width = 9, .color = glass})};
      }};
  for (const Scene& scene : scenes) {
    const Pixel pixel = middle(shoot_scene([&](App& app) {
      Draws draws = scene(app);
      draws.push_back(sheet(app, -3, white));
      return draws;
    }));
    EXPECT_THAT(pixel, Shows(stacked({glass, white}))) << &scene - scenes.data();
  }
  // An arrow is closed, so a ray meets it twice.
  const Picture arrow = shoot_scene([&](App& app) {
    return Draws{drawing(Arrows{.positions = shared<glm::vec3>(app, {{-4, 0, 1}}),
                                .vectors = shared<glm::vec3>(app, {{12, 0, 0}}),
                                .thickness = 0.3f,
                                .color = glass}),
                 sheet(app, -3, white)};
  });
  EXPECT_NEAR(middle(arrow).r, 255 * stacked({glass, glass, white}).red, 4);
}

TEST_F(Compositor, ATranslucentStripIsNoDarkerAtItsJoints) {
  const Color glass = with_alpha(red, 0.3f);
  const Picture picture = shoot_scene([&](App& app) {
    std::vector<glm::vec2> points(50);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = {0.3f * static_cast<float>(i) - 7.01f, 0.0f};
    return Draws{
        drawing(Lines{.positions = shared(app, points), .strip_length = 50, .width = 8, .color = glass})};
  });
  EXPECT_THAT(middle(picture), Shows(stacked({glass})));
}

TEST_F(Compositor, ADrawThatWritesNoDepthShowsOverAnyNumberOfSpheres) {
  const Picture picture = shoot_scene([&](App& app) {
    std::vector<glm::vec3> centres(65'536, glm::vec3(100, 0, 0));
    centres[0] = {0, 0, -3};
    Shaded square = own_square(app, 0, red);
    square.depth_write = false;
    return Draws{drawing(Points{.positions = shared(app, centres), .radius = 2, .color = blue}),
                 drawing(square)};
  });
  EXPECT_THAT(middle(picture), Shows(red));
}

TEST_F(Compositor, OnlyColoursWithSomeAlphaBelowOneCostMemoryForFragments) {
  const auto render_bytes = [&](Color last) {
    shoot_scene([&](App& app) {
      return Draws{drawing(Mesh{.positions = shared(app, rectangle({-3, -3}, {3, 3})),
                                .color = shared<Color>(app, {red, red, red, red, red, last})})};
    });
    return report()["memory"]["render"].get<Bytes>();
  };
  EXPECT_EQ(render_bytes(with_alpha(red, 0.99f)) - render_bytes(red), Bytes{84 + 4 + 4} * 80 * 40);
}

TEST_F(Compositor, TheNearerOfTwoVolumesCoversTheFarther) {
  const Scene scene = [](App& app) {
    return Draws{fog(app, 1, 3, red, 1.0f), fog(app, -3, -1, green, 2.0f)};
  };
  const Picture picture = shoot_scene(scene);
  EXPECT_THAT(middle(picture), Shows(stacked({fog_of(red, 1.0f), fog_of(green, 2.0f)})));
  EXPECT_EQ(shoot_scene([&](App& app) {
              Draws draws = scene(app);
              return Draws{draws[1], draws[0]};
            }),
            picture);
}

TEST_F(Compositor, VolumesMixWhereTheyOverlap) {
  const Color half_and_half = stacked({with_alpha(Color{1, 1, 0}, 0.5f)});
  const Color pane = with_alpha(blue, 0.5f);
  const Picture picture = shoot_scene([&](App& app) {
    return Draws{fog(app, -1, 3, red, 1.0f), fog(app, -3, 1, green, 1.0f), sheet(app, 0, pane)};
  });
  EXPECT_THAT(middle(picture), Shows(stacked({fog_of(red, 0.5f), fog_of(half_and_half, 0.5f), pane,
                                              fog_of(half_and_half, 0.5f), fog_of(green, 0.5f)})));
}

TEST_F(Compositor, RaysTakeInTheFragmentsThatTheyPass) {
  const Color pane = with_alpha(green, 0.4f);
  const Picture picture = shoot_scene([&](App& app) {
    return Draws{sheet(app, 3, pane),  sheet(app, 1, pane),     sheet(app, -3, pane),
                 sheet(app, -4, blue), sheet(app, -4.5f, pane), fog(app, -2, 2, red, 1.2f)};
  });
  EXPECT_THAT(middle(picture),
              Shows(stacked({pane, fog_of(red, 0.3f), pane, fog_of(red, 0.9f), pane, blue})));
}

TEST_F(Compositor, NestedIsosurfacesAndASliceLieWithinAVolume) {
  const Color outer = with_alpha(green, 0.3f);
  const Color inner = with_alpha(blue, 0.4f);
  const Picture picture = shoot_scene([&](App& app) {
    const Grid grid = radii(app);
    return Draws{fog(app, -4, 4, red, 0.8f), shell(grid, 2.0, inner), shell(grid, 3.0, outer),
                 drawing(Slice{.data = grid, .map = {white, white}, .opacity = 0.2f})};
  });
  EXPECT_THAT(middle(picture), Shows(stacked({fog_of(red, 0.1f), outer, fog_of(red, 0.1f), inner,
                                              fog_of(red, 0.2f), with_alpha(white, 0.2f), fog_of(red, 0.2f),
                                              inner, fog_of(red, 0.1f), outer, fog_of(red, 0.1f)})));
}

TEST_F(Compositor, AnOpaqueIsosurfaceHidesWhatIsWithinIt) {
  const Picture picture = shoot_scene([&](App& app) {
    return Draws{shell(radii(app), 3.0, green), fog(app, -4, 4, red, 4.0f),
                 sheet(app, 0, with_alpha(blue, 0.9f))};
  });
  EXPECT_THAT(middle(picture), Shows(stacked({fog_of(red, 0.5f), green})));
}

TEST_F(Compositor, AMaximumLiesAtTheDepthOfItsGreatestValue) {
  const Color pane = with_alpha(green, 0.5f);
  const Picture picture = shoot_scene([&](App& app) {
    std::vector<float> peak(9);
    peak[4] = 1.0f;
    const Grid grid{managed(app, peak), {1, 1, 9}, {8, 8, 1}, {-4, -4, -4.5}};
    return Draws{drawing(Volume{.data = grid, .mode = VolumeMode::maximum, .map = {red, red}}),
                 sheet(app, 2, pane), sheet(app, -2, pane)};
  });
  EXPECT_THAT(middle(picture), Shows(stacked({pane, red})));
}

TEST_F(Compositor, ABlendedShaderShowsTheDotsBehindItAndLiesWithinAVolume) {
  const Color pane = with_alpha(green, 0.5f);
  const auto dot = [](App& app) {
    return drawing(Points{.positions = managed<glm::vec3>(app, {{0, 0, -3}}),
                          .radius = 2,
                          .color = blue,
                          .style = PointStyle::dots});
  };
  const Pixel behind = middle(shoot_scene([&](App& app) { return Draws{dot(app)}; }));
  const Color shade{0, 0, static_cast<float>(behind.b) / 255.0f};
  EXPECT_THAT(
      middle(shoot_scene([&](App& app) { return Draws{drawing(own_square(app, 0, pane)), dot(app)}; })),
      Shows(stacked({pane, shade})));
  EXPECT_THAT(middle(shoot_scene([&](App& app) {
                return Draws{drawing(own_square(app, 0, pane)), fog(app, -2, 2, red, 1.0f)};
              })),
              Shows(stacked({fog_of(red, 0.5f), pane, fog_of(red, 0.5f)})));
}

TEST_F(Compositor, BlendedShadersKeepTheirOrderAndHideOneAnotherOnlyIfAsked) {
  const Color first = with_alpha(green, 0.5f);
  const Color second = with_alpha(red, 0.5f);
  for (const bool writes_depth : {false, true}) {
    const Picture picture = shoot_scene([&](App& app) {
      Shaded near = own_square(app, 1, first);
      if (writes_depth) near.depth_write = true;
      return Draws{drawing(near), drawing(own_square(app, -1, second))};
    });
    EXPECT_THAT(middle(picture), Shows(writes_depth ? stacked({first}) : stacked({second, first})));
  }
}

TEST_F(Compositor, AShaderCanLeaveOutEitherSideOfItsTriangles) {
  for (const Cull cull : {Cull::none, Cull::back, Cull::front}) {
    const Picture picture = shoot_scene([&](App& app) {
      Shaded square = own_square(app, 0, red);
      square.cull = cull;
      return Draws{drawing(square)};
    });
    EXPECT_THAT(middle(picture), Shows(cull == Cull::front ? black : red));
  }
}

TEST_F(Compositor, ThePictureOfEveryKindTogetherDependsOnNeitherOrderNorBudget) {
  camera = {.mode = CameraMode::orbit, .distance = 14.0f};
  const Scene scene = [&](App& app) {
    const Grid grid = radii(app);
    const auto square = shared(app, rectangle({-5, -2}, {-1, 4}, 3), "square");
    const auto ends = shared<glm::vec3>(app, {{-6, -2, 1}, {6, 2, 2}, {-6, 2, 4}, {6, -3, 0}}, "ends");
    return Draws{drawing(Mesh{.positions = square, .color = red}),
                 drawing(Mesh{.positions = square, .color = green}),
                 drawing(Mesh{.positions = shared(app, rectangle({-2, -4}, {5, 1}, 2.5f)),
                              .color = with_alpha(blue, 0.4f)}),
                 drawing(Lines{.positions = ends, .width = 2, .color = white}),
                 drawing(Lines{.positions = ends, .width = 4, .color = red}),
                 drawing(Lines{.positions = ends, .width = 7, .color = with_alpha(green, 0.3f)}),
                 drawing(Points{.positions = ends, .radius = 1.5f, .color = with_alpha(white, 0.3f)}),
                 drawing(Points{.positions = ends, .radius = 0.5f, .color = blue, .style = PointStyle::dots}),
                 drawing(Points{.positions = ends, .radius = 0.5f, .color = red, .style = PointStyle::dots}),
                 drawing(Slice{.data = grid, .position = 0.1f}),
                 drawing(Slice{.data = grid, .position = 0.1f, .map = Colormap::magma}),
                 drawing(Slice{.data = grid, .normal = {1, 0, 0}, .opacity = 0.5f}),
                 shell(grid, 1.0, white),
                 shell(grid, 2.0, with_alpha(red, 0.3f)),
                 shell(grid, 3.0, with_alpha(green, 0.2f)),
                 fog(app, -1, 3, red, 0.3f),
                 fog(app, -3, 1, blue, 0.3f),
                 sheet(app, 1, with_alpha(white, 0.2f))};
  };
  const Picture picture = shoot_scene(scene);
  const auto memory = report()["memory"];
  for (const unsigned seed : {1, 2, 3}) EXPECT_EQ(shoot_scene(scene, seed), picture) << seed;

  options.bridge.device.memory.budget =
      Budget::parse(std::to_string(memory["peak"].get<Bytes>() - 400 * kib));
  EXPECT_EQ(shoot_scene(scene, 4), picture);
  EXPECT_GT(report()["memory"]["evictions"], 0);
}

TEST_F(Compositor, TheOutlinesOfSlicesIsosurfacesAndTranslucentMeshesAreAntialiased) {
  options.size = {120, 120};
  camera = {.mode = CameraMode::orbit, .distance = 16.0f};
  const std::vector<Scene> scenes = {
      [](App& app) { return Draws{drawing(Slice{.data = radii(app), .map = {red, red}})}; },
      [](App& app) { return Draws{drawing(Slice{.data = radii(app), .map = {red, red}, .opacity = 0.5f})}; },
      [](App& app) { return Draws{shell(radii(app), 3.0, red)}; },
      [](App& app) { return Draws{shell(radii(app), 3.0, with_alpha(red, 0.5f))}; },
      [](App& app) { return Draws{sheet(app, 0, with_alpha(red, 0.5f))}; }};
  for (const Scene& scene : scenes)
    EXPECT_GT(count_partly_covered(shoot_scene(scene)), 120) << &scene - scenes.data();
}

TEST_F(Compositor, AntialiasingLeavesAnUprightSliceSharp) {
  const Picture picture =
      shoot_scene([](App& app) { return Draws{drawing(Slice{.data = radii(app), .map = {red, red}})}; });
  EXPECT_EQ(std::ranges::count(picture.pixels, Pixel{255, 0, 0}), 32 * 32);
  EXPECT_EQ(count_lit(picture, {0, 0}, {80, 40}), 32 * 32);
}

TEST_F(Compositor, ATransparentBackgroundLeavesEachPixelItsOwnColourAndAlpha) {
  options.background = with_alpha(white, 0.0f);
  const Picture picture = shoot_scene([](App& app) {
    return Draws{
        sheet(app, 0, with_alpha(Color::hex(0xFF8040), 0.5f)),
        drawing(Points{.positions = shared<glm::vec3>(app, {{-6, 0, 0}}), .radius = 2, .color = green})};
  });
  EXPECT_THAT(picture.at(40, 20), Shows(Color::hex(0xFF8040)));
  EXPECT_NEAR(picture.at(40, 20).a, 128, 1);
  EXPECT_EQ(picture.at(16, 20).a, 255);
  EXPECT_EQ(picture.at(70, 20).a, 0);
}

TEST_F(Compositor, AmbientOcclusionDarkensACreaseAndLeavesAPlaneAsItIs) {
  options.size = {200, 200};
  const auto wall_with_step = [&](float strength) {
    return shoot_scene([&](App& app) {
      return Draws{drawing(Mesh{.positions = shared(app, rectangle({-5, -5}, {5, 5})), .color = white}),
                   drawing(Mesh{.positions = shared(app, rectangle({-5, -5}, {0, 5}, 0.4f)), .color = white}),
                   drawing(AmbientOcclusion{.strength = strength})};
    });
  };
  const Picture plain = wall_with_step(0.0f);
  const Picture shaded = wall_with_step(1.0f);
  EXPECT_LT(shaded.at(102, 100).r, plain.at(102, 100).r - 30);
  EXPECT_EQ(shaded.at(96, 100), plain.at(96, 100));
  EXPECT_EQ(shaded.at(170, 100), plain.at(170, 100));
}

TEST_F(Compositor, AnOpacityOutsideZeroToOneIsRefused) {
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"Slice::opacity", "50"}, [&] {
    shoot_scene([](App& app) { return Draws{drawing(Slice{.data = radii(app), .opacity = 50})}; });
  }));
}

}  // namespace tandem::test
