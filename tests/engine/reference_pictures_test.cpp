// Draws every kind of view, and compares the result with the pictures in tests/engine/pictures/.
// With TANDEM_WRITE_PICTURES set, the tests write those pictures instead.

#include "reference_pictures.hpp"

#include <glad/gl.h>

#include <cmath>
#include <cstdlib>
#include <variant>

#include <support/data_files.hpp>
#include <support/studio.hpp>

namespace tandem::test {

class ReferencePictures : public Studio {
 protected:
  using View =
      std::variant<Points, Lines, Mesh, Arrows, Field, Axes, Label, Cloud, Volume, Slice, Shaded, GlCalls>;
  using Views = std::vector<View>;
  using Scene = std::function<Views(App&)>;

  static constexpr Color orange = Color::hex(0xFF9020);
  static constexpr Color cyan = Color::hex(0x20D0E0);

  ReferencePictures() {
    options.size = {160, 120};
    options.background = Color::hex(0x182028);
  }

  Picture shoot_scene(const Scene& scene) {
    return shoot([&](App& app) {
      app.camera() = camera;
      const Views views = scene(app);
      for (Frame& frame : app.frames()) {
        for (const View& view : views) std::visit([&](const auto& one) { frame.draw(one); }, view);
      }
    });
  }

  static std::filesystem::path reference_path(const std::string& name) {
    return std::filesystem::path(TANDEM_SOURCE_DIR) / "tests/engine/pictures" / (name + ".png");
  }

  /// A picture that does not match is kept in the temporary folder, so that it can be looked at.
  static void expect_picture(const std::string& name, const Picture& picture) {
    const auto write = [&](const std::filesystem::path& path) {
      write_file(path, encode_png(path, picture));
      return path;
    };
    if (std::getenv("TANDEM_WRITE_PICTURES") != nullptr) {
      write(reference_path(name));
      GTEST_SKIP() << "wrote " << reference_path(name);
    }
    EXPECT_TRUE(looks_like(picture, read_png(reference_path(name))))
        << "compare " << reference_path(name) << " with "
        << write(std::filesystem::temp_directory_path() / ("tandem-" + name + ".png"));
  }

  void expect_scene(const std::string& name, const Scene& scene) { expect_picture(name, shoot_scene(scene)); }

  /// One turn of a helix around the y axis, which rises by `rise` from `start`.
  static std::vector<glm::vec3> helix(int count, float radius, glm::vec3 start, float rise = 0.0f) {
    std::vector<glm::vec3> points(count);
    for (int i = 0; i < count; ++i) {
      const float share = static_cast<float>(i) / static_cast<float>(count);
      const float angle = 6.2831853f * share;
      points[i] = start + glm::vec3(radius * std::cos(angle), rise * share, radius * std::sin(angle));
    }
    return points;
  }

  /// Three overlapping blobs of different strengths, from 0 to about 200, with no symmetry.
  static std::vector<float> blob_voxels(glm::ivec3 size) {
    std::vector<float> values(static_cast<std::size_t>(size.x * size.y * size.z));
    for (int i = 0; i < std::ssize(values); ++i) {
      const glm::vec3 at =
          (glm::vec3(i % size.x, i / size.x % size.y, i / size.x / size.y) + 0.5f) / glm::vec3(size);
      const auto blob = [&](glm::vec3 centre, float radius) {
        return std::exp(-glm::dot(at - centre, at - centre) / (radius * radius));
      };
      values[i] = 200 * blob({0.35f, 0.4f, 0.5f}, 0.22f) + 150 * blob({0.75f, 0.7f, 0.4f}, 0.16f) +
                  110 * blob({0.7f, 0.25f, 0.75f}, 0.15f);
    }
    return values;
  }

  /// The blobs in the cube from -4 to 4.
  static Grid blob_grid(App& app) {
    return {managed(app, blob_voxels(glm::ivec3(32))), glm::ivec3(32), glm::vec3(0.25f), glm::vec3(-4.0f)};
  }

  /// A wall, with a line in front of it, a row of spheres through it and an arrow above it.
  static Views wall_scene(App& app, float line_z = 1.5f, Color wall = cyan, float arrow_x = -3.0f) {
    return {Lines{.positions = shared<glm::vec3>(app, {{-4, -2, line_z}, {4, 1, line_z}}),
                  .width = 4.0f,
                  .color = red},
            Mesh{.positions = shared(app, rectangle({-3, -3}, {3, 2})), .color = wall},
            Points{.positions = shared<glm::vec3>(app, {{-2, 1, 0}, {2, -2, 0.3f}}), .radius = 0.7f},
            Arrows{.positions = shared<glm::vec3>(app, {{arrow_x, 3, 0}}),
                   .vectors = shared<glm::vec3>(app, {{4, 0, 0}}),
                   .color = orange}};
  }

  Camera camera{.mode = CameraMode::orbit, .distance = 14.0f};
};

TEST_F(ReferencePictures, Points) {
  expect_scene("points", [](App& app) -> Views {
    const auto spheres = shared(app, helix(9, 3.0f, {0, 1.5f, 0}, 1.0f));
    const auto dots = managed(app, helix(24, 4.5f, {0, -1, 0}));
    return {Points{.positions = spheres,
                   .radii = shared<float>(app, {0.9f, 0.3f, 0.5f, 0.7f, 0.4f, 0.8f, 0.5f, 0.3f, 0.6f}),
                   .color = ColorBy{component(spheres, 0), Colormap::plasma},
                   .style = PointStyle::spheres},
            Points{.positions = dots,
                   .radius = 0.3f,
                   .color = ColorBy{component(dots, 2)},
                   .style = PointStyle::dots},
            Points{.positions = managed(app, helix(30, 2.0f, {0, -2.5f, 0})), .color = white}};
  });
}

TEST_F(ReferencePictures, GlowAroundAMesh) {
  expect_scene("glow", [](App& app) -> Views {
    return {Points{.positions = shared(app, helix(60, 3.5f, {0, -2, 0}, 4.0f)),
                   .radius = 0.6f,
                   .color = orange,
                   .style = PointStyle::glow},
            Mesh{.positions = shared(app, rectangle({-2, -3}, {1, 3})), .color = blue}};
  });
}

TEST_F(ReferencePictures, Lines) {
  expect_scene("lines", [](App& app) -> Views {
    const auto wide = shared(app, helix(24, 3.0f, {0, -2, 0}, 4.0f));
    return {Lines{.positions = shared(app, helix(24, 4.5f, {0, 2.5f, 0}, -5.0f)),
                  .strip_length = 24,
                  .width = 1.0f,
                  .color = white},
            Lines{.positions = wide, .strip_length = 24, .width = 6.0f, .color = ColorBy{component(wide, 1)}},
            Lines{.positions = managed<glm::vec3>(app, {{-5, -2, 0}, {5, 2, 0}, {-2, 4, 1}, {1, -4, 1}}),
                  .indices = managed<std::uint32_t>(app, {1, 0, 2, 3}),
                  .width = 9.0f,
                  .color = Color{1.0f, 0.2f, 0.2f, 0.5f}}};
  });
}

TEST_F(ReferencePictures, MeshesAndArrows) {
  expect_scene("meshes", [](App& app) -> Views {
    const auto corners =
        shared<glm::vec3>(app, {{2, 0, 0}, {0, 0, 2}, {-2, 0, 0}, {0, 0, -2}, {0, 3, 0}, {0, -2, 0}});
    const auto vectors = managed(app, helix(8, 2.0f, {0, 1, 0}));
    return {
        Mesh{.positions = corners,
             .normals = corners,
             .indices = shared<std::uint32_t>(app, {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 1, 5, 1, 2, 5}),
             .color = ColorBy{component(corners, 1), Colormap::plasma}},
        Mesh{.positions = managed(app, rectangle({-5, -2}, {2, 2}, -1.0f)), .color = cyan},
        Arrows{.positions = managed(app, helix(8, 2.5f, {0, -1.5f, 0})),
               .vectors = vectors,
               .color = ColorBy{component(vectors, 0)}}};
  });
}

TEST_F(ReferencePictures, Fields) {
  camera = head_on(CameraMode::flat);
  expect_scene("fields", [](App& app) -> Views {
    const auto values = managed<float>(app, {0, 1, 2, 3, 4, 9, 6, 1, 8, 2, NAN, 11});
    return {Field{.values = values, .size = {4, 3}, .origin = {-6, 1, 0}},
            Field{.values = values,
                  .size = {4, 3},
                  .map = Colormap::plasma,
                  .interpolate = false,
                  .origin = {1, 1, 0}},
            Field{.colors = shared<std::uint32_t>(app, {0xFF0000FF, 0xFF00FF00, 0xFFFF0000, 0x80FFFFFF}),
                  .size = {2, 2},
                  .interpolate = false,
                  .origin = {-3, -4.5, 0},
                  .x_step = {2.5, 0.5, 0},
                  .y_step = {0, 1.8, 0}}};
  });
}

TEST_F(ReferencePictures, VolumeModes) {
  for (const auto& [name, mode] :
       {std::pair{"volume-blend", VolumeMode::blend}, std::pair{"volume-maximum", VolumeMode::maximum},
        std::pair{"volume-surface", VolumeMode::surface}}) {
    const Volume view{.mode = mode, .range = ValueRange{20, 200}, .density = 80, .level = 70};
    expect_scene(name, [&](App& app) -> Views {
      Volume filled = view;
      filled.data = blob_grid(app);
      return {filled};
    });
  }
}

TEST_F(ReferencePictures, Slices) {
  camera.distance = 17.0f;
  expect_scene("slices", [](App& app) -> Views {
    const Grid grid = blob_grid(app);
    return {Slice{.data = grid, .position = 0.45f},
            Slice{.data = grid, .normal = {0, 1, 0}, .position = 0.3f, .map = Colormap::plasma}};
  });
}

TEST_F(ReferencePictures, AVolumeAmongAMeshAndLines) {
  expect_scene("volume-mixed", [](App& app) -> Views {
    return {Volume{.data = blob_grid(app), .range = ValueRange{20, 200}, .density = 50},
            Mesh{.positions = shared(app, rectangle({-4, -3}, {-1, 3}, 0.5f)), .color = cyan},
            Lines{.positions = shared(app, helix(24, 3.0f, {0, -2, 0}, 3.0f)),
                  .strip_length = 24,
                  .width = 3.0f,
                  .color = green}};
  });
}

TEST_F(ReferencePictures, AVolumeFileOfManyBricks) {
  camera = {.fill = 1.25f};
  const std::filesystem::path file =
      scratch.write("blobs_140x100x80_uint8.raw", packed<std::uint8_t>(blob_voxels({140, 100, 80})));
  expect_scene("volume-file", [&](App&) -> Views {
    const Scan scan{VolumeFile(file)};
    return {Volume{.data = scan, .range = ValueRange{20, 200}, .density = 80},
            Slice{.data = scan, .position = 0.3f, .map = Colormap::gray, .range = ValueRange{0, 150}}};
  });
}

TEST_F(ReferencePictures, APointCloud) {
  camera = {.up = UpAxis::z, .pitch = 40.0f};
  std::vector<LasPoint> ground;
  for (int y = -400; y < 400; y += 5) {
    for (int x = -600; x < 600; x += 5) {
      ground.push_back(
          {{x, y, static_cast<int>(120 * std::sin(x / 150.0) * std::cos(y / 200.0))},
           {static_cast<std::uint16_t>(50 * (x + 600)), static_cast<std::uint16_t>(80 * (y + 400)), 30000}});
    }
  }
  const std::filesystem::path file = scratch.write("ground.las", las_file(ground));
  expect_scene("cloud", [&](App&) -> Views { return {Cloud{.points = PointCloud(open_points(file))}}; });
}

TEST_F(ReferencePictures, AProgramsOwnShaderAndGlCalls) {
  const std::filesystem::path file = scratch.write("own.glsl", R"(
    #include <tandem/view.glsl>
    #ifdef VERTEX_STAGE
    layout(location = 0) in vec3 position;
    out vec2 place;
    void main() { place = position.xy; gl_Position = view.world_to_clip * vec4(position, 1); }
    #else
    uniform float blue;
    in vec2 place;
    out vec4 color;
    void main() { color = vec4(place / 6 + 0.5, blue, 1); }
    #endif)");
  expect_scene("own-gl", [&](App& app) -> Views {
    return {GlCalls{.draw =
                        [](GlScope&, const Projection&) {
                          glScissor(10, 10, 30, 60);
                          glClearColor(0.0f, 0.5f, 0.1f, 1.0f);
                          glClear(GL_COLOR_BUFFER_BIT);
                        }},
            Shaded{.shader = app.shader(file),
                   .attributes = {shared(app, rectangle({-3, -3}, {3, 3}))},
                   .uniforms = {{"blue", 0.25f}}},
            Points{.positions = shared<glm::vec3>(app, {{2, 2, 0}}), .radius = 1.5f, .color = red}};
  });
}

TEST_F(ReferencePictures, AxesALabelAndAColourBar) {
  options.size = {440, 240};
  camera.distance = 24.0f;
  expect_scene("annotations", [](App& app) -> Views {
    const auto points = shared(app, helix(12, 3.0f, {0, -3, 0}, 6.0f));
    return {Points{.positions = points,
                   .radius = 0.4f,
                   .color = ColorBy{component(points, 1), Colormap::viridis, ValueRange{-3, 3}, "height"}},
            Axes{.bounds = Bounds{glm::vec3(-4), glm::vec3(4)}},
            Label{.text = "Top", .position = {0, 4.5, 0}, .color = orange}};
  });
}

TEST_F(ReferencePictures, APlotAndALegend) {
  options.size = {320, 240};
  options.frames = 12;
  expect_picture("plot", shoot_frames([](App&, Frame& frame) {
                   frame.text("Text");
                   frame.legend({{"Hot", orange}, {"Cold", cyan}});
                   frame.plot("wave", std::sin(0.6 * static_cast<double>(frame.index())));
                 }));
}

TEST_F(ReferencePictures, TwoViewports) {
  expect_picture("viewports", shoot([&](App& app) {
                   app.camera() = camera;
                   app.camera("inset") = head_on(CameraMode::flat);
                   const Grid grid = blob_grid(app);
                   for (Frame& frame : app.frames()) {
                     frame.draw(Volume{.data = grid, .range = ValueRange{20, 200}, .density = 80});
                     Viewport inset = frame.viewport({.name = "inset", .area = {0.55f, 0.5f, 0.45f, 0.5f}});
                     inset.draw(Slice{.data = grid});
                     inset.draw(Mesh{.positions = shared(app, rectangle({1, -3}, {5, -1}, 1)), .color = red});
                   }
                 }));
}

TEST_F(ReferencePictures, AViewThatIsMissingMovedRecolouredOrHiddenFailsTheComparison) {
  const Picture right = shoot_scene([](App& app) { return wall_scene(app); });
  const auto passes = [&](const Scene& scene) { return looks_like(shoot_scene(scene), right); };
  EXPECT_TRUE(passes([](App& app) { return wall_scene(app, 1.5f, Color::hex(0x22CEE2), -3.05f); }));
  EXPECT_FALSE(passes([](App& app) {
    Views views = wall_scene(app);
    views.pop_back();
    return views;
  }));
  EXPECT_FALSE(passes([](App& app) { return wall_scene(app, 1.5f, cyan, -2.6f); }));
  EXPECT_FALSE(passes([](App& app) { return wall_scene(app, 1.5f, Color::hex(0x20D0C8)); }));

  // A flat camera shows the line at the same place whether it lies in front of the wall or behind it.
  camera = head_on(CameraMode::flat);
  EXPECT_FALSE(looks_like(shoot_scene([](App& app) { return wall_scene(app, -1.5f); }),
                          shoot_scene([](App& app) { return wall_scene(app, 1.5f); })));
}

}  // namespace tandem::test
