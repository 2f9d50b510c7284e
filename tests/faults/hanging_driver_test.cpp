// A whole sample runs on a driver that stops returning from a call.

#include <support/programs.hpp>
#include <support/studio.hpp>
#include <support/test_driver.hpp>

namespace tandem::test {
namespace {

using testing::HasSubstr;

class HangingDriver : public testing::Test {
 protected:
  // The first run probes, and has the driver compile the kernels, so that no later one is slow by itself.
  void SetUp() override { ASSERT_EQ(run("0").status, 0); }

  Outcome run(const std::string& patience) const {
    ChildProcess sample({.program = sample_path("hello"),
                         .arguments = {"--headless", "--frames", "9", "--size", "64x48", "--set", "count=256",
                                       "--transport", transport, "--patience", patience, "--report",
                                       "report.json", "--trace", "timeline.json"},
                         .directory = scratch.path()});
    if (sample.wait_for(std::chrono::seconds(120))) return finish(sample);
    return {.status = -1, .errors = "it hangs"};
  }

  void expect_an_end_that_names(const std::string& cause, const char* call, std::uint64_t nth) {
    const std::string earlier_trace = read_file(scratch / "timeline.json");
    driver.inject({.call = call, .nth = nth, .mishap = Mishap::hang});
    const Outcome outcome = run("8");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("has finished nothing for 8 s, while Tandem tried to " + cause));

    const nlohmann::json report = read_json(scratch / "report.json");
    EXPECT_THAT(report.value("error", ""), HasSubstr(cause));
    EXPECT_GT(report["frames"], 0);
    EXPECT_THAT(report["buffers"].dump(), HasSubstr("\"points\""));
    EXPECT_EQ(read_file(scratch / "timeline.json"), earlier_trace);
    EXPECT_FALSE(read_json(scratch / "timeline.partial.json")["traceEvents"].empty());
  }

  TestDriver driver{{.discrete = true, .sharing = {.emulated = true}}};
  Scratch scratch;
  std::string transport = "gl-sharing";
};

TEST_F(HangingDriver, InALaunchEndsTheRunWithTheKernelsNameAndAReport) {
  expect_an_end_that_names("launch 'flow'", "clEnqueueNDRangeKernel", 8);
}

TEST_F(HangingDriver, InAnAcquireEndsTheRunWithTheObjectsNameAndAReport) {
  expect_an_end_that_names("make the hand-over to OpenCL of 'points'", "clEnqueueAcquire", 8);
}

TEST_F(HangingDriver, InAReleaseEndsTheRunWithTheObjectsNameAndAReport) {
  expect_an_end_that_names("make the hand-over to OpenGL of 'points'", "clEnqueueRelease", 8);
}

TEST_F(HangingDriver, InACopyEndsTheRunWithTheObjectsNameAndAReport) {
  transport = "host-copy";
  expect_an_end_that_names("copy 'points'", "clEnqueueReadBuffer", 8);
}

}  // namespace
}  // namespace tandem::test
