// Dead data and unchanged data do not cross the link.

#include <tandem/compute/detail/replay.hpp>

#include "fixture.hpp"

namespace tandem::test {

TEST(Discarding, GivesZerosWhereverTheContentsWereAndMovesNothing) {
  Rig rig(3, 1);
  auto buffers = rig.make(6);
  buffers.push_back(
      rig.device.buffer<Cell>("sourced", Rig::cells, [](std::span<Cell> cells) { cells[0] = 1; }));
  buffers[5].pin();
  const Readback<Cell> earlier = buffers[5].read_async();
  rig.device.finish();
  const MemoryStats before = rig.device.stats();
  ASSERT_TRUE(before.host != 0 && before.disk != 0);
  for (const Buffer<Cell>& buffer : buffers) buffer.discard();
  const MemoryStats after = rig.device.stats();
  EXPECT_EQ(after.host + after.disk, 0U);
  EXPECT_EQ(after.compute, Rig::unit) << "only the pinned buffer keeps its memory";
  EXPECT_EQ(after.uploaded + after.downloaded, before.uploaded + before.downloaded);
  EXPECT_TRUE(std::ranges::equal(earlier.get(), counting(Rig::cells, 5000)));
  for (const Buffer<Cell>& buffer : buffers) {
    rig.program["add"].run(Rig::cells, buffer, 2);
    EXPECT_EQ(buffer.read(), Cells(Rig::cells, 2));
  }
}

TEST(Discarding, ALaunchReadsWhatItConsumes) {
  for (const bool check : {false, true}) {
    Rig rig({.check = check});
    const auto buffers = rig.make(2);
    rig.program["add_from"].run(Rig::cells, consume(buffers[1]), buffers[0]);
    EXPECT_EQ(buffers[0].read()[7], 7U + 1007);
    EXPECT_EQ(buffers[1].place(), Place::zeros);
    EXPECT_TRUE(fails_with(ErrorCode::argument_mismatch, {"consumed"},
                           [&] { rig.program["add"].run(1, consume(buffers[0]), consume(1)); }));
    EXPECT_EQ(buffers[0].read()[7], 7U + 1007) << "a launch that throws consumes nothing";
    rig.program["look"].run(0, consume(buffers[0]));
    EXPECT_EQ(buffers[0].read(), Cells(Rig::cells));
  }
}

TEST(Discarding, APingPongNeedsRoomForLittleMoreThanOneOfItsArrays) {
  for (const auto& [room, streamed] : {std::pair(17U, 0U), std::pair(13U, 8U)}) {
    Rig rig(room, 64);
    std::string trace;
    detail::record_uses(rig.device, [&](std::string_view line) { trace += line; });
    auto from = rig.make(16);
    auto to = rig.make(16);
    for (const Buffer<Cell>& slab : to) slab.discard();
    MemoryStats before;
    for (int frame = 0; frame < 10; ++frame) {
      before = rig.device.stats();
      for (std::size_t i = 0; i < from.size(); ++i)
        rig.program["twice"].run(Rig::cells, consume(from[i]), overwrite(to[i]));
      std::swap(from, to);
      rig.device.end_frame();
    }
    EXPECT_LE(rig.device.stats().uploaded - before.uploaded, streamed * Rig::unit);
    EXPECT_LE(rig.device.stats().downloaded - before.downloaded, streamed * Rig::unit);
    EXPECT_EQ(rig.device.stats().allocations, before.allocations);
    EXPECT_EQ(from[3].read()[1], 3001U << 10);
    EXPECT_LE(replay(trace, "trace", Policy::forecast).downloaded, (16 + 10 * streamed) * Rig::unit);
  }
}

TEST(PortedKernels, DoNotWriteBackWhatTheyOnlyRead) {
  Rig rig(6, 64);
  const auto constants = rig.make(12);
  const auto sums = rig.device.buffer<Cell>("sums", Rig::cells);
  MemoryStats before;
  for (int frame = 0; frame < 8; ++frame) {
    if (frame == 4) before = rig.device.stats();
    for (const Buffer<Cell>& constant : constants) rig.program["add_from"].run(Rig::cells, constant, sums);
    rig.device.end_frame();
  }
  EXPECT_GT(rig.device.stats().uploaded, before.uploaded);
  EXPECT_EQ(rig.device.stats().downloaded, before.downloaded);
  EXPECT_EQ(sums.read()[0], 8U * 66000);
  // The same signature may write after all, if only one cell.
  for (const Buffer<Cell>& constant : constants) rig.program["add"].run(Range(1).offset_by(99), constant, 1);
  for (Cell i = 0; i < constants.size(); ++i) EXPECT_EQ(constants[i].read()[99], 1000 * i + 100);
}

}  // namespace tandem::test
