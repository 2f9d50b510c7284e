#include <csignal>

#include <support/programs.hpp>
#include <support/test_driver.hpp>

namespace tandem::test {

TEST(SignalledSample, FluidLeavesTheRestOfItsHeadStartUndone) {
  TestDriver driver;
  ChildProcess fluid({.program = sample_path("fluid"),
                      .arguments = {"--headless", "--size", "64x48", "--set", "height=48", "--set",
                                    "motes=100", "--set", "head_start=4"}});
  const auto launches = [&] { return driver.child("tandem-fluid").counters.launches; };
  ASSERT_TRUE(eventually([&] { return launches() > 16; }));
  kill(fluid.id(), SIGTERM);
  EXPECT_EQ(finish(fluid).status, 128 + SIGTERM);
  // The whole head start has over 4,000 steps.
  EXPECT_LT(launches(), 1000U);
}

}  // namespace tandem::test
