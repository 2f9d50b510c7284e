// What is slow does not happen on the Device's thread.

#include <atomic>
#include <fstream>
#include <future>
#include <thread>

#include <support/test_driver.hpp>

#include "fixture.hpp"

namespace tandem::test {
namespace {

constexpr std::size_t large_cells = 8 * Rig::cells;

// The bytes that this thread has passed to `read`, `write` and their like.
Bytes own_file_traffic() {
  std::ifstream counts("/proc/thread-self/io");
  std::string name;
  Bytes read = 0;
  Bytes written = 0;
  counts >> name >> read >> name >> written;
  return read + written;
}

std::vector<Buffer<Cell>> make_large(Rig& rig, std::size_t count, std::size_t cells = large_cells) {
  std::vector<Buffer<Cell>> buffers;
  for (std::size_t i = 0; i < count; ++i) {
    buffers.push_back(rig.device.buffer<Cell>("large", cells));
    rig.program["count_from"].run(Rig::cells, buffers.back(), 1000 * i);
  }
  return buffers;
}

DeviceOptions unpacked(Bytes budget, Bytes host_budget) {
  return {.memory = {.budget = budget, .host_budget = host_budget, .packing = Packing::off}};
}

}  // namespace

TEST(Background, ALoopThroughTheDiskIsPrefetchedAndNeverTouchesItOnThisThread) {
  if (own_file_traffic() == 0) GTEST_SKIP() << "this system does not count a thread's reads and writes";
  Rig rig(unpacked(4 * mib, 0));
  const auto buffers = make_large(rig, 24);
  rig.loop(buffers, 3);
  const MemoryStats before = rig.device.stats();
  const Bytes traffic = own_file_traffic();
  rig.loop(buffers, 2);
  EXPECT_LT(own_file_traffic() - traffic, 256 * kib);
  const MemoryStats after = rig.device.stats();
  EXPECT_GE(after.spills - before.spills, 32U);
  EXPECT_GE(after.prefetches - before.prefetches, 32U);
  for (Cell i = 0; i < buffers.size(); ++i) EXPECT_EQ(buffers[i].read()[9], 1000 * i + 9 + 5);
}

TEST(Background, AHistoryThatOverflowsTheHostIsSpilledAheadOfNeed) {
  if (own_file_traffic() == 0) GTEST_SKIP() << "this system does not count a thread's reads and writes";
  Rig rig(unpacked(2 * mib, 4 * mib));
  auto buffers = make_large(rig, 16);
  const Bytes traffic = own_file_traffic();
  const auto later = make_large(rig, 16);
  EXPECT_LT(own_file_traffic() - traffic, 256 * kib);
  EXPECT_GE(rig.device.stats().spills, 16U);
  for (Cell i = 0; i < buffers.size(); ++i) EXPECT_EQ(buffers[i].read()[9], 1000 * i + 9);
}

TEST(Background, OnlyASourceThatSaysSoRunsOnAnotherThread) {
  Rig rig(unpacked(4 * mib, 0));
  std::thread::id ran_on;
  std::promise<void> permission;
  const std::shared_future<void> may_finish = permission.get_future();
  const Source<Cell> source = [&](std::span<Cell> cells) {
    may_finish.wait();
    ran_on = std::this_thread::get_id();
    std::iota(cells.begin(), cells.end(), Cell{3});
  };
  const auto safe = rig.device.buffer<Cell>("safe", large_cells, source);
  safe.mark_source_thread_safe();
  EXPECT_TRUE(safe.prefetch());
  permission.set_value();
  rig.program["add"].run(large_cells, safe, 1);
  EXPECT_NE(ran_on, std::this_thread::get_id());
  EXPECT_TRUE(safe.read() == counting(large_cells, 4));

  rig.device.buffer<Cell>("plain", large_cells, source).prefetch();
  EXPECT_EQ(ran_on, std::this_thread::get_id());
}

TEST(Background, NoSourceRunsOnAfterItsBuffersLastHandleHasGone) {
  Rig rig(unpacked(4 * mib, 0));
  std::promise<void> has_started;
  std::atomic<bool> has_ended = false;
  {
    const auto buffer = rig.device.buffer<Cell>("slow", large_cells, [&](std::span<Cell>) {
      has_started.set_value();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      has_ended = true;
    });
    buffer.mark_source_thread_safe();
    const std::future<void> start = has_started.get_future();
    ASSERT_TRUE(buffer.prefetch());
    start.wait();
  }
  EXPECT_TRUE(has_ended);
}

TEST(Background, ASourceThatThrowsThereThrowsAtTheLaunchThatNeedsIt) {
  Rig rig(unpacked(4 * mib, 0));
  const auto buffer =
      rig.device.buffer<Cell>("failing", large_cells, [](std::span<Cell>) { throw std::domain_error("no"); });
  buffer.mark_source_thread_safe();
  EXPECT_TRUE(buffer.prefetch());
  rig.device.finish();
  EXPECT_THROW(rig.program["add"].run(1, buffer, 1), std::domain_error);
  EXPECT_EQ(rig.device.stats().compute, 0U);
}

TEST(Background, PinningAheadStaysWithinTheHostBudget) {
  TestDriver driver({.discrete = true});
  Rig rig(unpacked(16 * mib, 64 * mib));
  const auto buffers = make_large(rig, 12, 2 * mib);
  rig.device.finish();
  EXPECT_EQ(rig.device.stats().host, 64 * mib);
  EXPECT_EQ(rig.device.stats().spills, 2U);
  rig.device.set_host_budget(16 * mib);
  Cells start(4);
  for (Cell i = 0; i < buffers.size(); ++i) {
    buffers[i].read(start);
    EXPECT_EQ(start, counting(4, 1000 * i));
  }
}

}  // namespace tandem::test
