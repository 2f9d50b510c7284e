// A whole sample runs at the least budget that it can, again and again, and each time another of its OpenCL
// calls goes wrong.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <support/pictures.hpp>
#include <support/programs.hpp>
#include <support/scratch.hpp>
#include <support/test_driver.hpp>

namespace tandem::test {
namespace {

using testing::ContainsRegex;

struct Sweep {
  const char* name;
  const char* transport;
  Fault fault;
  /// The short test fails only every so many calls.
  std::uint64_t stride;
};

void PrintTo(const Sweep& sweep, std::ostream* out) { *out << sweep.name; }

class SampleWithAFault : public testing::TestWithParam<Sweep> {
 protected:
  void SetUp() override {
    create_directory(scratch_ / "tandem");
    ASSERT_EQ(run().status, 0);
    right_ = read_png(scratch_ / "shot.png");
    budget_ = std::to_string(memory_report()["floor"].get<Bytes>());
    std::filesystem::copy(scratch_ / "tandem", scratch_ / "verdicts",
                          std::filesystem::copy_options::recursive);

    const Outcome pressed = run();
    ASSERT_EQ(pressed.status, 0) << pressed.errors;
    ASSERT_TRUE(same_pixels(read_png(scratch_ / "shot.png"), right_));
    ASSERT_GT(memory_report()["evictions"], 2);
    ASSERT_GT(memory_report()["restores"], 0);
  }

  void fail_calls(std::uint64_t stride) {
    Fault fault = GetParam().fault;
    unsigned pictures = 0;
    unsigned errors = 0;
    for (; !HasFailure(); fault.nth += stride) {
      SCOPED_TRACE(testing::Message() << "call number " << fault.nth);
      // A start that fails removes the good verdict from the cache.
      std::filesystem::remove_all(scratch_ / "tandem");
      std::filesystem::copy(scratch_ / "verdicts", scratch_ / "tandem",
                            std::filesystem::copy_options::recursive);
      driver_.inject(fault);
      const Outcome outcome = run();
      expect_right_picture_or_clear_error(outcome);
      if (driver_.child("tandem-isosurface").counters.faults == 0) break;
      ++(outcome.status == 0 ? pictures : errors);
    }
    EXPECT_GT(fault.nth, 40U) << "the sweep ended early";
    fmt::print("{} runs: {} right pictures, {} errors\n", pictures + errors, pictures, errors);
  }

 private:
  Outcome run() const {
    std::filesystem::remove(scratch_ / "shot.png");
    ChildProcess sample(
        {.program = sample_path("isosurface"),
         .arguments = {"--headless", "--frames", "2", "--size", "96x64", "--set", "cells=8", "--budget",
                       budget_, "--transport", GetParam().transport, "--screenshot", "shot.png", "--report",
                       "report.json"},
         // The sample gets its own verdict cache, but reuses the kernels and shaders that other tests have
         // compiled.
         .environment = {{"XDG_CACHE_HOME", scratch_.path().string()},
                         {"POCL_CACHE_DIR", (cache_directory().parent_path() / "pocl" / "kcache").string()},
                         {"MESA_SHADER_CACHE_DIR", cache_directory().parent_path().string()}},
         .directory = scratch_.path()});
    if (sample.wait_for(std::chrono::seconds(120))) return finish(sample);
    return {.status = -1, .errors = "it hangs"};
  }

  nlohmann::json memory_report() const {
    return nlohmann::json::parse(read_file(scratch_ / "report.json"))["memory"];
  }

  void expect_right_picture_or_clear_error(const Outcome& outcome) {
    if (outcome.status == 0 || exists(scratch_ / "shot.png"))
      EXPECT_TRUE(same_pixels(read_png(scratch_ / "shot.png"), right_)) << outcome.errors;
    if (outcome.status != 0) {
      EXPECT_EQ(outcome.status, 1) << outcome.errors;
      EXPECT_THAT(outcome.errors, ContainsRegex("isosurface: .*CL_OUT_OF_RESOURCES"));
    }
    // An object that is still held at the exit counts as a violation too.
    EXPECT_EQ(driver_.take_breach(), "") << outcome.errors;
  }

  TestDriver driver_{{.discrete = true, .sharing = {.emulated = true}}};
  Scratch scratch_;
  std::string budget_ = "auto";
  Picture right_;
};

TEST_P(SampleWithAFault, AtSomeCallsDrawsRightOrSaysWhyNot) { fail_calls(GetParam().stride); }

// It takes minutes: test-faults --gtest_also_run_disabled_tests
TEST_P(SampleWithAFault, DISABLED_AtEachCallDrawsRightOrSaysWhyNot) { fail_calls(1); }

INSTANTIATE_TEST_SUITE_P(
    UnderPressure, SampleWithAFault,
    testing::Values(Sweep{"RefusedOnce", "auto", {.call = "cl"}, 17},
                    Sweep{"RefusedFromThenOn", "auto", {.call = "cl", .times = always}, 19},
                    Sweep{"FailedInItsEvent", "auto", {.call = "clEnqueue", .mishap = Mishap::fail_event}, 3},
                    Sweep{"FailedInItsEventOverCopies",
                          "host-copy",
                          {.call = "clEnqueue", .mishap = Mishap::fail_event},
                          3}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace tandem::test
