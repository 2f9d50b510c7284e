#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include <support/test_driver.hpp>

#include <tandem/compute/detail/device_calls.hpp>

#include "overlay_map.hpp"
#include "windows.hpp"

namespace tandem::test {

namespace at = overlay_map;

TEST_F(Windows, DraggingTheBudgetSliderEvictsAndStopsAtTheFloor) {
  const auto run = [&](bool drags) {
    App app(options);
    const auto tiles = app.chunked_buffer<float>("tiles", 4 * mib, mib / 4);
    float turns = 0.0f;
    const Program program =
        app.program(scratch.write("k.cl", "kernel void k(global float* t) { t[get_global_id(0)] += 1; }"));
    each_frame = [&](Frame&) {
      for (const Buffer<float>& tile : tiles) program["k"].run(1024, tile);
      ++turns;
    };
    start(app);
    if (drags) act(app, {at::move_to(at::row(1, 0.7f)), "mousedown 1", "mousemove 0 300", "mouseup 1"});
    EXPECT_EQ(tiles.chunk(5).read().front(), turns);
    app.close();
    return report()["memory"];
  };
  // The drag comes first, because Weston may still show a closed window where `start` looks for the next.
  const nlohmann::json dragged = run(true);
  const nlohmann::json untouched = run(false);
  EXPECT_EQ(untouched["evictions"], 0);
  EXPECT_GT(dragged["evictions"], 16);
  EXPECT_LT(dragged["budget"], untouched["peak"]);
  EXPECT_EQ(dragged["budget_cause"], "floor");
}

TEST_F(Windows, TheFrameBeforeABreakIsSavedWithoutTheOverlay) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    if (frame.index() == 3) return app.quit();
    frame.draw(Mesh{.positions = shared(app, rectangle({1, -1}, {3, 1})), .color = red});
  });
  EXPECT_THAT(picture.at(400, 200), ShowsLit(red));
  EXPECT_EQ(count_lit(picture, {0, 0}, {300, 400}), 0);
}

TEST_F(Windows, TheMouseMovesTheCameraUnlessTheOverlayOrTheProgramHasIt) {
  App app(options);
  const auto points = shared<glm::vec3>(app, {{0, 0, 0}, {1, 1, 1}});
  bool claims = false;
  int frames_down = 0;
  each_frame = [&](Frame& frame) {
    frame.draw(Points{.positions = points, .style = PointStyle::glow});
    frames_down += frame.pointer().left.down ? 1 : 0;
    if (claims && frame.pointer().left.pressed) frame.claim_drag();
  };
  start(app);
  const Camera home = app.camera();

  act(app,
      {"mousemove 200 22", "mousedown 1", "mousemove 500 100", "mouseup 1", "mousemove 200 22", "click 4"});
  EXPECT_EQ(app.camera(), home);
  EXPECT_EQ(frames_down, 0);

  claims = true;
  act(app, {"mousemove 400 200", "mousedown 1", "mousemove 500 200", "mouseup 1"});
  EXPECT_EQ(app.camera(), home);
  EXPECT_EQ(frames_down, 6);

  claims = false;
  act(app, {"mousemove 400 200", "mousedown 1", "mousemove 300 200", "mouseup 1"});
  EXPECT_FLOAT_EQ(app.camera().yaw, home.yaw + 50.0f) << "a drag goes on over the overlay";
  act(app, {"mousemove 400 200", "click 4"});
  EXPECT_LT(app.camera().distance, home.distance);
  act(app, {"key f"});
  EXPECT_EQ(app.camera(), home);
}

TEST_F(Windows, PauseStopsTimeAndAStepTakesOneFrame) {
  App app(options);
  int advanced = 0;
  int presses = 0;
  double time = 0.0;
  each_frame = [&](Frame& frame) {
    advanced += frame.advancing() ? 1 : 0;
    presses += frame.key('G').pressed ? 1 : 0;
    time = frame.time();
  };
  start(app);
  act(app, {"key space"});
  const double paused_at = time;
  advanced = 0;
  act(app, {"key g", "key period", fmt::format("mousemove 120 {}", buttons_y), "click 1"});
  EXPECT_EQ(advanced, 2);
  EXPECT_EQ(presses, 1);
  EXPECT_NEAR(time - paused_at, 2.0 / 60.0, 1e-9);
}

TEST_F(Windows, ABrokenKernelKeepsTheLastGoodOneAndShowsItsLog) {
  options.overlay = true;
  scratch.write("value.h", "#define VALUE 1\n");
  const std::filesystem::path file =
      scratch.write("k.cl", "#include \"value.h\"\nkernel void k(global int* out) { *out = VALUE; }\n");
  std::vector<std::string> said;
  options.bridge.device.log = Logger([&](LogLevel, std::string_view text) { said.emplace_back(text); });
  // The log's window is the only thing with this much dark red.
  const auto shows_log = [&] { return read_png(options.screenshot).at(620, 12) == Pixel{0x3A, 0x14, 0x16}; };

  for (const bool mends : {false, true}) {
    scratch.write("value.h", "#define VALUE 1\n");
    App app(options);
    const Program program = app.program(file);
    const auto out = app.buffer<int>("out", 1);
    each_frame = [&](Frame&) { program["k"].run(1, out); };
    const auto edit = [&](const std::string& text, const std::string& answer) {
      said.clear();
      scratch.write("value.h", text);
      EXPECT_TRUE(eventually([&] {
        turn(app, 2);
        return std::ranges::any_of(
            said, [&](const std::string& line) { return line.find(answer) != std::string::npos; });
      }));
      return out.read().front();
    };
    turn(app, 1);
    EXPECT_EQ(edit("#define VALUE 2\nnonsense here;\n", "value.h:2"), 1);
    if (mends) EXPECT_EQ(edit("#define VALUE 3\n", "reloaded"), 3);
    turn(app, 2);  // The log's window fits itself to its text, so it is blank in its first frame.
    app.close();
    EXPECT_EQ(shows_log(), !mends);
  }
}

TEST_F(Windows, AnEditThatCannotLaunchKeepsTheLastGoodBuildAndIsNotCalledReloaded) {
  std::string said;
  options.bridge.device.log = Logger([&](LogLevel, std::string_view text) { said += text; });
  App app(options);
  const Program program = app.program(scratch.write("k.cl", "kernel void k(global int* out) { *out = 1; }"));
  const auto out = app.buffer<int>("out", 1);
  each_frame = [&](Frame&) { program["k"].run(1, out); };
  turn(app, 1);
  scratch.write(
      "k.cl", "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global int* out) { *out = 2; }");
  ASSERT_TRUE(turn_until(app, [] { return ImGui::FindWindowByName("build failures") != nullptr; }));
  EXPECT_EQ(out.read().front(), 1);
  EXPECT_THAT(said, testing::HasSubstr("cannot run over 1 in groups of 64"));
  EXPECT_THAT(said, testing::Not(testing::HasSubstr("reloaded")));
}

TEST_F(Windows, ALongBuildIsShownWhileItRuns) {
  App app(options);
  start(app);
  // The banner lies across the window's middle. The builds grow until one lasts long enough to need it.
  std::atomic<bool> was_shown = false;
  const std::jthread watcher([&](const std::stop_token& stop) {
    while (!was_shown && !stop.stop_requested()) {
      was_shown = desktop->screen().at(400, 180) == Pixel{0x25, 0x2C, 0x39};
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
    }
  });
  const auto out = app.buffer<float>("out", 1);
  // The first step keeps the driver from taking the build from its cache.
  std::string steps =
      fmt::format("x += {}.0f;", std::hash<std::string>()(scratch.path().string()) % 1'000'000);
  for (int i = 0; i < 100; ++i) steps += "x = sin(x) + 1;";
  for (int doublings = 0; doublings < 10 && !was_shown; ++doublings, steps += steps) {
    const std::string source = "kernel void k(global float* out) { float x = *out;" + steps + "*out = x; }";
    app.program(scratch.write("a long build.cl", source))["k"].run(1, out);
  }
  EXPECT_TRUE(was_shown);
  turn(app, 2);
  EXPECT_EQ(std::ranges::count(app.device().buffers(), "build notice font", &BufferInfo::name), 0);
}

TEST_F(Windows, ASavedShaderIsReloaded) {
  const auto write_shader = [&](const std::string& color) {
    return scratch.write("s.glsl", R"(
      #ifdef VERTEX_STAGE
      void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }
      #else
      out vec4 color;
      void main() { color = )" + color +
                                       "; }\n#endif\n");
  };
  bool reloaded = false;
  options.bridge.device.log =
      Logger([&](LogLevel, std::string_view text) { reloaded = reloaded || text.starts_with("reloaded"); });
  App app(options);
  const Shader shader = app.shader(write_shader("vec4(1, 0, 0, 1)"));
  each_frame = [&](Frame& frame) { frame.draw(Shaded{.shader = shader, .count = 3}); };
  turn(app, 2);
  write_shader("vec4(0, 1.0, 0, 1)");
  ASSERT_TRUE(eventually([&] {
    turn(app, 1);
    return reloaded;
  }));
  app.close();
  EXPECT_THAT(read_png(options.screenshot).at(100, 100), Shows(green)) << "and the overlay is left out";
}

TEST_F(Windows, AnEditedTransferFunctionIsShownAndSaved) {
  const std::string all_red = "0:#ff0000:1,1:#ff0000:1";
  options.transfer_functions = {{all_red, "0:#00ff00:1,1:#00ff00:1"}};
  options.size = {160, 100};
  App app(options);
  const Grid grid{.values = app.buffer<float>("voxels", 64), .size = {4, 4, 4}};
  each_frame = [&](Frame& frame) {
    frame.draw(Volume{.data = grid, .transfer = TransferFunction::parse(all_red), .shading = 0.0f});
  };
  start(app);
  act(app, {"key ctrl+s"});
  app.close();
  EXPECT_THAT(read_png(options.screenshot).at(80, 50), Shows(green));
  EXPECT_THAT(
      read_file(scratch / "tandem/tested.toml"),
      testing::HasSubstr("[view.transfer_functions]\n\"" + all_red + "\" = \"0:#00ff00:1,1:#00ff00:1\"\n"));
}

TEST_F(Windows, TheOverlayPinsABufferAndForcesHostCopy) {
  const TestDriver driver({.sharing = {.emulated = true}});
  options.size = {900, 600};
  options.bridge.probe.cache_directory = scratch.path();
  App app(options);
  const auto cell = shared<std::uint32_t>(app, {green.packed()});
  const auto wanted = app.buffer<float>("wanted", 4);
  each_frame = [&](Frame& frame) { frame.draw(Field{.colors = cell, .size = {1, 1}}); };
  start(app);
  ASSERT_EQ(app.bridge().status().active, TransportKind::gl_sharing);

  // These fold the two sections, and open the driver's details.
  for (const int row : {0, 1, 2}) act(app, {at::click(at::row(row))});
  act(app, {at::click(at::row(3) - glm::vec2(0, 6))});
  EXPECT_EQ(app.bridge().status().active, TransportKind::host_copy);

  act(app, {at::click(at::head(at::Head::buffers))});
  act(app, {at::click(at::buffer_filter()), "type WANT"});
  // Newer versions of Dear ImGui take one key's press or release a frame.
  turn(app, 20);
  act(app, {at::click(at::cell("###buffers", "buffers", 1, 6))});
  const std::vector<BufferInfo> rows = app.device().buffers();
  EXPECT_TRUE(std::ranges::find(rows, wanted.id(), &BufferInfo::id)->pinned);
  app.close();
  EXPECT_THAT(read_png(options.screenshot).at(450, 300), Shows(green));
}

TEST_F(Windows, AnotherOpensAfterOneThatSharedHasClosed) {
  const TestDriver driver({.sharing = {.emulated = true}});
  options.bridge.probe.cache_directory = scratch.path();
  for (const Color color : {green, red}) {
    App app(options);
    const auto cell = shared<std::uint32_t>(app, {color.packed()});
    app.next_frame()->draw(Field{.colors = cell, .size = {1, 1}});
    EXPECT_EQ(app.bridge().status().active, TransportKind::gl_sharing);
    app.close();
    EXPECT_THAT(read_png(options.screenshot).at(320, 200), Shows(color));
  }
}

TEST_F(Windows, AShortcutCountsThoughItsModifierComesUpInTheSameFrame) {
  App app(options);
  start(app);
  act(app, {"keydown ctrl", "key s keyup ctrl"});
  EXPECT_TRUE(std::filesystem::exists(scratch / "tandem/tested.toml"));
}

TEST_F(Windows, ClickingASpikeOpensThatFrame) {
  options.size = {900, 600};
  App app(options);
  each_frame = [&](Frame& frame) {
    if (frame.index() != 12) return;
    // Make this frame longer than all the others together, however slow the machine.
    std::this_thread::sleep_for(detail::journal_of(app.device()).now());
  };
  start(app);
  // Folding the memory section brings the chart up, below the table of costs. Its newest frames are at the
  // right.
  act(app, {at::click(at::row(0))});
  turn(app, 9);
  act(app, {at::click({at::row(0, 0.95f).x, at::cell("sections", "costs", 8, 0).y})});
  const ImGuiWindow* window = ImGui::FindWindowByName("###chosen frame");
  ASSERT_NE(window, nullptr);
  EXPECT_THAT(window->Name, testing::StartsWith("Frame 12:"));
}

TEST_F(Windows, TheOverlayTurnsTheCameraToAStandardViewAndFitsIt) {
  App app(options);
  app.camera().distance = 900.0f;
  const auto corners = shared<glm::vec3>(app, {{0, 0, 0}, {2, 2, 2}});
  each_frame = [&](Frame& frame) { frame.draw(Points{.positions = corners}); };
  start(app);
  // These fold the two open sections, and open the camera's.
  for (const int row : {0, 1, 2}) act(app, {at::click(at::row(row))});
  act(app, {at::click(at::row(4, 0.1f)), at::click(at::row(5, 0.1f)), at::click(at::row(4, 0.9f))});
  EXPECT_EQ(app.camera().pitch, 90.0f);
  EXPECT_TRUE(app.camera().parallel);
  EXPECT_LT(app.camera().distance, 10.0f);
}

TEST_F(Windows, AResizeStormIsOneNewSize) {
  App app(options);
  std::vector<int> widths;
  each_frame = [&](Frame& frame) { widths.push_back(frame.size().x); };
  start(app);
  for (int width = 650; width <= 900; width += 50) desktop->resize_window("tested", {width, 500});
  turn(app, 3);
  app.close();
  widths.erase(std::unique(widths.begin(), widths.end()), widths.end());
  EXPECT_THAT(widths, testing::ElementsAre(640, 900));
  EXPECT_EQ(read_png(options.screenshot).width, 900);
  EXPECT_EQ(read_png(options.screenshot).height, 500);
}

TEST_F(Windows, SavedSettingsComeBackInTheNextRun) {
  struct Seen {
    float drag = 0.0f;
    Camera camera;
  };
  const auto run_with = [&](const std::function<void(App&)>& actions) {
    const std::array argv{"tested", "--size", "640x400", "--scale", "1", "--vsync", "off"};
    Seen seen;
    const int status = run("tested", static_cast<int>(argv.size()), argv.data(), [&](App& app) {
      const auto drag = app.slider("drag", 0.1f, 0.0f, 1.0f);
      const auto points = shared<glm::vec3>(app, {{0, 0, 0}, {1, 1, 1}});
      each_frame = [&](Frame& frame) { frame.draw(Lines{.positions = points}); };
      start(app);
      actions(app);
      seen = {drag, app.camera()};
    });
    EXPECT_EQ(status, 0);
    return seen;
  };
  const Seen saved = run_with([&](App& app) {
    act(app, {at::move_to(at::row(1, 0.92f)), "mousedown 1", "mouseup 1", "mousemove 400 200", "mousedown 1",
              "mousemove 450 220", "mouseup 1", fmt::format("mousemove 255 {}", buttons_y), "click 1"});
  });
  EXPECT_GT(saved.drag, 0.7f);
  EXPECT_NE(saved.camera.yaw, Camera().yaw);
  ASSERT_TRUE(std::filesystem::exists(scratch / "tandem/tested.toml"));
  const Seen restored = run_with([](App&) {});
  EXPECT_EQ(restored.drag, saved.drag);
  EXPECT_EQ(restored.camera, saved.camera);
}

TEST_F(Windows, PokingTheWavesRaisesTheWaterUnderThePointer) {
  if (!std::filesystem::exists(sample_path("waves"))) GTEST_SKIP() << "the samples are not built";
  ChildProcess waves({.program = sample_path("waves"),
                      .arguments = {"--size", "640x400", "--scale", "1", "--set", "emitters=0", "--set",
                                    "steps=1", "--record", "w.png", "--screenshot", "last.png"},
                      .directory = scratch.path()});
  int next = 0;
  const auto recorded = [&](int index) { return scratch / fmt::format("w-{:05}.png", index); };
  const auto await_frames = [&] {
    while (std::filesystem::exists(recorded(next))) ++next;
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(recorded(next + 2)); })) << waves.errors();
  };
  await_frames();
  desktop->place_window("waves");
  desktop->xdotool("mousemove 360 60");
  await_frames();
  desktop->xdotool("mousedown 1");
  await_frames();
  desktop->xdotool("key ctrl+q");
  ASSERT_TRUE(waves.wait_for(std::chrono::seconds(90)));
  EXPECT_EQ(finish(waves).status, 0);

  const Color calm = sample(Colormap::icefire, 0.5f);
  EXPECT_THAT(read_png(recorded(0)).at(360, 60), Shows(calm));
  const Picture last = read_png(scratch / "last.png");
  EXPECT_THAT(last.at(360, 60), Shows(sample(Colormap::icefire, 1.0f)));
  EXPECT_THAT(last.at(200, 160), Shows(calm));
}

}  // namespace tandem::test
