#include "planner/planner.hpp"

#include <random>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/compute/detail/replay.hpp>

#include "fixture.hpp"
#include "workloads.hpp"

namespace tandem::test {

// Resident buffers 0 to `count` - 1, with no driver.
struct PlannerBench {
  explicit PlannerBench(detail::Slot count, Policy policy = Policy::forecast) : planner(policy) {
    for (detail::Slot i = 0; i < count; ++i) planner.set_resident(planner.add(), true);
  }
  void use(std::initializer_list<detail::Slot> slots, bool overwrites = false) {
    for (const detail::Slot slot : slots)
      planner.record_launch(std::array{detail::SlotUse{slot, overwrites}});
  }
  std::vector<detail::Slot> upcoming() {
    const auto slots = planner.upcoming(8);
    return {slots.begin(), slots.end()};
  }

  detail::Planner planner;
};

TEST(Planner, InALoopEvictsWhatWasJustUsedWhereLruEvictsWhatIsNext) {
  PlannerBench bench(4);
  bench.use({0, 1, 2, 3, 0, 1, 2, 3, 0, 1});
  EXPECT_EQ(bench.planner.victim(), 1U);
  bench.planner.set_policy(Policy::lru);
  EXPECT_EQ(bench.planner.victim(), 2U);
}

TEST(Planner, EvictsFirstWhatTheLoopHasStoppedUsing) {
  PlannerBench bench(3);
  bench.use({0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 0, 1, 0, 1});
  EXPECT_EQ(bench.planner.victim(), 2U);
}

TEST(Planner, RespectsHoldsAndPriorities) {
  PlannerBench bench(3);
  bench.use({0, 1, 2, 0, 1, 2});
  bench.planner.set_priority(2, Priority::high);
  EXPECT_EQ(bench.planner.victim(), 1U);
  bench.planner.set_priority(0, Priority::low);
  EXPECT_EQ(bench.planner.victim(), 0U);
  bench.planner.set_held(0, true);
  bench.planner.set_held(1, true);
  EXPECT_EQ(bench.planner.victim(), 2U);
  bench.planner.set_held(2, true);
  EXPECT_EQ(bench.planner.victim(), std::nullopt);
}

TEST(Planner, PrefetchesInOrderOfNeedAndNeverDisplacesWhatIsNeededSooner) {
  PlannerBench bench(4);
  bench.use({0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3});
  bench.planner.set_resident(3, false);
  bench.planner.set_resident(1, false);
  EXPECT_THAT(bench.upcoming(), testing::ElementsAre(1, 3));
  EXPECT_EQ(bench.planner.victim_for_prefetch(1), 2U);
  EXPECT_EQ(bench.planner.victim_for_prefetch(3), std::nullopt);
  bench.planner.set_policy(Policy::lru);
  EXPECT_THAT(bench.upcoming(), testing::IsEmpty());
}

TEST(Planner, LearnsWhichUsesOverwrite) {
  PlannerBench bench(1);
  for (int frame = 0; frame < 5; ++frame) bench.use({0}, frame % 2 == 0);
  EXPECT_FALSE(bench.planner.expects_overwrite(0));
  bench.use({0}, false);
  EXPECT_TRUE(bench.planner.expects_overwrite(0));
}

TEST(IndexedHeap, AgreesWithSortingUnderRandomChanges) {
  std::mt19937 random(1);
  detail::IndexedHeap heap;
  std::map<std::uint32_t, std::uint64_t> keys;
  std::vector<detail::IndexedHeap::Item> least;
  for (int step = 0; step < 3000; ++step) {
    const std::uint32_t id = random() % 100;
    if (random() % 3 == 0) {
      heap.erase(id);
      keys.erase(id);
    } else {
      heap.set(id, keys[id] = random());
    }
    std::set<std::uint64_t> sorted;
    for (const auto& [other, key] : keys) sorted.insert(key);
    heap.peek(6, least);
    ASSERT_EQ(least.size(), std::min<std::size_t>(6, keys.size()));
    for (const auto& item : least) {
      ASSERT_EQ(keys.at(item.id), item.key);
      ASSERT_EQ(sorted.extract(sorted.begin()).value(), item.key);
    }
  }
}

class PolicyOn : public testing::TestWithParam<WorkloadKind> {};

TEST_P(PolicyOn, UploadsLittleMoreThanTheBestPossible) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const Workload workload = GetParam().make(seed);
    const std::string trace = workload.trace();
    const Bytes reference = GetParam().against_lru ? replay(trace, "trace", Policy::lru).uploaded
                                                   : workload.clairvoyant_uploads();
    EXPECT_LE(static_cast<double>(replay(trace, "trace").uploaded) / static_cast<double>(reference),
              GetParam().at_most)
        << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Workloads, PolicyOn, testing::ValuesIn(workload_kinds()),
                         [](const auto& kind) { return std::string(kind.param.name); });

TEST(Replay, CountsUploadsWriteBacksAndEvictions) {
  const ReplayTotals totals = replay(
      "# a comment\r\nbudget 30\r\nbuffer a 10\nbuffer b 20\n\nbuffer c 5\nframe\n"
      "use rw:a r:b\nuse w:c r:b  # evicts a\nuse r:a\ndrop a\nbudget 0",
      "t", Policy::lru);
  EXPECT_EQ(totals.uploaded, 40U);
  EXPECT_EQ(totals.downloaded, 15U);
  EXPECT_EQ(totals.evictions, 3U);
}

TEST(Replay, NamesTheLineThatIsWrong) {
  const auto rejects = [](const char* trace, const char* message, ErrorCode code = ErrorCode::file_format) {
    return fails_with(code, {message}, [&] { replay(trace, "t"); });
  };
  EXPECT_TRUE(rejects("budget 1\nuse r:x", "t:2: no 'buffer' line declares 'x'"));
  EXPECT_TRUE(rejects("budget 9\nbuffer x 1\nuse q:x", "t:3: 'q:x'"));
  EXPECT_TRUE(rejects("budget -9", "t:1: '-9'"));
  EXPECT_TRUE(rejects("buffer x 1\nbuffer x 1", "t:2: the buffer 'x' is declared twice"));
  EXPECT_TRUE(rejects("buffer x 1\nuse r:x", "t:2: a 'budget' line"));
  EXPECT_TRUE(rejects("", "no 'budget' line"));
  EXPECT_TRUE(rejects("budget 1\nbuffer x 2\nuse r:x", "t:3:", ErrorCode::over_budget));
}

TEST(Replay, OfARecordedRunGivesThatRunsTransfers) {
  Rig rig(3, 16, Policy::lru);
  std::string trace;
  detail::record_uses(rig.device, [&](std::string_view line) { trace += line; });
  const auto odd_name = rig.device.buffer<Cell>("# a b", Rig::cells);
  rig.program["count_from"].run(Rig::cells, overwrite(odd_name), 0);
  rig.loop(rig.make(5), 3);
  const MemoryStats live = rig.device.stats();
  const ReplayTotals replayed = replay(trace, "recorded", Policy::lru);
  EXPECT_EQ(live.uploaded, 15 * Rig::unit);
  EXPECT_EQ(replayed.uploaded, live.uploaded);
  EXPECT_EQ(replayed.downloaded, live.downloaded);
  EXPECT_EQ(replayed.evictions, live.evictions);
}

}  // namespace tandem::test
