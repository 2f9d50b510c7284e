// The jobs that the viewer does with a file of any kind.

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include <glm/geometric.hpp>

#include "app/settings.hpp"
#include "drag_source.hpp"
#include "overlay_map.hpp"
#include "small_files.hpp"
#include "viewer_window.hpp"

namespace tandem::test {

class AnyFile : public ViewerWindow {
 protected:
  void SetUp() override {
    ViewerWindow::SetUp();
    options.size = {670, 340};
  }

  /// Presses a button that opens a dialog, and waits for what follows.
  void save_as(const std::string& button, const std::filesystem::path& path) {
    answer_dialog({path});
    press(button);
    settle();
  }

  /// The middle of the pixels that satisfy `is_wanted`, from `left` on.
  template <class Predicate>
  static glm::vec2 middle_of(const Picture& picture, Predicate is_wanted, int left = 0) {
    glm::vec3 sum(0.0f);
    for (int y = 0; y < picture.height; ++y) {
      for (int x = left; x < picture.width; ++x) {
        if (is_wanted(picture.at(x, y))) sum += glm::vec3(glm::vec2(x, y) + 0.5f, 1.0f);
      }
    }
    return glm::vec2(sum) / sum.z;
  }
};

TEST_F(AnyFile, FilesOpenInTheirPlacesByKeyButtonAndDrop) {
  launch({});
  const std::filesystem::path odd = scratch / "--a | $(b) %s ##c\n'";
  std::filesystem::create_directory(odd);
  const std::filesystem::path lawn = odd / "lawn %n ##1.xyz";
  write_file(lawn, lawn_xyz());
  answer_dialog({scratch.write("noise.bin", "\x01\x02"), lawn});
  input({"key ctrl+o"});
  settle();
  ASSERT_EQ(viewer->scene().entries().size(), 1U);
  EXPECT_EQ(file().name(), "lawn %n ##1.xyz");
  EXPECT_EQ(file().facts().size, "121 points");
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("noise.bin")));

  answer_dialog({});
  press("Open");
  settle();
  EXPECT_THAT(read_file(scratch / "dialog.arguments"),
              testing::HasSubstr(fmt::format("\n--filename={}/\n", odd.string())));

  const std::filesystem::path roof = scratch.write("a roof.ply", roof_ply());
  if (desktop->is_wayland()) {
    viewer->open(roof);
  } else {
    ASSERT_TRUE(drop_on_window(fmt::format("file://{}/a%20roof.ply\r\n", scratch.path().string()),
                               [&] { turn(*app, 1); }));
  }
  turn(*app, 1);
  settle();
  ASSERT_EQ(viewer->scene().entries().size(), 2U);
  EXPECT_EQ(file(1).facts().size, "2 triangles");

  press("Top");
  press("parallel");
  press("Fit");
  const auto shown_at = [&](double x) {
    settle();
    return color_at(pixel_of({x, 5, 0}));
  };
  EXPECT_THAT(shown_at(22), ShowsLit(green));
  EXPECT_THAT(shown_at(28), ShowsLit(red));
  EXPECT_THAT(shown_at(34), ShowsLit(red));
  EXPECT_EQ(pixel_of({28, 5, 0}), pixel_of({28, 5, 2}));
  type_into("opacity", "0.5");
  // A window takes some frames to notice that an array of colours has become translucent.
  EXPECT_TRUE(turn_until(*app, [&] { return color_at(pixel_of({28, 5, 0})).g > 80; }));
  EXPECT_GT(std::min(shown_at(28).r, shown_at(28).g), 80);
  press("file 1/##visible");
  EXPECT_THAT(shown_at(28), ShowsLit(green));
  EXPECT_THAT(shown_at(34), Shows(black));
  press("file 0/remove");
  ASSERT_EQ(viewer->scene().entries().size(), 1U);
  EXPECT_EQ(file().name(), "a roof.ply");
}

TEST_F(AnyFile, AClickPicksAndADoubleClickChoosesThePointToOrbit) {
  options.parameters = {{"point_size", "0.3"}, {"scale_bar", "off"}, {"triad", "off"}};
  launch({scratch.write("lawn.xyz", lawn_xyz())});
  input({"key 7"});
  press("Fit");
  const glm::dvec3 point(23, 4, 0);
  const glm::vec2 pixel = pixel_of(point);
  const glm::vec2 other = pixel_of({29, 9, 0});

  // Standard output is a file here, which the C library would fill before it wrote any of it.
  const std::filesystem::path printed = scratch.write("printed", "");
  std::fflush(stdout);
  const int terminal = dup(STDOUT_FILENO);
  const int redirected = open(printed.string().c_str(), O_WRONLY);
  dup2(redirected, STDOUT_FILENO);
  click(pixel + 1.0f);
  dup2(terminal, STDOUT_FILENO);
  close(redirected);
  close(terminal);
  EXPECT_EQ(read_file(printed), "x 23   y 4   z 0\n");

  // The cross is all that is white below the corner's text.
  Picture screen = desktop->screen();
  std::fill_n(screen.pixels.begin(), 50 * screen.width, Pixel{});
  EXPECT_LT(
      glm::distance(middle_of(screen, [](Pixel at) { return at.r > 200 && at.b > 200; }, 335), pixel), 1.0f);

  input({overlay_map::move_to(other) + " click --repeat 2 --delay 10 1"});
  EXPECT_LT(glm::distance(pixel_of(point), pixel), 0.1f) << "the picture has jumped";
  drag({400, 300}, {480, 290});
  EXPECT_LT(glm::distance(pixel_of({29, 9, 0}), other), 0.1f);
  EXPECT_GT(glm::distance(pixel_of(point), pixel), 20.0f);
  EXPECT_EQ(viewer->tools().picked.value().position, glm::dvec3(29, 9, 0)) << "a drag is no click";
}

TEST_F(AnyFile, AMeasuredSceneIsSavedAsAFigureATurntableAndASession) {
  options.parameters = {{"mode", "none"}, {"slices", "z"}};
  std::filesystem::create_directory(scratch / "study");
  launch({scratch.write("study/block.nrrd", block_nrrd())}, FileKind::volume);
  options.parameters.clear();
  EXPECT_EQ(file().facts().size, "8 × 8 × 8 uint8");
  EXPECT_EQ(file().facts().unit, "mm");
  input({"key 5", "key p"});
  press("scale bar");
  press("Fit");
  press("Measure");
  settle();
  // These voxels are 4 apart along x and 5 along y, so 8 by 15 mm.
  click(pixel_of({2, 3, 14}));
  click(pixel_of({10, 18, 14}));
  input({"key Escape"});
  ASSERT_EQ(viewer->tools().measurements.size(), 1U);
  const viewer::Measurement measured = viewer->tools().measurements.front();
  EXPECT_NEAR(measured.length(viewer->scene().unit()), 17.0, 0.15);
  EXPECT_THAT(measured.text(viewer->scene().unit()), testing::EndsWith(" mm"));

  press("Figure and session");
  type_into("width", "170");
  type_into("height", "170");
  type_into("frames", "2");
  save_as("Save figure", scratch / "figure");
  const Picture figure = read_png(scratch / "figure.png");
  ASSERT_EQ(glm::ivec2(figure.width, figure.height), glm::ivec2(170, 170));
  // The figure is the scene beside the overlay, at half its size.
  for (const double x : {0.0, 6.0, 12.0}) {
    const glm::vec2 pixel = pixel_of({x, 21, 14});
    const glm::ivec2 halved = (glm::ivec2(pixel) - glm::ivec2(330, 0)) / 2;
    EXPECT_NEAR(figure.at(halved.x, halved.y).g, color_at(pixel).g, 8) << x;
  }
  EXPECT_GT(color_at(pixel_of({12, 21, 14})).g, color_at(pixel_of({0, 21, 14})).g + 100);
  EXPECT_TRUE(std::ranges::any_of(figure.pixels, [](Pixel at) { return at.r > at.b + 100; }))
      << "the measurement is yellow";

  const Camera before = app->camera();
  save_as("Save turntable", scratch / "turn.png");
  EXPECT_EQ(app->camera(), before);
  EXPECT_TRUE(same_pixels(read_png(scratch / "turn-00000.png"), figure));
  EXPECT_FALSE(same_pixels(read_png(scratch / "turn-00001.png"), figure));
  EXPECT_FALSE(std::filesystem::exists(scratch / "turn-00002.png"));

  type_into("frames", "9999");
  answer_dialog({scratch / "long.gif"});
  press("Save turntable");
  ASSERT_TRUE(turn_until(*app, [&] { return app->camera().yaw != before.yaw || !warnings.empty(); }));
  if (find_program("ffmpeg")) press("writing/Cancel");
  EXPECT_FALSE(viewer->is_busy());
  EXPECT_EQ(app->camera(), before);
  EXPECT_FALSE(std::filesystem::exists(scratch / "long.gif"));

  warnings.clear();
  save_as("Save session", scratch / "study/block.nrrd");
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("no session")));
  EXPECT_EQ(read_file(scratch / "study/block.nrrd"), block_nrrd());
  save_as("Save session", scratch / "study/a.tandem");
  const TextValues state = file().state();

  std::filesystem::rename(scratch / "study", scratch / "moved");
  launch({scratch / "moved/a.tandem"});
  EXPECT_EQ(file().state(), state);
  EXPECT_EQ(app->camera(), before);
  ASSERT_EQ(viewer->tools().measurements.size(), 1U);
  EXPECT_EQ(viewer->tools().measurements.front().to, measured.to);
  const Outcome headless = run_to_end(
      {.program = sample_path("view"),
       .arguments = {(scratch / "moved/a.tandem").string(), "--headless", "--size", "170x170", "--scale",
                     "0.5", "--background", "#000000", "--screenshot", (scratch / "headless.png").string()}});
  ASSERT_EQ(headless.status, 0) << headless.errors;
  EXPECT_TRUE(same_pixels(read_png(scratch / "headless.png"), figure));
}

TEST_F(AnyFile, SavedSettingsStayWithTheirFile) {
  const std::filesystem::path first =
      scratch.write("first.of.many.dots.a.b.c.d.e.f.g.h.i.j.k.l.m.n.o \xE9.nrrd", block_nrrd());
  const std::filesystem::path second = scratch.write("second.nrrd", block_nrrd());
  // This is how 1.0 saved them.
  options.settings = scratch.write(
      "volume.toml",
      "[view]\nmode = 'orbit'\ntarget = [1, 2, 3]\ndistance = 40.0\nyaw = 10.0\npitch = 20.0\n"
      "field_of_view = 28.0\n\n[parameters]\nmode = 'maximum'\nshading = 0.5\nup = 'z'\nx_to = 0.75\n");
  const auto launch_with_settings = [&](const std::filesystem::path& path) {
    options.parameters.clear();
    options.cameras.clear();
    engine::read_settings(options.settings, false, options);
    launch({path}, FileKind::volume);
  };
  using testing::IsSupersetOf;
  using testing::Pair;
  launch_with_settings(first);
  EXPECT_THAT(file().state(), IsSupersetOf({Pair("mode", "maximum"), Pair("x_to", "0.75")}));
  EXPECT_EQ(app->camera().target, glm::dvec3(1, 2, 3));
  type_into("z_to", "0.25");
  input({"mousemove 500 200 click 4", "key ctrl+s"});
  const Camera zoomed = app->camera();
  EXPECT_LT(zoomed.distance, 40.0f);

  launch_with_settings(second);
  EXPECT_THAT(file().state(), IsSupersetOf({Pair("mode", "blend"), Pair("x_to", "1"), Pair("z_to", "1"),
                                            Pair("shading", "0.5")}));
  EXPECT_EQ(app->camera().target, glm::dvec3(7, 10.5, 14));
  input({"key ctrl+s"});

  launch_with_settings(first);
  EXPECT_THAT(file().state(),
              IsSupersetOf({Pair("mode", "maximum"), Pair("x_to", "0.75"), Pair("z_to", "0.25")}));
  EXPECT_EQ(app->camera(), zoomed);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(AnyFile, LoadingCanBeCancelledAndItsFailureClosesOnlyTheFile) {
  options.parameters = {{"count", "1e10"}};
  options.size = {400, 300};
  app.emplace(options);
  viewer.emplace(*app, FileKind::points);
  start(*app);
  EXPECT_LT(viewer->scene().entries().front().progress, 1.0f);
  press("file 0/Cancel");
  EXPECT_TRUE(viewer->scene().empty());
  EXPECT_FALSE(viewer->is_busy());

  // The survey reads only a sample, so this line is found while the points are drawn.
  std::string lines;
  for (int i = 0; i < 900'000; ++i)
    lines += i == 555'555 ? "1 2 oops oops\n" : fmt::format("{} {} 0\n", i % 1000, i / 1000);
  viewer->open(scratch.write("late.xyz", lines));
  ASSERT_TRUE(turn_until(*app, [&] { return !viewer->scene().empty() || !warnings.empty(); }));
  EXPECT_THAT(warnings, testing::IsEmpty());
  settle();
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("line 555556")));
  EXPECT_TRUE(viewer->scene().empty());
}

}  // namespace tandem::test
