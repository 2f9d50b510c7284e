// What tandem::run does around a program's body: its help, its last frame, its report and its own files.

#include <array>
#include <cstdlib>

#include <support/scoped_variable.hpp>

#include "runs.hpp"

#include "scene/plots.hpp"

namespace tandem::test {

TEST_F(Runs, HelpRunsOnlyAProgramWhoseSetupIsHarmless) {
  int calls = 0;
  const auto body = [&](App& app) {
    ++calls;
    app.checkbox("walls");
    for (Frame& frame : app.frames()) ADD_FAILURE() << "frame " << frame.index();
  };
  info.arguments.push_back({.name = "--describe"});
  const Outcome outcome = run_with({"--help", "--report=a.json", "--screenshot=a.png"}, body);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(calls, 0);
  for (const char* part : {"--budget", "--describe", "harmless_setup"})
    EXPECT_THAT(outcome.output, testing::HasSubstr(part));

  info.harmless_setup = true;
  EXPECT_THAT(run_with({"-h"}, body).output, testing::HasSubstr("walls"));
  EXPECT_EQ(calls, 1);
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST_F(Runs, LeavingTheLoopBeforeDrawingKeepsTheFrameBefore) {
  const Body by_break = [](App& app) {
    for (Frame& frame : app.frames()) {
      frame.text(" ");
      if (frame.index() == 2) break;
      paint(app, frame, frame.index() == 1 ? green : red);
    }
  };
  const Body by_quit = [](App& app) {
    while (Frame* frame = app.next_frame())
      frame->index() == 2 ? app.quit() : paint(app, *frame, frame->index() == 1 ? green : red);
  };
  for (const Body& body : {by_break, by_quit}) {
    ASSERT_EQ(run_with({"--frames=9", "--screenshot=a.png", "--report=a.json"}, body).status, 0);
    EXPECT_THAT(paint_in("a.png"), Shows(green));
    EXPECT_EQ(read_json("a.json")["frames"], 2);
    std::filesystem::remove("a.png");
    ASSERT_EQ(run_with({"--frames=9", "--record=r.png"}, body).status, 0);
    EXPECT_THAT(files(), testing::ElementsAre("a.json", "r-00000.png", "r-00001.png"));
  }
}

TEST_F(Runs, TheScreenshotIsTheLastFrameThatDrewAnything) {
  const auto every_third = [](App& app) {
    for (Frame& frame : app.frames()) {
      if (frame.index() % 3 == 0) paint(app, frame, frame.index() == 3 ? green : red);
    }
  };
  ASSERT_EQ(run_with({"--frames=6", "--screenshot=a.png"}, every_third).status, 0);
  EXPECT_THAT(paint_in("a.png"), Shows(green));
}

TEST_F(Runs, APictureOfNoFrameIsAFailure) {
  const Body no_loop = [](App&) {};
  const Body leaves_at_once = [](App& app) { app.next_frame(); };
  for (const Body& body : {no_loop, leaves_at_once}) {
    for (const std::string flag : {"--screenshot=a.png", "--record=a.png"}) {
      const Outcome outcome = run_with({flag, "--report=a.json"}, body);
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.errors, testing::HasSubstr("before it drew a frame"));
      EXPECT_TRUE(read_json("a.json").contains("error"));
    }
    EXPECT_EQ(run_with({}, body).status, 0);
  }
  EXPECT_THAT(files(), testing::ElementsAre("a.json"));
}

TEST_F(Runs, ARunThatNeverDrawsReplacesNoPicture) {
  ASSERT_EQ(run_with({"--screenshot=a.png"}, painting(green)).status, 0);
  const Body never_draws = [](App& app) {
    while (app.next_frame() != nullptr) continue;
  };
  for (const std::string flag : {"--screenshot=a.png", "--record=b.png"}) {
    const Outcome outcome = run_with({"--frames=2", flag}, never_draws);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::HasSubstr("no frame drew anything"));
  }
  EXPECT_THAT(paint_in("a.png"), Shows(green));
  EXPECT_FALSE(std::filesystem::exists("b-00000.png"));
  EXPECT_EQ(run_with({}, never_draws).status, 0);
  EXPECT_EQ(run_with({"--overlay", "--screenshot=a.png"}, never_draws).status, 0);
}

TEST(ExitDeathTest, FinishesTheOutputsAndItsStatusTellsWhetherTheRunFailed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // Each child runs this test again from its start, and must find the parent's folder.
  const Scratch scratch;
  const char* const inherited = std::getenv("TANDEM_TEST_FOLDER");
  const std::filesystem::path folder = inherited != nullptr ? inherited : scratch.path();
  const ScopedVariable variable("TANDEM_TEST_FOLDER", folder.string());
  const auto exit_in = [&](std::uint64_t last_frame, int status, Color color) {
    std::filesystem::remove(scratch.path());
    std::filesystem::current_path(folder);
    const std::array words{"tested",     "--headless",         "--size=32x32",
                           "--frames=9", "--screenshot=a.png", "--report=a.json"};
    run("tested", static_cast<int>(words.size()), words.data(), [&](App& app) {
      const auto cell = app.buffer<std::uint32_t>("cell", 1);
      cell.fill(color.packed());
      for (Frame& frame : app.frames()) {
        if (frame.index() == last_frame) std::exit(status);
        frame.draw(Field{.colors = cell, .size = {1, 1}});
      }
    });
  };
  EXPECT_EXIT(exit_in(2, 0, green), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(exit_in(0, 0, red), testing::ExitedWithCode(1), "before it drew a frame");
  EXPECT_EXIT(exit_in(2, 7, red), testing::ExitedWithCode(7), "");
  EXPECT_THAT(read_png(folder / "a.png").at(16, 6), Shows(green));
  EXPECT_EQ(read_json(folder / "a.json")["error"], "the program called exit(7).");
}

TEST_F(Runs, AReportHoldsNoContentsOfAFile) {
  const auto expect_private = [&](std::vector<std::string> flags, const std::string& place,
                                  const Body& body) {
    flags.emplace_back("--report=a.json");
    EXPECT_THAT(run_with(flags, body).errors, testing::HasSubstr("secret")) << place;
    EXPECT_THAT(read_json("a.json").value("error", ""),
                testing::AllOf(testing::HasSubstr(place), testing::Not(testing::HasSubstr("secret"))));
  };
  for (const char* line :
       {"secret = 1", "machine.budget = 'secret'", "view.yaw = 'secret'", "parameters.secret = 1",
        "parameters.walls = 'secret'", "secret = 1\nsecret = 2"}) {
    scratch.write("a.toml", line);
    expect_private({"--config=a.toml"}, "a.toml:", [](App& app) {
      app.checkbox("walls");
      app.next_frame();
    });
  }
  scratch.write("a.glsl", "void main() { secret; }");
  expect_private({}, "a.glsl", [](App& app) { app.shader("a.glsl"); });
  scratch.write("a.cl", "kernel void k() { secret; }");
  expect_private({}, "a.cl", [](App& app) { app.program("a.cl"); });
  expect_private({}, "row", [](App&) { throw std::runtime_error("bad row " + excerpt("secret")); });
  expect_private({}, "exception", [](App&) { std::ignore = nlohmann::json::parse("\"secret"); });

  App app({.report = "bare.json"});
  try {
    throw Error(ErrorCode::file_format, "a.csv", "bad row " + excerpt("secret"));
  } catch (const Error& error) {
    app.close(std::string("reading: ") + error.what());
  }
  EXPECT_EQ(read_json("bare.json")["error"], "reading: bad row [...]");
}

TEST_F(Runs, TheWorkingDirectoryReplacesNoShippedFile) {
  static constexpr std::array<EmbeddedFile, 5> shipped{
      {{"own.cl", "#include \"a.h\"\n#include \"b.h\"\nkernel void k(global int* v) { v[0] = A + B; }"},
       {"a.h", "#define A 40"},
       {"headers/b.h", "#define B 2"},
       {"own.glsl", "#include \"main.glsl\"\n"},
       {"main.glsl", "void main() {}"}}};
  for (const EmbeddedFile& file : shipped) scratch.write(file.name, "#error from the working directory\n");
  scratch.write("other.cl", "kernel void k(global int* v) { v[0] = 7; }");
  App app({.headless = true, .files = shipped});
  const auto result_of = [&](const Program& program) {
    const auto values = app.buffer<int>("values", 1);
    program["k"].run(1, values);
    return values.read().front();
  };
  const ProgramOptions options{.include_paths = {".", "headers"}, .embedded = shipped};
  EXPECT_EQ(result_of(app.program("own.cl", options)), 42);
  EXPECT_EQ(result_of(app.program("./own.cl", options)), 42);
  EXPECT_EQ(result_of(app.device().program("own.cl", options)), 42);
  EXPECT_EQ(result_of(app.program("other.cl")), 7);
  EXPECT_NO_THROW(app.shader("own.glsl"));
  EXPECT_TRUE(
      fails_with(ErrorCode::build_failed, {"working directory"}, [&] { app.program(scratch / "own.cl"); }));
}

TEST_F(Runs, APlotThatIsNoLongerFedIsForgotten) {
  engine::Plots plots;
  plots.add({"once", "", 5}, 0.0, 1.0, true);
  plots.forget_unused(1205);
  EXPECT_FALSE(plots.is_empty());
  plots.forget_unused(1206);
  EXPECT_TRUE(plots.is_empty());

  for (std::uint64_t frame = 0; frame < 1000; ++frame)
    plots.add({std::to_string(frame), "", frame}, 0.0, 1.0, true);
  for (int i = 0; i < 256; ++i) plots.add({"plot " + std::to_string(i), "", 1000}, 0.0, 1.0, true);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'more'", "256"},
                         [&] { plots.add({"more", "", 1000}, 0.0, 1.0, true); }));
}

TEST_F(Runs, APlotShowsTheExtremesOfEverySubstep) {
  // How many rows of the picture have the curve's colour, at the time of the middle frame.
  const auto curve_height = [&](double substep) {
    const auto body = [&](App& app) {
      for (Frame& frame : app.frames()) {
        frame.plot("force", frame.index() == 2 ? substep : 0.0);
        frame.plot("force", 0.0);
      }
    };
    EXPECT_EQ(run_with({"--frames=5", "--size=600x400", "--screenshot=a.png"}, body).status, 0);
    const Picture picture = read_png("a.png");
    int rows = 0;
    for (int y = 275; y < 400; ++y) {
      bool has_curve = false;
      for (int x = 400; x < 520; ++x) has_curve = has_curve || picture.at(x, y).r > picture.at(x, y).b + 60;
      rows += has_curve ? 1 : 0;
    }
    return rows;
  };
  EXPECT_LT(curve_height(0.0), 5);
  EXPECT_GT(curve_height(900.0), 70);
  EXPECT_GT(curve_height(-900.0), 70);
}

}  // namespace tandem::test
