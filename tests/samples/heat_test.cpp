// tandem-heat, run as a user runs it.

#include <fstream>

#include <support/programs.hpp>
#include <support/studio.hpp>

namespace tandem::test {

class HeatSample : public testing::Test {
 protected:
  ChildOptions command(std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"--headless", "--size", "96x64", "--report", "report.json"});
    return {.program = sample_path("heat"), .arguments = flags, .directory = scratch.path()};
  }

  std::string checksum(const std::vector<std::string>& flags) const {
    const Outcome outcome = run_to_end(command(flags));
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.output, testing::MatchesRegex("checksum [0-9a-f]{16}\n"));
    return outcome.output;
  }

  nlohmann::json memory() const { return read_json(scratch / "report.json")["memory"]; }

  Scratch scratch;
};

TEST_F(HeatSample, HasOneChecksumForEveryBudgetAndSplitOfStepsAndAcrossACheckpoint) {
  const std::string whole =
      checksum({"--set", "side=80", "--set", "steps=4", "--frames", "3", "--screenshot", "whole.png"});
  const std::string tight =
      std::to_string(memory()["render"].get<Bytes>() + memory()["shared"].get<Bytes>() + 3 * mib / 2);
  EXPECT_EQ(checksum({"--set", "side=80", "--set", "steps=4", "--frames", "3", "--budget", tight,
                      "--host-budget", "1M", "--pack", "on", "--screenshot", "cut.png"}),
            whole);
  EXPECT_GT(memory()["evictions"], 0);
  EXPECT_TRUE(same_pixels(read_png(scratch / "cut.png"), read_png(scratch / "whole.png")));

  EXPECT_NE(checksum({"--set", "side=80", "--set", "steps=5", "--budget", tight, "--pack", "off", "--save",
                      "state"}),
            whole);
  EXPECT_EQ(checksum({"--set", "steps=7", "--resume", "state", "--save", "state"}), whole);

  std::fstream(scratch / "state").seekp(100000).put('?');
  const Outcome refused = run_to_end(command({"--resume", "state"}));
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.errors, testing::HasSubstr("'state' is damaged"));
}

}  // namespace tandem::test
