#include <thread>

#include <support/scratch.hpp>

#include <tandem/compute/detail/device_calls.hpp>

#include "budget/governor.hpp"
#include "budget/host_limits.hpp"
#include "budget/ledger.hpp"
#include "fixture.hpp"

namespace tandem::test {

TEST(Ledger, ATokenGivesItsBytesBackOnceWhenItIsDropped) {
  using detail::Account;
  detail::Ledger ledger(detail::Governor(1000, 0, Budget()));
  detail::Ledger::Token kept;
  {
    detail::Ledger::Token block = ledger.charge(Account::compute, 100);
    const detail::Ledger::Token target = ledger.charge(Account::render, 30);
    const detail::Ledger::FixedToken line = ledger.list_fixed(BufferId{1}, {"target", 30});
    EXPECT_EQ(ledger.floor(), 30U);
    ledger.transfer(block, Account::pool);
    ledger.resize(block, 60);
    kept = std::move(block);
  }
  EXPECT_EQ(ledger.floor(), 0U);
  EXPECT_EQ(ledger.used(), 60U);
  EXPECT_EQ(ledger.charged(Account::pool), 60U);
  kept = {};
  EXPECT_EQ(ledger.used(), 0U);
  EXPECT_EQ(ledger.snapshot().peak, 130U);
}

TEST(Ledger, RenderingEvictsComputeAndNothingIsLost) {
  Rig rig(4, 16);
  const auto buffers = rig.make(4);
  Reservation target = rig.device.reserve("target", 2 * Rig::unit);
  MemoryStats stats = rig.device.stats();
  EXPECT_EQ(stats.evictions, 2U);
  EXPECT_EQ(stats.render, 2 * Rig::unit);
  EXPECT_EQ(stats.compute, 2 * Rig::unit);
  EXPECT_THAT(detail::journal_of(rig.device).entries().back().text,
              testing::MatchesRegex("evicted 'b.' for 'target'"));

  target.resize(3 * Rig::unit);
  rig.loop(buffers, 2);
  target = {};
  stats = rig.device.stats();
  EXPECT_EQ(stats.render, 0U);
  EXPECT_EQ(stats.peak, 4 * Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 2));
}

TEST(Ledger, AReservationTrimsThePoolBeforeItEvicts) {
  Rig rig(4, 16);
  auto buffers = rig.make(4);
  buffers.resize(2);
  ASSERT_EQ(rig.device.stats().pool, 2 * Rig::unit);
  const Reservation shared = rig.device.reserve("vertices", 2 * Rig::unit, Charge::shared);
  EXPECT_EQ(rig.device.stats().pool, 0U);
  EXPECT_EQ(rig.device.stats().evictions, 0U);
  EXPECT_EQ(rig.device.stats().shared, 2 * Rig::unit);
}

TEST(Ledger, AnIdlePoolIsGivenBack) {
  Rig rig(4, 16);
  rig.make(2);
  rig.device.finish();
  for (int frame = 0; frame < 12; ++frame) rig.device.end_frame();
  EXPECT_EQ(rig.device.stats().used(), 0U);
}

TEST(Ledger, MemoryOnAnotherCardIsShownButNotCharged) {
  Rig rig(1, 16);
  Reservation target = rig.device.reserve("target", gib, Charge::other_card);
  target.resize(mib);
  EXPECT_EQ(rig.device.stats().other_card, mib);
  EXPECT_EQ(rig.device.stats().used(), 0U);
}

TEST(Ledger, AWorkingSetThatCannotFitListsEverythingAndChangesNothing) {
  Rig rig(3, 16);
  const auto buffers = rig.make(3);
  buffers[2].pin();
  Reservation target = rig.device.reserve("target", Rig::unit);
  EXPECT_TRUE(fails_with(ErrorCode::over_budget,
                         {"'mix_in' needs 128 KiB", "budget of 192 KiB", "64 KiB  'b0'", "64 KiB  'b1'",
                          "'b2' (pinned)", "'target' (render)", "needs 1M up to here"},
                         [&] { rig.program["mix_in"].run(Rig::cells, buffers[0], buffers[1]); }));
  EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'target'"}, [&] { target.resize(3 * Rig::unit); }));
  EXPECT_EQ(target.bytes(), Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 0));
}

TEST(Ledger, TheBudgetThatAnErrorAdvisesAlsoFitsTheLaunchesBeforeIt) {
  const auto frames_under = [](Bytes budget) {
    Rig rig({.memory = {.budget = budget}});
    const auto field = rig.device.buffer<Cell>("field", 2 * mib / sizeof(Cell));
    Reservation target = rig.device.reserve("target", 0);
    for (int frame = 0; frame < 2; ++frame) {
      rig.program["add"].run(Rig::cells, field, 1);
      target.resize(4 * mib);
      rig.device.end_frame();
    }
    EXPECT_EQ(field.read().front(), 2U);
  };
  for (const Bytes budget : {3 * mib, 5 * mib})
    EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"needs 6M up to here"}, [&] { frames_under(budget); }));
  frames_under(6 * mib);
}

TEST(Ledger, ABudgetSetWhileRunningStopsAtTheFloor) {
  Rig rig(8, 16);
  const auto buffers = rig.make(6);
  const Reservation target = rig.device.reserve("target", Rig::unit);
  rig.device.set_budget(0);
  rig.loop(buffers, 2);
  const MemoryStats stats = rig.device.stats();
  EXPECT_EQ(stats.floor, 2 * Rig::unit);
  EXPECT_EQ(stats.budget, 2 * Rig::unit);
  EXPECT_EQ(stats.used(), 2 * Rig::unit);
  EXPECT_EQ(stats.needed, 7 * Rig::unit);
  EXPECT_EQ(stats.budget_cause, BudgetCause::floor);
  EXPECT_TRUE(Rig::hold(buffers, 2));

  // The floor rises with a larger working set, and the program goes on.
  rig.program["twice"].run(Rig::cells, buffers[0], buffers[1]);
  EXPECT_EQ(rig.device.stats().budget, 3 * Rig::unit);
}

TEST(Ledger, TheTableListsBuffersAndReservationsAndPinsByRow) {
  Rig rig(2, 16);
  const auto buffers = rig.make(1);
  const Reservation target = rig.device.reserve("target", 10);
  buffers[0].evict();
  detail::set_pinned(rig.device, buffers[0].id(), true);
  const std::vector<BufferInfo> rows = rig.device.buffers();
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(std::tuple(rows[0].name, rows[0].place, rows[0].restores, rows[0].evictions, rows[0].pinned),
            std::tuple("b0", Place::device, 1, 1, true));
  EXPECT_EQ(std::tuple(rows[1].name, rows[1].bytes, rows[1].charge),
            std::tuple("target", 10, Charge::render));
}

namespace {
Bytes settle_on(detail::Governor& governor, Bytes free, Bytes used) {
  for (int reading = 0; reading < 100; ++reading) governor.observe(free, used);
  return governor.target().bytes;
}
}  // namespace

TEST(Governor, WithNoReadingTakesThreeQuarters) {
  EXPECT_EQ(detail::Governor(1000, 50, {}).target().bytes, 750U);
  EXPECT_EQ(detail::Governor(1000, 50, Budget::share_of_whole(0.9)).target().bytes, 900U);
}

TEST(Governor, FollowsOtherProgramsDownAtOnceAndUpSlowly) {
  detail::Governor governor(1000, 50, {});
  governor.observe(900, 0);
  governor.observe(300, 600);
  EXPECT_EQ(governor.target().bytes, 850U);
  governor.observe(20, 600);
  EXPECT_EQ(governor.target().bytes, 570U);
  governor.observe(300, 600);
  EXPECT_EQ(governor.target().bytes, 640U);
  EXPECT_EQ(settle_on(governor, 300, 600), 850U);
}

TEST(Governor, AReadingThatIgnoresReleasesCausesNoEvictionSpiral) {
  detail::Governor governor(1000, 50, {});
  governor.observe(20, 600);
  for (Bytes used = 570; used > 100; used -= 50) governor.observe(20, used);
  EXPECT_EQ(governor.target().bytes, 570U);
}

TEST(Governor, AFrozenReadingDoesNotRaiseTheBudget) {
  detail::Governor governor(1000, 50, {});
  for (Bytes used = 0; used < 500; used += 100) governor.observe(500, used);
  EXPECT_EQ(settle_on(governor, 500, 450), 450U);
}

TEST(Governor, ARefusalHoldsUntilMemoryIsFreedOrManyFramesPass) {
  detail::Governor governor(1000, 50, {});
  governor.observe(100, 400);
  governor.learn_refusal(300);
  EXPECT_EQ(settle_on(governor, 100, 400), 300U);
  EXPECT_EQ(settle_on(governor, 500, 400), 850U);

  governor.learn_refusal(300);
  for (int frame = 0; frame < 999; ++frame) governor.end_frame();
  EXPECT_EQ(governor.target().cause, BudgetCause::driver_refusal);
  governor.end_frame();
  EXPECT_EQ(governor.target().bytes, 850U);
}

TEST(HostLimits, RespectTheTightestCgroupAndCountCachesAsFree) {
  const Scratch root;
  root.write("proc/meminfo", "MemTotal:  8000 kB\nMemFree: 1 kB\nMemAvailable:  6000 kB\n");
  EXPECT_EQ(detail::read_host_limits(root.path()).available, 6000 * kib);

  root.write("proc/self/cgroup", "0::/outer/inner\n");
  root.write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  root.write("sys/fs/cgroup/outer/memory.max", "1000000\n");
  root.write("sys/fs/cgroup/outer/memory.current", "700000\n");
  root.write("sys/fs/cgroup/outer/memory.stat", "anon 5\ninactive_file 200000\nactive_file 100000\n");
  EXPECT_EQ(detail::read_host_limits(root.path()).total, 1000000U);
  EXPECT_EQ(detail::read_host_limits(root.path()).available, 600000U);

  root.write("proc/self/cgroup", "3:cpu:/\n2:memory:/seen/from/the/host\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n");
  root.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "100000\n");
  EXPECT_EQ(detail::read_host_limits(root.path()).available, 400000U);
}

}  // namespace tandem::test
