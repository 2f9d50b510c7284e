#include <tandem/compute/detail/cl_handle.hpp>

#include "fixture.hpp"

namespace tandem::test {

class CheckMode : public testing::Test {
 protected:
  Device device{{.memory = {.host_budget = mib}, .check = true}};
  Program program = device.program("arguments.cl", {.embedded = compute_kernels()});
  Program promises = device.program("promises.cl", {.embedded = compute_kernels()});
  Buffer<Cell> cells = device.buffer<Cell>("cells", 32);
};

TEST_F(CheckMode, CatchesAWriteThroughConstAndKeepsIt) {
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'add_through_const'", "'cells'", "const"},
                         [&] { promises["add_through_const"].run(32, cells); }));
  cells.evict();
  EXPECT_EQ(cells.read(), Cells(32, 1));
}

TEST_F(CheckMode, CatchesAWriteUnderALeaseForReading) {
  cells.lease(Access::read);
  EXPECT_NO_THROW(device.finish());
  {
    const Lease lease = cells.lease(Access::read);
    const Cell value = 9;
    check_cl(clEnqueueFillBuffer(lease.queue(), lease.memory(), &value, sizeof value, 0, cells.bytes(), 0,
                                 nullptr, nullptr),
             "clEnqueueFillBuffer");
  }
  EXPECT_TRUE(
      fails_with(ErrorCode::access_violation, {"'cells'", "lease(Access::read)"}, [&] { cells.read(); }));
  EXPECT_EQ(cells.read(), Cells(32, 9));
}

TEST_F(CheckMode, PassesADeclaredWriteDuringALeaseForReading) {
  {
    const Lease lease = cells.lease(Access::read);
    cells.fill(4);
  }
  EXPECT_EQ(cells.read(), Cells(32, 4));
}

TEST_F(CheckMode, CatchesAnOverwriteThatMissesAPart) {
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'in_pairs'", "'cells'", "byte 120"},
                         [&] { program["in_pairs"].run(30, overwrite(cells)); }));
  const auto image = device.image<float>("image", {2, 2});
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'image'"},
                         [&] { program["paint"].run({2, 1}, overwrite(image), 1.0F); }));
  EXPECT_THAT(image.read(), testing::ElementsAre(1, 1, 0, 0));
}

TEST_F(CheckMode, CatchesUnwrittenShortsAndLeavesThemAsTheyWere) {
  const auto shorts = device.buffer<std::uint16_t>("shorts", 6);
  shorts.fill(3);
  shorts.evict();
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'shorts'", "byte 2"},
                         [&] { promises["set_shorts"].run(3, overwrite(shorts), 2); }));
  EXPECT_THAT(shorts.read(), testing::ElementsAre(7, 3, 7, 3, 7, 3));
}

TEST_F(CheckMode, TellsOneUnwrittenByteFromBytesOfEveryValue) {
  const auto bytes = device.buffer<std::uint8_t>("bytes", 515);
  EXPECT_NO_THROW(promises["set_bytes_but_one"].run(515, overwrite(bytes), 1000));
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"byte 514"},
                         [&] { promises["set_bytes_but_one"].run(515, overwrite(bytes), 514); }));
}

TEST_F(CheckMode, CatchesAnOverwriteThatReadsFirst) {
  const auto values = device.buffer<float>("values", 4);
  values.fill(8);
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'halve'", "read it first"},
                         [&] { promises["halve"].run(4, overwrite(values)); }));
  EXPECT_EQ(values.read(), std::vector(4, 4.0F));
}

TEST_F(CheckMode, PassesAKernelWhoseOrderVariesAndLetsItTakeEffectOnce) {
  const auto count = device.buffer<Cell>("count", 1);
  const auto appended = device.buffer<Cell>("appended", 32768);
  promises["append"].run(Range(appended.size()).in_groups_of(32), count, overwrite(appended));
  EXPECT_EQ(count.read()[0], appended.size());
}

TEST_F(CheckMode, PassesAnHonestKernelAndEvictsAfterIt) {
  program["in_pairs"].run(32, overwrite(cells));
  EXPECT_EQ(cells.place(), Place::host);
  EXPECT_EQ(cells.read(), Cells(32, 2));
}

}  // namespace tandem::test
