// What depends on the window system: sizes, scales, hidden windows, and what reaches the screen.

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

#include <array>

#include <support/test_driver.hpp>

#include "windows.hpp"

namespace tandem::test {
namespace {

/// How many pixels of `picture` the screen does not show in its top left corner.
int count_missing(const Picture& picture, const Picture& screen) {
  int count = 0;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) count += picture.at(x, y) != screen.at(x, y) ? 1 : 0;
  }
  return count;
}

glm::ivec2 png_size(const std::filesystem::path& path) {
  const Picture picture = read_png(path);
  return {picture.width, picture.height};
}

}  // namespace

TEST_F(Windows, TheScreenShowsAllOfAResizedWindow) {
  options.background = blue;
  App app(options);
  const auto cells =
      shared<std::uint32_t>(app, {red.packed(), green.packed(), blue.packed(), white.packed()});
  each_frame = [&](Frame& frame) { frame.draw(Field{.colors = cells, .size = {2, 2}}); };
  start(app);
  act(app, {"key h"});
  for (const glm::ivec2 size : {glm::ivec2(400, 300), glm::ivec2(900, 550)}) {
    desktop->resize_window("tested", size);
    turn(app, 4);
  }
  // This leaves the server the time to show the last of those frames.
  act(app, {Desktop::park_pointer});
  const Picture screen = desktop->screen();
  app.close();
  const Picture picture = read_png(options.screenshot);
  ASSERT_EQ(png_size(options.screenshot), glm::ivec2(900, 550));
  EXPECT_THAT(screen.at(899, 0), Shows(blue)) << "this lies outside the first size";
  EXPECT_EQ(count_missing(picture, screen), 0);
}

TEST_F(Windows, ARecordingKeepsItsSizeAndItsCornerInAWindowThatWasEnlarged) {
  options.size = {200, 100};
  options.background = green;
  options.record = scratch / "take.png";
  App app(options);
  start(app);
  act(app, {"key h", Desktop::park_pointer});
  glfwSetWindowSize(glfwGetCurrentContext(), 300, 200);
  EXPECT_TRUE(eventually([&] {
    turn(app, 1);
    const Picture screen = desktop->screen();
    return screen.at(0, 0) == Pixel{0, 255, 0} && screen.at(199, 99) == Pixel{0, 255, 0} &&
           screen.at(100, 150) == Pixel{} && glm::ivec2(app.next_frame()->size()) == options.size;
  }));
  app.close();
  EXPECT_EQ(png_size(options.screenshot), options.size);
}

TEST_F(Windows, ASizeIsInPixelsFromTheFirstFrameAndIsSavedSo) {
  for (const glm::ivec2 size : {glm::ivec2(320, 200), glm::ivec2(321, 203)}) {
    options.size = size;
    options.background = green;
    App app(options);
    each_frame = [&](Frame& frame) { EXPECT_EQ(frame.size(), size); };
    start(app);
    act(app, {"key h", "key ctrl+s", Desktop::park_pointer});
    // A compositor paints in its own time, and may still show the pointer in the window.
    const Picture all_green{size.x, size.y,
                            std::vector(size.x * size.y, std::bit_cast<Pixel>(green.packed()))};
    ASSERT_TRUE(turn_until(app, [&] { return count_missing(all_green, desktop->screen()) == 0; }));
    const Picture screen = desktop->screen();
    app.close();
    EXPECT_EQ(png_size(options.screenshot), size);
    EXPECT_EQ(count_missing(read_png(options.screenshot), screen), 0);
    EXPECT_THAT(screen.at(size.x, 10), testing::Not(Shows(green)));
    EXPECT_THAT(read_file(scratch / "tandem/tested.toml"),
                testing::HasSubstr(fmt::format("size = \"{}x{}\"", size.x, size.y)));
  }
}

TEST_F(Windows, TheDefaultSizeHasTheMonitorsScaleFromTheFirstFrame) {
  options.size.reset();
  options.frames = 1;
  shoot_frames([](App&, Frame&) {});
  EXPECT_EQ(png_size(options.screenshot), glm::ivec2(1280, 720) * desktop->scale());
}

TEST_F(Windows, TheEmbeddingSamplesSizeIsInPixels) {
  if (!std::filesystem::exists(sample_path("embed"))) GTEST_SKIP() << "the sample embed is not built";
  const Outcome outcome = run_to_end(
      {.program = sample_path("embed"),
       .arguments = {"--size", "161x120", "--frames", "4", "--screenshot", options.screenshot.string()},
       .environment = {{"SDL_VIDEODRIVER", desktop->is_wayland() ? "wayland" : sdl_video_driver}}});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(png_size(options.screenshot), glm::ivec2(161, 120));
}

TEST_F(Windows, AGlxProgramInAWaylandSessionKeepsItsSharing) {
  if (!desktop->is_wayland()) GTEST_SKIP() << "there is no Wayland session";
  if (!std::filesystem::exists(sample_path("embed"))) GTEST_SKIP() << "the sample embed is not built";
  const TestDriver driver({.sharing = {.emulated = true}});
  const Outcome outcome =
      run_to_end({.program = sample_path("embed"),
                  .arguments = {"--size", "160x120", "--frames", "1"},
                  .environment = {{"SDL_VIDEODRIVER", "x11"}, {"XDG_CACHE_HOME", scratch.path().string()}}});
  EXPECT_THAT(outcome.output + outcome.errors, testing::HasSubstr("transport gl-sharing"));
}

TEST_F(Windows, AMoveAndAClickInOneFrameLandTogether) {
  App app(options);
  start(app);
  act(app, {"mousemove 500 300", fmt::format("mousemove 255 {} click 1", buttons_y)});
  EXPECT_TRUE(std::filesystem::exists(scratch / "tandem/tested.toml")) << "the button there saves";
}

TEST_F(Windows, HiddenOnWaylandARunOfKnownLengthGoesOn) {
  if (!desktop->is_wayland()) GTEST_SKIP() << "only a compositor withholds frames";
  options.size = {160, 100};
  options.vsync = true;
  options.frames = 30;
  options.record = scratch / "take.png";
  App app(options);
  for (const Frame& frame : app.frames()) {
    if (frame.index() == 3) glfwIconifyWindow(glfwGetCurrentContext());
  }
  app.close();
  EXPECT_EQ(png_size(scratch / "take-00029.png"), options.size);
}

TEST_F(Windows, HiddenOnWaylandAWindowKeepsItsScale) {
  if (!desktop->is_wayland()) GTEST_SKIP() << "only a compositor takes a window off its monitor";
  options.size.reset();
  options.scale.reset();
  App app(options);
  turn(app, 1);
  glfwIconifyWindow(glfwGetCurrentContext());
  each_frame = [&](Frame& frame) {
    EXPECT_EQ(frame.size(), glm::ivec2(1280, 720) * desktop->scale());
    EXPECT_EQ(ImGui::GetFontSize(), 15 * desktop->scale());
  };
  turn(app, 4);
}

TEST_F(Windows, HiddenOnWaylandAnInteractiveRunRestsUntilItIsStopped) {
  if (!desktop->is_wayland()) GTEST_SKIP() << "only a compositor withholds frames";
  options.size = {160, 100};
  options.vsync = true;
  // A frame that is drawn asks a few times, and one that rests asks again and again.
  int questions = 0;
  bool stops = false;
  options.should_stop = [&] { return stops = stops || ++questions > 20; };
  App app(options);
  for (const Frame& frame : app.frames()) {
    questions = 0;
    if (frame.index() == 3) glfwIconifyWindow(glfwGetCurrentContext());
    if (frame.index() == 200) break;
  }
  app.close();
  EXPECT_TRUE(stops);
  EXPECT_GT(report()["frames"], 3);
  EXPECT_EQ(png_size(options.screenshot), options.size);
}

TEST_F(Windows, TheEndOfTheCompositorFinishesEveryOutput) {
  if (!desktop->is_wayland()) GTEST_SKIP() << "there is no compositor";
  const std::string screenshot = options.screenshot.string();
  const std::array argv{"tested",  "--size",       "160x100",         "--background",
                        "#00ff00", "--screenshot", screenshot.c_str()};
  const int status = run("tested", static_cast<int>(argv.size()), argv.data(), [&](App& app) {
    for (const Frame& frame : app.frames()) {
      if (frame.index() == 3) desktop->end_compositor();
    }
  });
  EXPECT_EQ(status, 128 + SIGHUP);
  EXPECT_THAT(read_png(screenshot).at(80, 50), Shows(green));
}

TEST_F(Windows, AWaylandSessionThatCannotBeReachedIsNotToldToRunOnADesktop) {
  const ScopedVariable no_xwayland("DISPLAY", std::nullopt);
  const ScopedVariable session("WAYLAND_DISPLAY", (scratch / "no compositor").string());
  const bool has_wayland = std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
  EXPECT_TRUE(fails_with(ErrorCode::graphics, {has_wayland ? "WAYLAND_DISPLAY" : "XWayland", "--headless"},
                         [&] { App(options).bridge(); }));
}

}  // namespace tandem::test
