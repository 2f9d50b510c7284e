#include <random>

#include <support/test_driver.hpp>

#include "fixture.hpp"

namespace tandem::test {
namespace {

constexpr Bytes packed_unit = 256 * kib;
constexpr std::size_t packed_cells = packed_unit / sizeof(Cell);

DeviceOptions packing_with(Bytes units, Bytes host_units = 256) {
  return {.memory = {.budget = units * packed_unit,
                     .host_budget = host_units * packed_unit,
                     .packing = Packing::on}};
}

// `lanes` random walks, interleaved, whose steps are below `2^bits`.
template <class T>
std::vector<std::byte> random_walks(Bytes bytes, std::size_t lanes, unsigned bits, unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::vector<T> values(bytes / sizeof(T) + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto any = static_cast<std::uint32_t>(random() << 16 ^ random());
    values[i] =
        static_cast<T>(i < lanes ? any : values[i - lanes] + (any >> (32 - bits)) - (1U << (bits - 1)));
  }
  const std::span<const std::byte> all = std::as_bytes(std::span(values));
  return {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(bytes)};
}

std::vector<Buffer<Cell>> make_walks(Rig& rig, unsigned count, unsigned bits) {
  std::vector<Buffer<Cell>> buffers;
  const std::vector<std::byte> contents = random_walks<Cell>(packed_unit, 1, bits);
  for (unsigned i = 0; i < count; ++i) {
    buffers.push_back(rig.device.buffer<Cell>("walk", packed_cells));
    buffers.back().untyped().write(contents);
  }
  return buffers;
}

struct FrameCost {
  Bytes uploaded = 0;
  Bytes downloaded = 0;
  std::uint64_t allocations = 0;
  std::uint64_t evictions = 0;
};

// The cost of a frame of a loop, once it has settled.
FrameCost cost_of_loop(const DeviceOptions& options, unsigned buffers, unsigned bits, Access access) {
  Rig rig(options);
  const auto walks = make_walks(rig, buffers, bits);
  const Cell first = walks[0].read()[0];
  rig.loop(walks, 6, access);
  const MemoryStats before = rig.device.stats();
  rig.loop(walks, 2, access);
  const MemoryStats after = rig.device.stats();
  for (const Buffer<Cell>& walk : walks) EXPECT_EQ(walk.read()[0], first + (access == Access::read ? 0 : 8));
  EXPECT_LE(after.peak, after.budget);
  return {(after.uploaded - before.uploaded) / 2, (after.downloaded - before.downloaded) / 2,
          (after.allocations - before.allocations) / 2, (after.evictions - before.evictions) / 2};
}

}  // namespace

TEST(Packing, IsLosslessOnTheDeviceAndTheHostForEachKindOfData) {
  constexpr Bytes bytes = packed_unit + 333;
  const std::vector<std::vector<std::byte>> kinds{
      random_walks<std::uint8_t>(bytes, 1, 2), random_walks<std::uint16_t>(bytes, 1, 5),
      random_walks<Cell>(bytes, 1, 9),         random_walks<Cell>(bytes, 2, 9),
      random_walks<Cell>(bytes, 3, 9),         random_walks<Cell>(bytes, 4, 9)};
  Rig rig(packing_with(8));
  for (const std::vector<std::byte>& contents : kinds) {
    SCOPED_TRACE(&contents - kinds.data());
    const UntypedBuffer buffer = rig.device.untyped_buffer("data", bytes);
    buffer.write(contents);
    const Bytes downloaded = rig.device.stats().downloaded;
    buffer.evict();
    const Bytes packed = rig.device.buffers().back().packed;
    EXPECT_TRUE(packed > bytes / 4 && packed < bytes / 2) << packed;
    EXPECT_EQ(rig.device.stats().downloaded - downloaded, packed);
    EXPECT_EQ(rig.device.stats().saved_by_packing, bytes - packed);
    EXPECT_EQ(buffer.place(), Place::host);
    const auto holds = [&](ByteRange range) {
      std::vector<std::byte> part(range.size);
      buffer.read(part, range.offset);
      return std::ranges::equal(part, std::span(contents).subspan(range.offset, range.size));
    };
    for (const ByteRange range : {ByteRange{0, bytes}, {511, 3}, {bytes - 400, 100}, {bytes - 5, 5}})
      EXPECT_TRUE(holds(range));
    buffer.pin();
    EXPECT_TRUE(holds({0, bytes}));
  }
  EXPECT_EQ(rig.device.stats().saved_by_packing, 0U);
}

TEST(Packing, KeepsALoopOverTwiceTheBudgetOnTheDevice) {
  for (const Access access : {Access::read, Access::read_write}) {
    const FrameCost cost = cost_of_loop(packing_with(16), 32, 6, access);
    EXPECT_EQ(cost.uploaded + cost.downloaded, 0U);
    EXPECT_LE(cost.allocations, 2U);
  }
}

TEST(Packing, SendsWhatStillDoesNotFitSmall) {
  for (const Access access : {Access::read, Access::read_write}) {
    // Each buffer packs to half, and the budget holds 16 of those 24. Unpacked, 34 would cross.
    const FrameCost cost = cost_of_loop(packing_with(16), 48, 14, access);
    EXPECT_LE(cost.uploaded, 14 * packed_unit);
    EXPECT_LE(cost.downloaded, access == Access::read ? 0 : 14 * packed_unit);
    EXPECT_LE(cost.allocations, 2U);
  }
}

TEST(Packing, LeavesNoiseAlone) {
  DeviceOptions off = packing_with(16);
  off.memory.packing = Packing::off;
  for (const Access access : {Access::read, Access::read_write})
    EXPECT_LE(cost_of_loop(packing_with(16), 32, 32, access).evictions,
              cost_of_loop(off, 32, 32, access).evictions);
}

TEST(Packing, EndsOnceTheBudgetHoldsTheLoop) {
  Rig rig(packing_with(24));
  const auto walks = make_walks(rig, 24, 6);
  rig.device.set_budget(12 * packed_unit);
  rig.loop(walks, 3, Access::read);
  ASSERT_NE(rig.device.stats().packed, 0U);
  rig.device.set_budget(24 * packed_unit);
  rig.loop(walks, 3, Access::read);
  const std::uint64_t evictions = rig.device.stats().evictions;
  rig.loop(walks, 2, Access::read);
  EXPECT_EQ(rig.device.stats().evictions, evictions);
  EXPECT_EQ(rig.device.stats().saved_by_packing, 0U);
}

TEST(Packing, RunsAtTheFloorAndThroughTheDisk) {
  Rig rig(packing_with(8, 0));
  const auto walks = make_walks(rig, 2, 6);
  const Cells before = walks[0].read();
  walks[0].evict();
  EXPECT_EQ(walks[0].place(), Place::disk);
  EXPECT_LT(rig.device.stats().disk, packed_unit / 2);
  const Reservation rest = rig.device.reserve("the rest", 7 * packed_unit);
  rig.program["add"].run(1, walks[0], 1);
  EXPECT_EQ(rig.device.stats().peak, 8 * packed_unit);
  EXPECT_EQ(rig.device.buffers().front().packed, 0U) << "it is not unpacked on the host again";
  EXPECT_EQ(walks[0].read()[0], before[0] + 1);
  EXPECT_EQ(walks[0].read().back(), before.back());
}

TEST(Packing, ARefusalOnlyLeavesTheBufferUnpacked) {
  for (const char* call : {"clBuildProgram", "clEnqueueNDRangeKernel", "clCreateBuffer"}) {
    TestDriver driver({.discrete = true});
    Rig rig(packing_with(8));
    const auto walk = make_walks(rig, 1, 6)[0];
    const Cells before = walk.read();
    driver.inject({.call = call, .nth = call == std::string_view("clBuildProgram") ? 1U : 2U});
    walk.evict();
    EXPECT_EQ(driver.counters().faults, 1U) << call;
    EXPECT_EQ(rig.device.stats().saved_by_packing, 0U) << call;
    EXPECT_TRUE(walk.read() == before) << call;
  }
}

}  // namespace tandem::test
