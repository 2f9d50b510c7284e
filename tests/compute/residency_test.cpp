#include <future>

#include <support/test_driver.hpp>

#include <tandem/compute/detail/device_calls.hpp>

#include "fixture.hpp"

namespace tandem::test {
namespace {

// The change in the counters over ten frames, once the loop has been learnt.
MemoryStats steady_frames(Rig& rig, const std::vector<Buffer<Cell>>& buffers, Access access) {
  rig.loop(buffers, 10, access);
  const MemoryStats before = rig.device.stats();
  rig.loop(buffers, 10, access);
  const MemoryStats after = rig.device.stats();
  return {.uploaded = after.uploaded - before.uploaded,
          .downloaded = after.downloaded - before.downloaded,
          .evictions = after.evictions - before.evictions,
          .restores = after.restores - before.restores,
          .prefetches = after.prefetches - before.prefetches,
          .allocations = after.allocations - before.allocations};
}

}  // namespace

TEST(Residency, ALoopThatFitsCostsTheDriverNothingButLaunches) {
  TestDriver driver({.discrete = true});
  Rig rig(4, 16);
  const auto buffers = rig.make(4);
  const Counters before = driver.counters();
  rig.loop(buffers, 5);
  EXPECT_EQ(driver.counters().launches - before.launches, 20U);
  EXPECT_EQ(driver.counters().transfers, before.transfers);
  EXPECT_EQ(driver.counters().allocations, before.allocations);
}

TEST(Residency, ALoopTooLargeStreamsLittleMoreThanItsExcessAheadOfUse) {
  Rig rig(16, 64);
  const auto buffers = rig.make(20);
  const MemoryStats read = steady_frames(rig, buffers, Access::read);
  // Four buffers do not fit, and prefetches in flight take the room of two more.
  EXPECT_EQ(read.restores, 10 * 6U);
  EXPECT_EQ(read.prefetches, read.restores);
  EXPECT_EQ(read.downloaded, 0U);
  EXPECT_EQ(read.allocations, 0U);

  const MemoryStats written = steady_frames(rig, buffers, Access::read_write);
  // A write-back in flight takes the room of one more. This counts evictions, because a restore waits for a
  // write-back to end, and so may fall on either side of a frame's end.
  EXPECT_EQ(written.evictions, 10 * 7U);
  EXPECT_EQ(written.allocations, 0U);
  EXPECT_TRUE(Rig::hold(buffers, 20));
  EXPECT_EQ(rig.device.stats().peak, 16 * Rig::unit);
}

TEST(Residency, ALoopThatWritesFromItsStartKeepsOneWriteBackAhead) {
  Rig rig(32, 64);
  const auto buffers = rig.make(36);
  EXPECT_EQ(steady_frames(rig, buffers, Access::read_write).evictions, 10 * 7U);
  EXPECT_TRUE(Rig::hold(buffers, 20));
}

TEST(Residency, ReadingEachBufferAfterItsUpdateUndoesNoEviction) {
  for (const bool is_async : {false, true}) {
    Rig rig(16, 64);
    const auto buffers = rig.make(20);
    Cell updates = 0;
    const auto evictions_after_ten_frames = [&] {
      for (int frame = 0; frame < 10; ++frame) {
        ++updates;
        for (std::size_t i = 0; i < buffers.size(); ++i) {
          rig.program["add"].run(Rig::cells, buffers[i], 1);
          EXPECT_EQ(is_async ? buffers[i].read_async().get()[0] : buffers[i].read()[0], 1000 * i + updates);
        }
        rig.device.end_frame();
      }
      return rig.device.stats().evictions;
    };
    const auto before = evictions_after_ten_frames();
    EXPECT_EQ(evictions_after_ten_frames() - before, 10 * 7U) << (is_async ? "read_async" : "read");
  }
}

TEST(Residency, AReadBehindLaterKernelsDoesNotHoldUpAnEviction) {
  Rig rig(16, 64);
  const auto buffers = rig.make(20);
  rig.loop(buffers, 10);
  const auto leaving = std::ranges::find_if(buffers, [&](const Buffer<Cell>& buffer) {
    rig.program["add"].run(Rig::cells, buffer, 1);
    return buffer.place() == Place::host;
  });
  ASSERT_NE(leaving, buffers.end());

  const ClEvent gate(clCreateUserEvent(rig.device.context(), nullptr));
  cl_event awaited = gate.get();
  ASSERT_EQ(clEnqueueBarrierWithWaitList(rig.device.queue(), 1, &awaited, nullptr), CL_SUCCESS);
  std::promise<void> may_open;
  const std::jthread opener([awaited, signal = may_open.get_future()] {
    signal.wait_for(std::chrono::seconds(20));
    clSetUserEventStatus(awaited, CL_COMPLETE);
  });
  const Readback<Cell> readback = leaving->read_async();
  leaving->evict();
  EXPECT_FALSE(readback.ready());
  may_open.set_value();

  // The loop reuses the block, which must keep its contents until they have been read.
  rig.loop(buffers, 1);
  EXPECT_EQ(readback.get()[0], 1000 * (leaving - buffers.begin()) + 11);
}

TEST(Residency, ALoopThatWritesThroughTheDiskKeepsTwoWriteBacksAhead) {
  Rig rig(16, 0);
  const auto buffers = rig.make(20);
  EXPECT_EQ(steady_frames(rig, buffers, Access::read_write).evictions, 10 * 8U);
  EXPECT_TRUE(Rig::hold(buffers, 20));
}

TEST(Residency, LruReloadsEverythingOnALoopOneBufferTooLarge) {
  Rig rig(4, 16, Policy::lru);
  EXPECT_EQ(steady_frames(rig, rig.make(5), Access::read).uploaded, 50 * Rig::unit);
}

TEST(Residency, ABufferThatIsAlwaysOverwrittenIsNeverUploaded) {
  Rig rig(4, 16);
  const auto buffers = rig.make(8);
  for (int frame = 0; frame < 5; ++frame) {
    for (Cell i = 0; i < buffers.size(); ++i) {
      rig.program["count_from"].run(Rig::cells, overwrite(buffers[i]), 1000 * i + frame);
    }
    rig.device.end_frame();
  }
  EXPECT_EQ(rig.device.stats().uploaded, 0U);
  EXPECT_TRUE(Rig::hold(buffers, 4));
}

TEST(Residency, ABufferPassedTwiceMergesItsAccess) {
  Rig rig(1, 16);
  const auto buffer = rig.make(1)[0];
  buffer.evict();
  rig.program["twice"].run(Rig::cells, buffer, overwrite(buffer));
  buffer.evict();
  EXPECT_EQ(buffer.read()[21], 42U);
}

TEST(Residency, AReadBufferKeepsItsHostCopyAndOneThatIsKnownToChangeDoesNot) {
  Rig rig(1, 16);
  const auto buffer = rig.make(1)[0];
  buffer.evict();
  rig.program["look"].run(1, buffer);
  EXPECT_EQ(rig.device.stats().host, Rig::unit);
  rig.program["add"].run(1, buffer, 1);
  buffer.evict();
  rig.program["add"].run(1, buffer, 1);
  EXPECT_EQ(rig.device.stats().host, 0U);
  EXPECT_EQ(buffer.read()[0], 2U);
}

TEST(Residency, PinnedAndHighPriorityBuffersStay) {
  Rig rig(4, 16);
  const auto buffers = rig.make(8);
  buffers[5].pin();
  buffers[6].set_priority(Priority::high);
  rig.loop(buffers, 1);
  const std::vector<BufferInfo> before = rig.device.buffers();
  rig.loop(buffers, 5);
  buffers[5].evict();
  EXPECT_EQ(rig.device.buffers()[5].evictions, before[5].evictions);
  EXPECT_EQ(rig.device.buffers()[6].evictions, before[6].evictions);

  buffers[5].unpin();
  const Reservation all = rig.device.reserve("target", 4 * Rig::unit);
  EXPECT_EQ(buffers[5].place(), Place::host);
  EXPECT_TRUE(Rig::hold(buffers, 6));
}

TEST(Residency, RequestedPrefetchesDoNotDisplaceEachOther) {
  Rig rig(2, 16);
  const auto buffers = rig.make(5);
  for (const auto& buffer : buffers) buffer.evict();
  rig.program["look"].run(1, buffers[4]);
  EXPECT_TRUE(buffers[0].prefetch());
  EXPECT_TRUE(buffers[1].prefetch());
  EXPECT_FALSE(buffers[2].prefetch());
  const Bytes uploaded = rig.device.stats().uploaded;
  rig.program["twice"].run(Rig::cells, buffers[0], buffers[1]);
  EXPECT_EQ(rig.device.stats().uploaded, uploaded);
  EXPECT_EQ(buffers[1].read()[4], 8U);
}

TEST(Residency, HundredThousandBuffersFitASmallBudget) {
  Rig rig({.memory = {.budget = 4 * kib, .host_budget = 64 * mib}});
  std::vector<Buffer<Cell>> buffers;
  for (Cell i = 0; i < 100000; ++i) {
    buffers.push_back(rig.device.buffer<Cell>("small", 1));
    buffers.back().write({&i, 1});
  }
  for (const Cell i : {0, 5000, 99999}) {
    rig.program["add"].run(1, buffers[i], 1);
    EXPECT_EQ(buffers[i].read()[0], i + 1);
  }
  EXPECT_EQ(rig.device.stats().peak, 4 * kib);
}

TEST(Source, IsDroppedRatherThanWrittenBackUntilAWriteDetachesIt) {
  Rig rig(1, 0);
  int calls = 0;
  const auto brick = rig.device.buffer<Cell>("brick", Rig::cells, [&](std::span<Cell> out) {
    std::ranges::fill(out, 7);
    ++calls;
  });
  rig.program["look"].run(1, brick);
  brick.evict();
  EXPECT_EQ(brick.place(), Place::source);
  EXPECT_EQ(rig.device.stats().downloaded, 0U);
  rig.program["add"].run(Rig::cells, brick, 1);
  brick.evict();
  EXPECT_EQ(brick.read(), Cells(Rig::cells, 8));
  EXPECT_EQ(calls, 2);
}

TEST(Source, ThatKeepsComingBackIsCachedOnTheHost) {
  Rig rig(1, 4);
  int calls = 0;
  const auto brick = rig.device.buffer<Cell>("brick", Rig::cells, [&](std::span<Cell>) { ++calls; });
  for (int round = 0; round < 5; ++round) {
    rig.program["look"].run(1, brick);
    brick.evict();
  }
  EXPECT_EQ(calls, 2);
}

TEST(Source, ThatThrowsFailsTheLaunchAndCanBeTriedAgain) {
  Rig rig(2, 4);
  const auto other = rig.make(1)[0];
  bool misbehaves = true;
  const auto brick = rig.device.buffer<Cell>("brick", Rig::cells, [&](std::span<Cell> out) {
    if (misbehaves) other.fill(0);
    std::ranges::fill(out, 7);
  });
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"the source of 'brick'"},
                         [&] { rig.program["mix_in"].run(Rig::cells, brick, other); }));
  misbehaves = false;
  rig.program["mix_in"].run(Rig::cells, brick, other);
  EXPECT_EQ(other.read()[2], 13U);
}

TEST(Journal, CountsEachMomentOnceAndTimesTheDevice) {
  Rig rig({.memory = {.budget = Rig::unit, .host_budget = mib}, .profile = true});
  const auto buffers = rig.make(2);
  rig.loop(buffers, 3);
  rig.device.finish();
  const FrameTimes& frame = detail::journal_of(rig.device).frames().at(1);
  EXPECT_LE(std::accumulate(frame.host.begin(), frame.host.end(), Milliseconds{}), frame.total);
  std::vector<std::string> timed;
  for (const JournalEntry& entry : detail::journal_of(rig.device).entries()) {
    if (entry.on_device && entry.frame == 1)
      timed.push_back(std::string(to_string(entry.activity)) + ' ' + entry.text);
  }
  EXPECT_THAT(timed, testing::UnorderedElementsAre("eviction b1", "restore b0", "kernel add", "eviction b0",
                                                   "restore b1", "kernel add"));
}

}  // namespace tandem::test
