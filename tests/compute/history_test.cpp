// Rings of buffers, whether they are plain ones or a History.

#include <cmath>
#include <functional>

#include <tandem/compute/detail/replay.hpp>
#include <tandem/compute/history.hpp>

#include "fixture.hpp"

namespace tandem::test {

enum class Filler { host, kernel };

/// A cine loop of 50 buffers with room for 20. Each frame replaces one, and then reads it.
struct Cine : Rig {
  static constexpr std::size_t length = 50;

  Cine(Filler how, Policy policy) : Rig(20, 100, policy), filler(how) {
    for (std::size_t i = 0; i < length; ++i) ring.push_back(device.buffer<Cell>("ring", cells));
  }

  /// These two return what they have added to the counters.
  MemoryStats record(std::size_t count) {
    return counted(count, [&](std::size_t) {
      const Buffer<Cell>& buffer = ring[frames % length];
      filler == Filler::host ? buffer.write(counting(cells, frames))
                             : program["count_from"].run(cells, overwrite(buffer), frames);
      program["look"].run(1, buffer);
      ++frames;
    });
  }
  MemoryStats scrub_back(std::size_t count) {
    return counted(count,
                   [&](std::size_t step) { program["look"].run(1, ring[(frames - 1 - step) % length]); });
  }

  MemoryStats counted(std::size_t count, const std::function<void(std::size_t)>& frame) {
    const MemoryStats before = device.stats();
    for (std::size_t step = 0; step < count; ++step) {
      frame(step);
      device.end_frame();
    }
    const MemoryStats after = device.stats();
    return {.uploaded = after.uploaded - before.uploaded,
            .downloaded = after.downloaded - before.downloaded,
            .restores = after.restores - before.restores};
  }

  Filler filler;
  std::vector<Buffer<Cell>> ring;
  Cell frames = 0;
};

class RingFilledBy : public testing::TestWithParam<Filler> {};

TEST_P(RingFilledBy, MovesNoMoreThanLruAndKeepsItsNewestOnTheDeviceInEveryLap) {
  Cine cine(GetParam(), Policy::forecast);
  Cine lru(GetParam(), Policy::lru);
  // Scrubs over the same buffers in three laps running would count as a part of the loop.
  for (const std::size_t frames : {35, 50, 73, 200, 50, 77, 50, 61}) {
    SCOPED_TRACE(testing::Message() << "from frame " << cine.frames);
    const MemoryStats moved = cine.record(frames);
    EXPECT_EQ(moved.uploaded, GetParam() == Filler::host ? frames * Rig::unit : 0);
    // The write-backs that make room ahead of a kernel may be up to four early.
    EXPECT_LE(moved.downloaded,
              lru.record(frames).downloaded + (GetParam() == Filler::kernel ? 4 * Rig::unit : 0));
    EXPECT_EQ(cine.scrub_back(15).restores, 0U);
    lru.scrub_back(15);
  }
  for (Cell back = 1; back <= Cine::length; ++back)
    ASSERT_EQ(cine.ring[(cine.frames - back) % Cine::length].read(),
              counting(Rig::cells, cine.frames - back));
}

TEST_P(RingFilledBy, ItsTraceReplaysToTheSameUploads) {
  Cine cine(GetParam(), Policy::forecast);
  std::string trace;
  detail::record_uses(cine.device, [&](std::string_view line) { trace += line; });
  const Bytes uploaded = cine.record(230).uploaded + cine.scrub_back(15).uploaded;
  EXPECT_EQ(replay(trace, "ring").uploaded, uploaded);
  EXPECT_EQ(replay(trace, "ring", Policy::lru).uploaded, uploaded);
}

INSTANTIATE_TEST_SUITE_P(Both, RingFilledBy, testing::Values(Filler::host, Filler::kernel));

TEST(Ring, ThatHasStoppedRecordingPlaysAsALoopDoes) {
  Cine cine(Filler::host, Policy::forecast);
  cine.record(150);
  const auto lap = [&] {
    return cine.counted(Cine::length, [&](std::size_t i) { cine.program["look"].run(1, cine.ring[i]); });
  };
  for (int i = 0; i < 4; ++i) lap();
  EXPECT_LE(lap().restores, Cine::length - 20 + 3);
}

TEST(History, KeepsTheNumbersOfItsMomentsAsItMovesOn) {
  History<int> history(3);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"no moment"}, [&] { history.newest(); }));
  for (int moment = 100; moment < 105; ++moment) history.push(moment);
  EXPECT_TRUE(history.is_full());
  EXPECT_EQ(history.oldest(), 102);
  EXPECT_EQ(history.at(3), 103);
  EXPECT_EQ(history.at(0), 102);
  EXPECT_EQ(history.at(99), 104);
  EXPECT_EQ(history.number_at(0.5), 3U);
  EXPECT_EQ(history.number_at(NAN), 2U);
  EXPECT_EQ(history.share_of(3), 0.5);
  EXPECT_EQ(history.share_of(0), 0.0);
}

TEST(History, OfAStreamKeepsTheNewestOnTheDeviceAndPrefetchesAlongAScrub) {
  Rig rig(20, 200);
  const Stream<Cell> stream(rig.device, "camera", Rig::cells);
  History<Stream<Cell>::Frame> history(100);
  const auto record_and_count_newest_resident = [&](int frames) {
    for (int i = 0; i < frames; ++i) {
      stream.take().commit(i);
      history.push(stream.next().value());
      rig.device.end_frame();
    }
    std::uint64_t count = 0;
    while (history.at(history.newest().number - count).values.place() == Place::device) ++count;
    return count;
  };
  EXPECT_GE(record_and_count_newest_resident(250), 19U);

  const MemoryStats before = rig.device.stats();
  for (std::uint64_t number = 249; number > 160; number -= 3) {
    rig.program["look"].run(1, history.visit(number).values);
    if (number < 243) EXPECT_EQ(history.at(number - 3).values.place(), Place::device) << number;
    rig.device.end_frame();
  }
  const MemoryStats after = rig.device.stats();
  EXPECT_GT(after.restores, before.restores + 20);
  EXPECT_EQ(after.prefetches - before.prefetches, after.restores - before.restores);
  EXPECT_GE(record_and_count_newest_resident(25), 17U);

  const std::uint64_t prefetches = rig.device.stats().prefetches;
  for (const std::uint64_t number : {180, 190, 208, 215, 240}) history.visit(number);
  EXPECT_EQ(rig.device.stats().prefetches, prefetches) << "uneven jumps foretell nothing";
}

}  // namespace tandem::test
