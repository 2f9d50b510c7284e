// Whole jobs, started by mpirun as a user starts them.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <support/pictures.hpp>
#include <support/programs.hpp>
#include <support/scratch.hpp>
#include <support/virtual_display.hpp>

namespace tandem::test {

using testing::HasSubstr;
using Words = std::vector<std::string>;

class Jobs : public testing::Test {
 protected:
  /// With no ranks, there is no mpirun.
  Outcome run_job(int ranks, const std::string& program, Words flags) const {
    flags.insert(flags.end(), {"--report", "report.json"});
    if (!display) flags.emplace_back("--headless");
    ChildOptions command{
        .program = executable_directory() / program, .arguments = flags, .directory = scratch.path()};
    if (ranks == 0) return run_to_end(command);
    command.arguments.insert(command.arguments.begin(),
                             {"-n", std::to_string(ranks), command.program.string()});
    command.program = TANDEM_MPIEXEC;
    // These let Open MPI run as root and on few cores, and keep its traffic in shared memory and on loopback.
    command.environment = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"OMPI_MCA_plm", "isolated"},
        // hwloc would open the displays of other tests, and Xlib ends the process if one closes meanwhile.
        {"HWLOC_COMPONENTS", "-gl"},
        // Open MPI leaks, from plug-ins that no suppression can name. The other checks stay on.
        {"ASAN_OPTIONS", "detect_leaks=0"}};
    ChildProcess job(command);
    if (!job.wait_for(std::chrono::seconds(240))) {
      ADD_FAILURE() << "the job hangs: " << job.errors();
      job.kill();
    }
    return finish(job);
  }

  std::string output_of(int ranks, const std::string& program, const Words& flags) const {
    const Outcome outcome = run_job(ranks, program, flags);
    EXPECT_EQ(outcome.status, 0) << ranks << " ranks: " << outcome.errors;
    return outcome.output;
  }

  nlohmann::json report() const { return nlohmann::json::parse(read_file(scratch / "report.json")); }

  /// How many pixels of a square differ by more than rounding between two files.
  int count_different(const std::string& a, const std::string& b, glm::ivec2 corner, int side) const {
    const Picture first = read_png(scratch / a);
    const Picture second = read_png(scratch / b);
    int count = 0;
    for (int i = 0; i < side * side; ++i) {
      const std::size_t at = (corner.y + i / side) * first.width + corner.x + i % side;
      const Pixel p = first.pixels.at(at);
      const Pixel q = second.pixels.at(at);
      if (std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)}) > 2)
        ++count;
    }
    return count;
  }

  static std::size_t count_in(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
    return count;
  }

  Scratch scratch;
  std::optional<VirtualDisplay> display;
};

TEST_F(Jobs, HeatHasOneChecksumAndOnePictureOnAnyNumberOfRanks) {
  const auto heat = [&](int ranks, Words flags) {
    flags.insert(flags.end(), {"--size", "96x96", "--screenshot", std::to_string(ranks) + ".png"});
    return output_of(ranks, "tandem-heat", flags);
  };
  const std::string whole = heat(0, {"--set", "side=64", "--set", "steps=6", "--frames", "2"});
  ASSERT_THAT(whole, testing::MatchesRegex("checksum [0-9a-f]{16}\n"));
  const Bytes for_drawing =
      report()["memory"]["render"].get<Bytes>() + report()["memory"]["shared"].get<Bytes>();
  const auto tightly = [&](int ranks, Words flags) {
    flags.insert(flags.end(), {"--budget", std::to_string(for_drawing + 600 * kib), "--host-budget", "240K"});
    const std::string checksum = heat(ranks, flags);
    EXPECT_GT(report()["memory"]["evictions"], 0) << ranks;
    EXPECT_EQ(report()["memory"]["host_budget"], 240 * kib / ranks);
    return checksum;
  };
  EXPECT_NE(tightly(3, {"--set", "side=64", "--set", "steps=5", "--save", "state"}), whole);
  for (const int ranks : {1, 2, 3, 4}) {
    // The odd numbers run from the start, and the even ones resume what three ranks have saved.
    const Words flags = ranks % 2 == 1 ? Words{"--set", "side=64", "--set", "steps=4", "--frames", "3"}
                                       : Words{"--set", "steps=7", "--resume", "state"};
    EXPECT_EQ(tightly(ranks, flags), whole) << ranks;
    EXPECT_EQ(count_different("0.png", std::to_string(ranks) + ".png", {0, 0}, 96), 0) << ranks;
  }
  EXPECT_EQ(heat(0, {"--set", "steps=7", "--resume", "state"}), whole);
}

TEST_F(Jobs, GridsOfAnyShapeGiveWhatOneProcessGives) {
  EXPECT_EQ(count_in(output_of(3, "cluster-jobs", {"grids"}), "equal"), 8U);
}

TEST_F(Jobs, EachKindOfViewGivesThePictureOfOneProcess) {
  constexpr int side = 128;
  const auto draw = [&](int ranks) {
    output_of(ranks, "cluster-jobs",
              {"scenes", "--frames", "2", "--size", "384x384", "--scale", "0.5", "--screenshot",
               std::to_string(ranks) + ".png"});
    EXPECT_EQ(read_png(scratch / "small.png").width, 60);
    std::filesystem::remove(scratch / "small.png");
  };
  draw(1);
  // How many pixels may differ, where the antialiased edges of two ranks cross. One seam would have about 80.
  const std::array<std::pair<std::string, int>, 9> views{{{"spheres", 40},
                                                          {"dots", 5},
                                                          {"glow", 5},
                                                          {"mesh", 10},
                                                          {"translucent mesh", 10},
                                                          {"volume and mesh", 10},
                                                          {"maximum", 5},
                                                          {"surface and slice", 10},
                                                          {"lines", 20}}};
  for (const int ranks : {2, 4}) {
    draw(ranks);
    for (int i = 0; i < 9; ++i) {
      EXPECT_LE(
          count_different("1.png", std::to_string(ranks) + ".png", glm::ivec2(i % 3, i / 3) * side, side),
          views.at(i).second)
          << views.at(i).first << " on " << ranks << " ranks";
    }
  }
}

TEST_F(Jobs, AWindowThatIsTooLargeForOneRankIsDrawnCoarser) {
  if (!VirtualDisplay::is_available()) GTEST_SKIP() << "Xvfb is not installed";
  display.emplace();
  // In the last case the picture fits, and would leave no room for the next launch.
  for (const auto& [rank, room] :
       {std::pair("crowded=1", "room=8M"), {"crowded=2", "room=8M"}, {"crowded=2", "room=60M"}}) {
    const Outcome outcome = run_job(
        2, "cluster-jobs",
        {"crowd", "--set", rank, "--set", room, "--frames", "3", "--size", "640x480", "--budget", "64M"});
    EXPECT_EQ(count_in(outcome.output, "refused"), 2U) << "each rank learns that a large picture has no room";
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr("drawn at a lower resolution"));
    EXPECT_EQ(report()["frames"], 3);
  }
}

TEST_F(Jobs, RanksThatAllExitWithZeroSucceed) { EXPECT_EQ(run_job(2, "cluster-jobs", {"leave"}).status, 0); }

class FailingJobs : public Jobs {
 protected:
  /// Also checks that an earlier picture is left as it was.
  Outcome fail(int ranks, const std::string& how) const {
    const std::string earlier = "\x89PNG\r\n\x1A\n of an earlier run";
    scratch.write("shot.png", earlier);
    Outcome outcome =
        run_job(ranks, "cluster-jobs", {how, "--frames", "3", "--size", "32x32", "--screenshot", "shot.png"});
    EXPECT_EQ(read_file(scratch / "shot.png"), earlier);
    return outcome;
  }
};

TEST_F(FailingJobs, RanksThatThrowGiveOneMessageAndAReport) {
  const Outcome outcome = fail(3, "throw");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(count_in(outcome.errors, "burst"), 1U) << outcome.errors;
  const std::string message = "rank [12] on [^ ]+: the pump has burst";
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("jobs: " + message));
  EXPECT_THAT(report()["error"].get<std::string>(), testing::ContainsRegex(message));
}

TEST_F(FailingJobs, ARankThatExitsEndsAJobThatWaitsInItsOwnMpiCall) {
  const Outcome outcome = fail(2, "exit");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("jobs: rank 1 on [^ ]+: the program called exit.3."));
}

TEST_F(FailingJobs, ARankThatIsKilledEndsTheJob) { EXPECT_EQ(fail(2, "die").status, 128 + 9); }

TEST_F(FailingJobs, RanksThatAreOutOfStepSaySo) {
  const Outcome outcome = fail(2, "stray");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(count_in(outcome.errors, "same calls in the same order"), 1U) << outcome.errors;
  EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("the end of a frame"), HasSubstr("grid of 4x4x4")));
}

TEST_F(FailingJobs, ACheckpointThatWouldLoseARanksDataIsRefused) {
  EXPECT_THAT(fail(2, "differ").errors, HasSubstr("copies of 'rank' differ"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "state"));
}

TEST_F(FailingJobs, RanksFindAKernelThatReachesFartherThanItsHalo) {
  const Outcome outcome = fail(2, "overreach");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(count_in(outcome.errors, "farther than the halo of 1"), 1U) << outcome.errors;
}

TEST_F(FailingJobs, RanksFindAKernelThatWrapsUnannounced) {
  const Outcome outcome = fail(2, "wrap");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(count_in(outcome.errors, "edges must be periodic"), 1U) << outcome.errors;
}

TEST_F(FailingJobs, AWrongFlagIsNamedOnce) {
  const Outcome outcome = fail(3, "--wrong");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(count_in(outcome.errors, "--wrong"), 1U) << outcome.errors;
}

}  // namespace tandem::test
