// The overlay as a user works it, with real input, in windows of several sizes and scales.

#include <algorithm>
#include <random>

#include <tandem/compute/detail/device_calls.hpp>

#include "app/command_line.hpp"
#include "app/session.hpp"
#include "overlay_map.hpp"
#include "util/internals.hpp"
#include "windows.hpp"

namespace tandem::test {

namespace at = overlay_map;

/// A program with one slider, and a loop over 8 MiB of tiles.
class TunedWindows : public Windows {
 protected:
  struct Loop {
    Parameter<float> drag;
    ChunkedBuffer<float> tiles;
    Program program;
  };

  TunedWindows() { std::filesystem::current_path(scratch.path()); }
  ~TunedWindows() override { std::filesystem::current_path(earlier_directory_); }

  /// The rows of the panel's scrolling part.
  static constexpr int drag_row = 1;
  static constexpr int budget_row = 3;

  Loop set_up(App& app) {
    Loop loop{app.slider("drag", 0.25f, 0.0f, 1.0f, {.help = "Slows things down."}),
              app.chunked_buffer<float>("tile", 2 * mib, mib / 4),
              app.device().program_from_text(
                  {"loop.cl",
                   "kernel void touch(global float* t) { *t += 1; }\n"
                   "kernel void slow(global float* t, uint n) { while (n--) t[1] = t[1] * 0.5f + 1; }"})};
    each_frame = [this, loop](Frame&) {
      for (const Buffer<float>& tile : loop.tiles) loop.program["touch"].run(1, tile);
      if (slow_steps != 0) loop.program["slow"].run(1, loop.tiles.chunk(0), slow_steps);
    };
    return loop;
  }

  /// The options that `tandem::run` would make of these flags and the saved settings.
  AppOptions parse(const std::vector<std::string>& flags) const {
    std::vector<const char*> words{"tested", "--vsync=off", "--scale=1", "--background=#000000"};
    for (const std::string& flag : flags) words.push_back(flag.c_str());
    return engine::parse_command_line({.name = "tested"}, static_cast<int>(words.size()), words.data(),
                                      options.bridge.device.log)
        .options;
  }

  static engine::Overlay& overlay(App& app) { return engine::Internals::session(app).controls().overlay; }
  static float resolution(App& app) {
    return engine::Internals::session(app).graphics().get().renderer.resolution();
  }
  static std::size_t count_pinned(App& app) {
    return std::ranges::count(app.device().buffers(), true, &BufferInfo::pinned);
  }
  static glm::vec2 buffer_cell(int row, engine::BufferColumn column) {
    return at::cell("###buffers", "buffers", row, static_cast<int>(column));
  }
  std::string saved() const { return read_file(scratch / "tandem/tested.toml"); }

  /// Each key goes down and comes up between two frames.
  void type_over(App& app, glm::vec2 slider, const std::string& text) {
    act(app, {at::move_to(slider) + " keydown ctrl click 1 keyup ctrl"});
    ASSERT_TRUE(turn_until(app, [] { return ImGui::GetIO().WantTextInput; }));
    desktop->xdotool("type " + text);
    desktop->xdotool("key Return");
    ASSERT_TRUE(turn_until(app, [] { return !ImGui::GetIO().WantTextInput; }));
  }

  void choose(App& app, glm::vec2 list, int index) {
    act(app, {at::click(list)});
    turn(app, 2);  // A list finds its size and place in its first frames.
    act(app, {at::click(at::list_item(index))});
  }

  /// Opens the buffer table, with the tiles in its first row.
  void list_tiles(App& app) {
    act(app, {at::click(at::head(at::Head::buffers))});
    act(app, {at::click(at::buffer_filter()), "type tile"});
    act(app, {"key Return"});
    ASSERT_TRUE(turn_until(app, [&] {
      return overlay(app).buffer_table().rows().lines().size() == 1 && !ImGui::GetIO().WantTextInput;
    }));
  }

  std::uint32_t slow_steps = 0;

 private:
  std::filesystem::path earlier_directory_ = std::filesystem::current_path();
};

struct WindowShape {
  glm::ivec2 size;
  float scale;
};

class OverlayAt : public TunedWindows, public testing::WithParamInterface<WindowShape> {
 protected:
  static void expect_in_sight(const ImGuiWindow& window) {
    EXPECT_TRUE(ImRect({0, 0}, ImGui::GetIO().DisplaySize).Contains(window.Rect())) << window.Name;
    const ImVec2 middle(ImGui::GetIO().DisplaySize.x / 2, ImGui::GetIO().DisplaySize.y / 2);
    EXPECT_FALSE(window.Rect().Contains(middle)) << window.Name;
  }

  void check_tooltips(App& app) {
    std::vector<glm::vec2> places{at::summary(0),
                                  at::summary(1),
                                  at::foot(at::Foot::screenshot),
                                  at::foot(at::Foot::reset),
                                  at::head(at::Head::pause),
                                  at::head(at::Head::save)};
    for (int row = 0; row < 8; ++row) places.push_back(at::row(row));
    for (const glm::vec2 place : places) {
      desktop->xdotool(at::move_to(place));
      turn(app, 2);
      ImGui::GetCurrentContext()->Time += 1.0;
      turn(app, 1);
      EXPECT_TRUE(at::window("##Tooltip").WasActive) << at::move_to(place);
    }
  }

  void check_budgets(App& app) {
    Device& device = app.device();
    type_over(app, at::row(budget_row), "1.5G");
    EXPECT_EQ(device.memory_options().budget, Budget(3 * gib / 2));
    type_over(app, at::row(budget_row), "200");
    EXPECT_EQ(device.memory_options().budget, Budget(3 * gib / 2));
    EXPECT_THAT(warnings, testing::Contains(testing::HasSubstr("'200' has no unit")));

    const glm::vec2 slider = at::row(budget_row);
    act(app, {at::move_to(slider), "mousedown 1", at::move_to({0, slider.y}), "mouseup 1"});
    const Bytes shown = device.stats().budget;
    EXPECT_EQ(shown, device.stats().floor);
    act(app, {at::click(at::head(at::Head::save))});
    EXPECT_THAT(saved(), testing::HasSubstr(fmt::format("\nbudget = \"{}M\"", (shown + mib - 1) / mib)));
    EXPECT_EQ(at::row(budget_row), slider) << "no notice moves a control";

    ASSERT_TRUE(turn_until(
        app, [&] { return overlay(app).memory_panel().chart().knee(device) >= device.stats().needed; }));
    // The notice of the save names a path, and where that is long, it covers the button for a while.
    const glm::vec2 knee =
        at::row(budget_row + 3) + glm::vec2(0, 4.4f * ImGui::GetFontSize() + ImGui::GetStyle().ItemSpacing.y);
    ASSERT_TRUE(
        turn_until(app, [&] { return at::window("sections").InnerRect.Contains(ImVec2(knee.x, knee.y)); }));
    act(app, {at::click(knee)});
    turn(app, 1);
    const MemoryStats before = device.stats();
    EXPECT_GE(before.budget, before.needed);
    EXPECT_LT(before.budget, before.needed + 2 * mib);
    turn(app, 2);
    EXPECT_EQ(device.stats().restores, before.restores) << "at the knee, the loop fits";
  }

  void check_costs(App& app) {
    // The kernel is made slower until it outweighs the rest, however slow the machine. The meter's period in
    // which it begins has frames without it, so a later one may be needed.
    slow_steps = 1 << 20;
    EXPECT_TRUE(turn_until(app, [&] {
      app.device().finish();
      const engine::Cost& dearest = overlay(app).meter().costs().front();
      if (dearest.name != "slow") slow_steps = std::min(slow_steps + slow_steps / 2, 1U << 27);
      return dearest.name == "slow" && dearest.calls == 1.0;
    }));
    slow_steps = 0;

    act(app, {at::click(at::summary(0))});
    const glm::vec2 heading = at::cell("sections", "costs", 0, 0);
    ASSERT_TRUE(at::window("sections").Rect().Contains(ImVec2(heading.x, heading.y)))
        << "the click scrolls there";
    EXPECT_EQ(overlay(app).cost_table().first_name(), overlay(app).meter().costs().front().name);
    act(app, {at::move_to(heading), "click 1"});
    EXPECT_EQ(overlay(app).cost_table().first_name(),
              std::ranges::min(overlay(app).meter().costs(), {}, &engine::Cost::name).name);
  }

  void check_buffers(App& app) {
    using engine::BufferColumn;
    list_tiles(app);
    expect_in_sight(at::window("###buffers"));
    choose(app, buffer_cell(1, BufferColumn::priority), 0);
    act(app, {at::click(buffer_cell(1, BufferColumn::name))});
    EXPECT_EQ(overlay(app).buffer_table().rows().lines().size(), 9U);
    turn(app, 2);  // The table gains a scroll bar, which moves its columns.
    act(app, {at::click(buffer_cell(3, BufferColumn::pin)), "key ctrl+s"});
    EXPECT_EQ(std::ranges::count(app.device().buffers(), Priority::high, &BufferInfo::priority), 8);
    EXPECT_EQ(count_pinned(app), 1U);
    EXPECT_THAT(saved(), testing::HasSubstr("[buffers.\"tile[*]\"]\npriority = \"high\""));
    EXPECT_THAT(saved(), testing::HasSubstr("[buffers.\"tile[1]\"]\npinned = true"));
  }
};

TEST_P(OverlayAt, EveryControlDoesWhatItSays) {
  const auto [size, scale] = GetParam();
  desktop.reset();
  desktop.emplace(size + 100);
  options.size = size;
  options.scale = scale;
  options.screenshot.clear();
  options.bridge.device.memory.host_budget = 64 * mib;
  App app(options);
  const Loop loop = set_up(app);
  start(app);
  ASSERT_EQ(ImGui::GetFontSize(), 15 * scale);
  expect_in_sight(at::window("tandem overlay"));
  if (size.x == 800) check_tooltips(app);
  type_over(app, at::row(drag_row), "0.75");
  EXPECT_EQ(loop.drag.value(), 0.75f);
  check_budgets(app);
  check_costs(app);
  check_buffers(app);

  act(app, {at::click(at::foot(at::Foot::reset))});
  EXPECT_EQ(loop.drag.value(), 0.25f);
  EXPECT_TRUE(app.device().memory_options().budget.is_automatic());
  EXPECT_EQ(count_pinned(app), 0U);
  EXPECT_EQ(std::ranges::count(app.device().buffers(), Priority::high, &BufferInfo::priority), 0);

  scratch.write("tested-001.png", "taken");
  act(app, {size.x == 800 ? "key ctrl+p" : at::click(at::foot(at::Foot::screenshot))});
  turn(app, 1);
  EXPECT_EQ(read_file(scratch / "tested-001.png"), "taken");
  const Picture picture = read_png(scratch / "tested-002.png");
  EXPECT_EQ(glm::ivec2(picture.width, picture.height), size - glm::ivec2(330 * scale, 0));
  EXPECT_EQ(count_lit(picture, {0, 0}, {picture.width, picture.height}), 0) << "it has none of the overlay";
}

INSTANTIATE_TEST_SUITE_P(Windows, OverlayAt,
                         testing::Values(WindowShape{{800, 600}, 1}, WindowShape{{1280, 720}, 1},
                                         WindowShape{{1360, 960}, 2}),
                         [](const auto& shape) {
                           return fmt::format("{}x{}", shape.param.size.x, shape.param.size.y);
                         });

TEST_F(TunedWindows, ALargeScaleInASmallWindowLeavesTheSceneItsHalf) {
  App app(parse({"--size=800x600", "--scale=2"}));
  each_frame = [](Frame& frame) {
    frame.draw(Label{.text = "measured at the picture's own scale"});
    EXPECT_EQ(frame.size(), glm::ivec2(470, 600));
  };
  turn(app, 2);
  EXPECT_LT(at::window("tandem overlay").Rect().Max.x, 400);
}

TEST_F(TunedWindows, ASavedBudgetRisesWithTheWindowAndSaysSo) {
  std::string said;
  options.bridge.device.log = Logger([&](LogLevel, std::string_view text) { said += text; });
  scratch.write("tandem/tested.toml", "[machine]\nbudget = \"8M\"");
  App app(parse({"--size=400x300"}));
  set_up(app);
  start(app);
  EXPECT_EQ(app.device().stats().budget, 8 * mib);
  desktop->resize_window("tested", {1000, 700});
  ASSERT_TRUE(turn_until(app, [&] { return app.device().stats().budget > Bytes{20} * 1000 * 700; }));
  EXPECT_THAT(said, testing::HasSubstr("raised the budget from 8 MiB to"));
  EXPECT_EQ(resolution(app), 1.0f);
}

TEST_F(TunedWindows, AWindowThatOutgrowsAHardLimitIsDrawnCoarserButNeverSavedSo) {
  App app(parse({"--size=400x300", "--budget=12M", "--screenshot=last.png"}));
  set_up(app);
  const auto cells = shared<std::uint32_t>(app, {red.packed(), green.packed()});
  const Grid grid{
      .values = managed<float>(app, std::vector(8, 1.0f)), .size = {2, 2, 2}, .origin = {100, 0, 0}};
  app.camera() = {.mode = CameraMode::flat, .target = {1, 0.5, 0}, .distance = 1, .field_of_view = 90};
  std::optional<Pick> pick;
  each_frame = [&, launch = each_frame](Frame& frame) {
    launch(frame);
    frame.draw(Field{.colors = cells, .size = {2, 1}});
    frame.draw(Slice{.data = grid});
    pick = frame.pick(glm::vec2(frame.size()) * glm::vec2(0.6f, 0.5f));
  };
  start(app);
  act(app, {"key h"});
  EXPECT_EQ(resolution(app), 1.0f);

  const auto enlarge = [&] {
    desktop->resize_window("tested", {960, 640});
    ASSERT_TRUE(turn_until(app, [&] { return resolution(app) < 1.0f; }));
  };
  enlarge();
  act(app, {"key ctrl+p", Desktop::park_pointer});
  EXPECT_GE(resolution(app), 0.33f);
  EXPECT_LE(app.device().stats().peak, 12 * mib);
  EXPECT_THAT(desktop->screen().at(240, 320), Shows(red));
  EXPECT_THAT(desktop->screen().at(720, 320), Shows(green));
  EXPECT_EQ(pick.value_or(Pick()).index, 1U);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("960x640 does not fit the budget of 12 MiB"),
                                             testing::HasSubstr("no screenshot is written")));
  EXPECT_FALSE(std::filesystem::exists(scratch / "tested-001.png"));

  desktop->resize_window("tested", {400, 300});
  EXPECT_TRUE(turn_until(app, [&] { return resolution(app) == 1.0f; }));
  enlarge();
  EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"12 MiB"}, [&] { app.close(); }));
  EXPECT_FALSE(std::filesystem::exists(scratch / "last.png"));
}

TEST_F(TunedWindows, WhateverTheControlsSaveStartsAgainAtAnySize) {
  std::mt19937 random(20);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  const auto check_start = [&](const std::vector<std::string>& flags) {
    SCOPED_TRACE(flags.front() + " " + flags.back() + "\n" + saved());
    App app(parse(flags));
    const Loop loop = set_up(app);
    turn(app, 3);
    EXPECT_EQ(loop.tiles.chunk(7).read().front(), 3.0f);
  };
  for (int round = 0; round < 4; ++round) {
    {
      App app(parse({"--size=700x500"}));
      set_up(app);
      start(app);
      // The drags favour the left ends, where the budgets are too small.
      for (const int row : {drag_row, budget_row, budget_row + 1}) {
        const glm::vec2 slider = at::row(row);
        act(app,
            {at::move_to(slider) + " mousedown 1", at::move_to({between(60, 190), slider.y}), "mouseup 1"});
      }
      if (between(0, 1) == 0) {
        choose(app, at::row(budget_row + 2), between(0, 1));
      }
      if (round % 2 == 1) {
        list_tiles(app);
        act(app, {at::click(buffer_cell(1, engine::BufferColumn::pin))});
        EXPECT_EQ(count_pinned(app), round == 1 ? 8U : 0U) << "the pins of one run come back in the next";
      }
      act(app, {"key ctrl+s"});
    }
    const auto size = [&](int most) {
      return fmt::format("--size={}x{}", between(1, most), between(1, most));
    };
    check_start({size(1600)});
    check_start({size(round == 0 ? 4 : 1200), "--budget=8M"});
  }
}

TEST_F(TunedWindows, AHundredThousandBuffersAreOneGroupThatCanBeOpenedAndSet) {
  constexpr std::size_t count = 100'000;
  options.size = {700, 400};
  App app(options);
  const auto tiles = app.chunked_buffer<int>("tile", count, 1);
  start(app);
  list_tiles(app);
  const engine::BufferRows& rows = overlay(app).buffer_table().rows();
  EXPECT_EQ(rows.passed(), count);
  act(app, {at::click(buffer_cell(1, engine::BufferColumn::name))});
  EXPECT_EQ(rows.lines().size(), count + 1);
  EXPECT_LT(ImGui::GetIO().MetricsRenderVertices, 20'000) << "only the lines in sight are drawn";
  choose(app, buffer_cell(1, engine::BufferColumn::priority), 2);
  act(app, {"key ctrl+s"});
  const BufferId before_last = tiles.chunk(count - 2).id();
  EXPECT_TRUE(turn_until(
      app, [&] { return app.device().buffers(before_last, 1).front().priority == Priority::low; }));
  EXPECT_LT(saved().size(), 1000U);
}

TEST_F(TunedWindows, KernelsAreTimedOnlyWhileTheOverlayIsShown) {
  App app(parse({"--size=200x100"}));
  set_up(app);
  start(app);
  const auto timed_in_two_frames = [&] {
    const Total& total = detail::journal_of(app.device()).kernel_totals().at("touch");
    const std::uint64_t before = total.count;
    turn(app, 2);
    return total.count - before;
  };
  EXPECT_EQ(timed_in_two_frames(), 16U);
  act(app, {"key h"});
  EXPECT_EQ(timed_in_two_frames(), 0U);
}

}  // namespace tandem::test
