// The simulation samples and their benchmarks, run as a user runs them.

#include <support/programs.hpp>
#include <support/studio.hpp>
#include <support/test_driver.hpp>

namespace tandem::test {

class Showcase : public testing::Test {
 protected:
  struct Run {
    Outcome outcome;
    Picture picture;
    nlohmann::json memory;
  };

  Run run(const std::string& sample, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(),
                     {"--headless", "--size", "320x240", "--screenshot", (scratch / "shot.png").string(),
                      "--report", (scratch / "report.json").string()});
    const Outcome outcome = run_to_end({.program = sample_path(sample), .arguments = arguments});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return {outcome, read_png(scratch / "shot.png"), read_json(scratch / "report.json")["memory"]};
  }

  Run run_fluid(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--set", "height=24", "--set", "motes=2000", "--set", "steps=16"});
    return run("fluid", arguments);
  }

  static std::ptrdiff_t bright_pixels(const Picture& picture) {
    return std::ranges::count_if(picture.pixels,
                                 [](Pixel pixel) { return pixel.r + pixel.g + pixel.b > 200; });
  }

  Scratch scratch;
};

TEST_F(Showcase, FluidShowsAnEvictedMomentExactlyAsAResidentOne) {
  const Run ample = run_fluid({"--frames", "24", "--set", "timeline=0.5"});
  const Bytes budget = ample.memory["peak"].get<Bytes>() - 1600 * kib;
  const Run pressed =
      run_fluid({"--frames", "24", "--set", "timeline=0.5", "--budget", std::to_string(budget)});
  EXPECT_EQ(ample.memory["evictions"], 0);
  EXPECT_GT(pressed.memory["evictions"], 20);
  EXPECT_GT(bright_pixels(ample.picture), 500);
  EXPECT_TRUE(same_pixels(pressed.picture, ample.picture));
  EXPECT_FALSE(same_pixels(run_fluid({"--frames", "24"}).picture, ample.picture));
}

TEST_F(Showcase, LiveShowsAnEvictedFrameExactlyAsAResidentOneAndReportsItsStream) {
  const auto run_live = [&](Bytes budget, const std::string& timeline) {
    return run("live", {"--frames", "24", "--set", "side=96", "--set", "timeline=" + timeline, "--budget",
                        std::to_string(budget)});
  };
  const Run ample = run_live(gib, "0.25");
  const nlohmann::json stream = read_json(scratch / "report.json")["streams"][0];
  EXPECT_EQ(stream["name"], "detector");
  EXPECT_EQ(stream["received"], 24);
  EXPECT_EQ(stream["dropped"], 0);
  EXPECT_GT(stream["rate"], 0);
  EXPECT_GT(stream["latency_ms"]["median"], 0);
  const Run pressed = run_live(ample.memory["floor"].get<Bytes>() + 100 * kib, "0.25");
  EXPECT_GT(pressed.memory["evictions"], 10);
  EXPECT_GT(bright_pixels(ample.picture), 500);
  EXPECT_TRUE(same_pixels(pressed.picture, ample.picture));
  EXPECT_FALSE(same_pixels(run_live(gib, "1").picture, ample.picture));
}

TEST_F(Showcase, FluidTakesAnObstacleFromAFile) {
  const auto plate =
      scratch.write("plate.stl", "solid\nvertex 0 -1 0\nvertex 0 1 0\nvertex 0 0 2\nendsolid\n");
  EXPECT_FALSE(same_pixels(run_fluid({plate.string()}).picture, run_fluid({}).picture));
  const Outcome cut = run_to_end(
      {.program = sample_path("fluid"), .arguments = {scratch.write("cut.stl", "solid\n").string()}});
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.errors, testing::HasSubstr("cut.stl"));
}

TEST_F(Showcase, NbodyDrawsAsManyBodiesAsAsked) {
  const Run few = run("nbody", {"--set", "count=1000", "--frames", "3"});
  EXPECT_GT(bright_pixels(few.picture), 500);
  EXPECT_THAT(read_json(scratch / "report.json")["buffers"].dump(),
              testing::HasSubstr(R"("name":"velocities")"));
  EXPECT_GT(run("nbody", {"--set", "count=3000"}).memory["shared"], few.memory["shared"]);
}

TEST_F(Showcase, PressureVerifiesThroughEveryTier) {
  const Run pressed = run("pressure", {"--set", "data=24M", "--budget", "20M", "--host-budget", "4M",
                                       "--frames", "12", "--fps", "2"});
  EXPECT_EQ(pressed.outcome.output, "verified\n");
  EXPECT_LE(pressed.memory["peak"], 20 * mib);
  EXPECT_GT(pressed.memory["host"], 0);
  EXPECT_GT(pressed.memory["disk"], 0);
  EXPECT_GT(bright_pixels(pressed.picture), 10000);
}

TEST_F(Showcase, PressureLeavesTheDiskAloneUnlessAsked) {
  const Run pressed = run("pressure", {"--frames", "4", "--fps", "1"});
  EXPECT_GT(pressed.memory["evictions"], 0);
  EXPECT_EQ(pressed.memory["spills"], 0);
}

TEST_F(Showcase, FluidsHistoryTakesLittleOfALaptopsMemory) {
  const Bytes host = Device().stats().host_capacity;
  const auto default_history = [](const Behaviour& behaviour) {
    const TestDriver driver(behaviour);
    const std::string help = run_to_end({.program = sample_path("fluid"), .arguments = {"--help"}}).output;
    const std::size_t start = help.find(": ", help.find("\n  history")) + 2;
    return parse_bytes(help.substr(start, help.find(')', start) - start));
  };
  EXPECT_THAT(default_history({.integrated = true, .memory = {.stated_size = host / 100 * 94}}),
              testing::AllOf(testing::Gt(0U), testing::Le(host / 8)));
  EXPECT_THAT(default_history({.integrated = true, .memory = {.capacity = 64 * mib}}),
              testing::AllOf(testing::Gt(64 * mib), testing::Le(host / 8)));
  EXPECT_THAT(default_history({.discrete = true, .memory = {.capacity = 64 * mib}}),
              testing::AllOf(testing::Gt(64 * mib), testing::Le(host / 8 + 16 * mib)));
}

class QuickBenchmark : public testing::TestWithParam<const char*> {};

// Each checks its own result, so this tests the baselines too.
TEST_P(QuickBenchmark, GivesEachFigureBesideItsBaseline) {
  const TestDriver driver({.discrete = true, .sharing = {.emulated = true}});
  const Outcome outcome =
      run_to_end({.program = sample_path("bench"), .arguments = {GetParam(), "--quick", "--json"}});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const nlohmann::json results = nlohmann::json::parse(outcome.output);
  EXPECT_GE(results.size(), 2U);
  for (const nlohmann::json& result : results) {
    EXPECT_GT(result["value"], 0) << result;
    EXPECT_GT(result["baseline_value"], 0) << result;
    EXPECT_TRUE(result["name"].is_string() && result["unit"].is_string() && result["baseline"].is_string());
  }
}

INSTANTIATE_TEST_SUITE_P(Each, QuickBenchmark,
                         testing::Values("hand-over", "host-copy", "start-up", "launch", "oversubscribed",
                                         "nbody", "fluid", "points", "spheres", "triangles", "views",
                                         "volume", "overlay", "stencil", "packed", "stream"),
                         [](const auto& each) {
                           std::string name = each.param;
                           std::erase(name, '-');
                           return name;
                         });

}  // namespace tandem::test
