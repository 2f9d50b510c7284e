// On a GPU that shares the host's memory, the device and the host tier divide one allowance.

#include <support/test_driver.hpp>

#include "budget/host_limits.hpp"
#include "fixture.hpp"

namespace tandem::test {

TEST(IntegratedGpu, WithASmallPoolEvictsToFreeHostMemory) {
  const TestDriver driver({.integrated = true, .memory = {.capacity = 8 * Rig::unit}});
  Rig rig;
  const auto buffers = rig.make(12);
  rig.loop(buffers, 3);
  EXPECT_GT(rig.device.stats().evictions, 0U);
  EXPECT_EQ(rig.device.stats().spills, 0U);
  EXPECT_TRUE(Rig::hold(buffers, 3));
}

TEST(IntegratedGpu, LeavesTheDesktopItsPartOfThePool) {
  const TestDriver driver(
      {.integrated = true,
       .memory = {.capacity = 64 * mib, .taken_by_others = 24 * mib, .reports_free_memory = true}});
  EXPECT_EQ(Device().stats().budget, (64 - 24 - 16) * mib);
}

TEST(IntegratedGpu, ThatClaimsNearlyAllMemoryTakesAtMostHalfUnlessAsked) {
  const Bytes total = detail::read_host_limits().total;
  const TestDriver driver({.integrated = true, .memory = {.stated_size = total / 100 * 94}});
  Rig rig;
  const MemoryStats automatic = rig.device.stats();
  EXPECT_LE(automatic.budget, total / 2);
  EXPECT_LE(automatic.budget + automatic.host_budget, total - std::min(total / 4, 2 * gib));

  // What the device gives up goes to the host tier.
  const auto buffers = rig.make(8);
  rig.device.set_budget(2 * Rig::unit);
  EXPECT_GT(rig.device.stats().host_budget, automatic.host_budget);
  EXPECT_EQ(rig.device.stats().spills, 0U);
  EXPECT_TRUE(Rig::hold(buffers, 0));
}

TEST(IntegratedGpu, KeepsNoCopiesOfSourcesBeyondItsHalf) {
  const auto cached_bytes = [](Bytes pool) {
    const TestDriver driver({.integrated = true, .memory = {.stated_size = pool}});
    Rig rig({.memory = {.budget = 2 * Rig::unit}});
    std::vector<Buffer<Cell>> buffers;
    for (const char* name : {"a", "b", "c", "d"}) {
      buffers.push_back(rig.device.buffer<Cell>(name, Rig::cells,
                                                [](std::span<Cell> cells) { std::ranges::fill(cells, 1); }));
    }
    rig.loop(buffers, 4, Access::read);
    return rig.device.stats().host;
  };
  EXPECT_GT(cached_bytes(8 * mib), 0U);
  EXPECT_EQ(cached_bytes(detail::read_host_limits().total), 0U);
}

}  // namespace tandem::test
