#include <array>
#include <thread>

#include "fixture.hpp"

namespace tandem::test {

TEST(Buffer, ReadsAsZerosAndTakesNoMemoryWhenNew) {
  Device device;
  const auto buffer = device.buffer<Cell>("fresh", 1000);
  EXPECT_EQ(buffer.read(), Cells(1000));
  EXPECT_EQ(buffer.place(), Place::zeros);
  EXPECT_EQ(device.stats().used(), 0U);
}

TEST(Buffer, ANewOneNeverShowsWhatItsMemoryHeldBefore) {
  Rig rig;
  rig.make(1);
  const auto fresh = rig.device.buffer<Cell>("fresh", Rig::cells);
  rig.program["add"].run(Rig::cells, fresh, 5);
  EXPECT_EQ(rig.device.stats().allocations, 1U);
  EXPECT_EQ(fresh.read(), Cells(Rig::cells, 5));
}

// Each operation on a part, with the contents in each place.
class BufferAt : public testing::TestWithParam<Place> {
 protected:
  Buffer<Cell> make(Cell first) {
    if (GetParam() == Place::source) {
      return device.buffer<Cell>("b", 8,
                                 [first](std::span<Cell> out) { std::iota(out.begin(), out.end(), first); });
    }
    const auto buffer = device.buffer<Cell>("b", 8);
    buffer.write(counting(8, first));
    if (GetParam() != Place::device) buffer.evict();
    EXPECT_EQ(buffer.place(), GetParam());
    return buffer;
  }

  Device device{{.memory = {.host_budget = GetParam() == Place::disk ? 0 : mib}}};
};

TEST_P(BufferAt, WritesARange) {
  const auto buffer = make(0);
  buffer.write(Cells{50, 51}, 3);
  buffer.evict();
  EXPECT_EQ(buffer.read(), (Cells{0, 1, 2, 50, 51, 5, 6, 7}));
}

TEST_P(BufferAt, ReadsARangeWithoutMovingIt) {
  const auto buffer = make(10);
  Cells part(3);
  buffer.read(part, 4);
  EXPECT_EQ(part, (Cells{14, 15, 16}));
  EXPECT_EQ(buffer.place(), GetParam());
}

TEST_P(BufferAt, FillsARange) {
  const auto buffer = make(0);
  buffer.fill(9, {1, 2});
  buffer.evict();
  EXPECT_EQ(buffer.read(), (Cells{0, 9, 9, 3, 4, 5, 6, 7}));
}

TEST_P(BufferAt, CopiesARange) {
  const auto to = make(0);
  to.copy_from(make(100), {5, 3}, 1);
  to.copy_from(to, {0, 2}, 6);
  EXPECT_EQ(to.read(), (Cells{0, 105, 106, 107, 4, 5, 0, 105}));
}

TEST_P(BufferAt, ReadsAsynchronouslyWhatItHeldWhenAsked) {
  const auto buffer = make(20);
  const Readback<Cell> readback = buffer.read_async({2, 2});
  buffer.fill(1);
  EXPECT_THAT(Cells(readback.get().begin(), readback.get().end()), testing::ElementsAre(22, 23));
  EXPECT_TRUE(readback.ready());
}

INSTANTIATE_TEST_SUITE_P(Places, BufferAt,
                         testing::Values(Place::device, Place::host, Place::disk, Place::source),
                         testing::PrintToStringParamName());

TEST(Buffer, FillsWithAPatternThatDriversRefuse) {
  using Triple = std::array<Cell, 3>;
  Device device;
  const auto buffer = device.buffer<Triple>("triples", 30001);
  buffer.fill({1, 2, 3}, {1, 29999});
  std::vector<Triple> expected(30001, {1, 2, 3});
  expected.front() = expected.back() = {};
  EXPECT_TRUE(buffer.read() == expected);
}

TEST(Buffer, ClearedToZerosIsEvictedWithoutATransfer) {
  Rig rig(4, 4);
  const auto buffer = rig.make(1)[0];
  buffer.fill(0);
  buffer.evict();
  EXPECT_EQ(rig.device.stats().downloaded, 0U);
  EXPECT_EQ(buffer.read(), Cells(Rig::cells));
}

TEST(Buffer, RejectsRangesOutsideItByName) {
  Device device;
  const auto buffer = device.buffer<Cell>("field", 4);
  const auto rejects = [](auto action) {
    return fails_with(ErrorCode::invalid_argument, {"'field'"}, action);
  };
  EXPECT_TRUE(rejects([&] { buffer.write(Cells(5)); }));
  EXPECT_TRUE(rejects([&] { buffer.write(Cells(1), SIZE_MAX / 4 + 1); }));
  EXPECT_TRUE(rejects([&] { buffer.fill(1, {2, SIZE_MAX}); }));
  EXPECT_TRUE(rejects([&] { buffer.read_async({4, 1}); }));
  EXPECT_TRUE(rejects([&] { buffer.copy_from(buffer, {0, 2}, 1); }));
}

TEST(Buffer, OverOneAllocationSaysToChunkIt) {
  Device device;
  EXPECT_TRUE(fails_with(ErrorCode::too_large, {"'vast'", "ChunkedBuffer"},
                         [&] { device.buffer<Cell>("vast", SIZE_MAX / 2); }));
}

TEST(Buffer, MayBeEmpty) {
  Rig rig;
  const auto empty = rig.device.buffer<Cell>("empty", 0);
  rig.program["add"].run(0, empty, 1);
  rig.program["look"].run(1, empty);
  empty.fill(3);
  empty.pin();
  EXPECT_EQ(empty.lease().memory(), nullptr);
  EXPECT_TRUE(empty.read().empty());
  EXPECT_TRUE(empty.read_async().get().empty());
}

TEST(ChunkedBuffer, SplitsRangesAcrossChunks) {
  Rig rig;
  const auto array = rig.device.chunked_buffer<Cell>("array", 10, 4);
  ASSERT_EQ(array.chunk_count(), 3U);
  EXPECT_EQ(array.chunk(2).name(), "array[2]");
  array.write(counting(7, 1), 2);
  array.fill(50, {3, 2});
  for (const auto& chunk : array) rig.program["add"].run(chunk.size(), chunk, 100);
  EXPECT_EQ(array.read(), (Cells{100, 100, 101, 150, 150, 104, 105, 106, 107, 100}));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'array'"}, [&] { array.write(Cells(2), 9); }));
}

TEST(ChunkedBuffer, TellsItsSourceWhereEachChunkStarts) {
  Device device;
  const auto array = device.chunked_buffer<Cell>("array", 10, 4, [](std::size_t first, std::span<Cell> out) {
    std::iota(out.begin(), out.end(), static_cast<Cell>(first));
  });
  EXPECT_EQ(array.read(), counting(10));
}

TEST(DynamicBuffer, HasItsElementTypeCheckedAtALaunch) {
  Rig rig;
  const DynamicBuffer cells = rig.device.buffer("cells", {ScalarKind::unsigned_integer, 4, 4}, 5);
  EXPECT_EQ(cells.size(), 5U);
  rig.program["count_from"].run(5, overwrite(cells), 7);
  EXPECT_EQ(Buffer<Cell>(cells).read(), counting(5, 7));

  const DynamicBuffer floats = rig.device.buffer("floats", {ScalarKind::floating, 4, 4}, 5);
  EXPECT_TRUE(
      fails_with(ErrorCode::argument_mismatch, {"'floats'"}, [&] { rig.program["add"].run(5, floats, 1); }));
  rig.program["add"].run(5, floats.untyped(), 1);
  EXPECT_EQ(Buffer<Cell>(floats).read(), Cells(5, 1));
}

TEST(DynamicBuffer, RefusesATypeThatCannotExist) {
  Device device;
  for (const ValueType type : {ValueType{ScalarKind::structure, 0, 0}, ValueType{ScalarKind::floating, 0, 4},
                               ValueType{ScalarKind::floating, 4, 6}}) {
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'odd'"}, [&] { device.buffer("odd", type, 1); }));
    EXPECT_TRUE(
        fails_with(ErrorCode::invalid_argument, {"'odd'"}, [&] { device.chunked_buffer("odd", type, 1); }));
  }
}

TEST(DynamicChunkedBuffer, CountsInElementsAndTakesOnlyWholeOnes) {
  Rig rig;
  const DynamicChunkedBuffer array = rig.device.chunked_buffer(
      "array", value_type_of<Cell>(), 10, 4, [](std::size_t first, std::span<std::byte> out) {
        const Cells cells = counting(out.size() / sizeof(Cell), static_cast<Cell>(first));
        std::ranges::copy(std::as_bytes(std::span(cells)), out.begin());
      });
  for (const DynamicBuffer& chunk : array) rig.program["add"].run(chunk.size(), chunk, 100);
  const Cells written = {1, 2, 3};
  array.write(std::as_bytes(std::span(written)), 3);
  array.fill(std::as_bytes(std::span(written).first(1)), {7, 2});
  Cells found(9);
  array.read(std::as_writable_bytes(std::span(found)), 1);
  EXPECT_EQ(found, (Cells{101, 102, 1, 2, 3, 106, 1, 1, 109}));

  const std::array<std::byte, 2> half{};
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'array'", "whole"}, [&] { array.write(half); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"'array'", "2 bytes"}, [&] { array.fill(half, {0, 1}); }));
}

TEST(Lifetime, HandlesThatOutliveTheDeviceThrowByName) {
  Buffer<Cell> buffer;
  Kernel kernel;
  Reservation reservation;
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"empty handle"}, [&] { buffer.fill(1); }));
  {
    Rig rig;
    buffer = rig.make(1)[0];
    kernel = rig.program["add"];
    reservation = rig.device.reserve("target", kib);
  }
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"'b0'"}, [&] { buffer.fill(1); }));
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"'basics.cl'"}, [&] { kernel.run(1, buffer, 1); }));
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"'target'"}, [&] { reservation.resize(0); }));
}

TEST(Lifetime, AnotherThreadMayDropAHandleButNotUseIt) {
  Rig rig;
  std::thread([buffer = rig.make(1)[0]]() mutable {
    EXPECT_TRUE(fails_with(ErrorCode::wrong_thread, {"'b0'"}, [&] { buffer.fill(1); }));
    buffer = {};
  }).join();
  EXPECT_EQ(rig.device.stats().compute, 0U);
  EXPECT_TRUE(rig.device.buffers().empty());
}

TEST(Lifetime, ABufferOfAnotherDeviceIsRejected) {
  Rig rig;
  Device other;
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'stray'", "another Device"},
                         [&] { rig.program["look"].run(1, other.buffer<Cell>("stray", 1)); }));
}

}  // namespace tandem::test
