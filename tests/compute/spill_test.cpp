#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <support/scratch.hpp>
#include <support/system.hpp>
#include <tandem/core/detail/system_file.hpp>

#include "file_size_limit.hpp"
#include "fixture.hpp"

namespace tandem::test {

class Spilling : public testing::Test {
 protected:
  DeviceOptions options(Bytes on_device, Budget host_budget) const {
    return {.memory = {.budget = on_device * Rig::unit,
                       .host_budget = host_budget,
                       .spill_directory = scratch.path()}};
  }

  Descriptor open_spill_file() const { return reopen_file_in(scratch.path()); }

  void damage_spill_file() const {
    ASSERT_EQ(write_at(open_spill_file(), 1000, std::as_bytes(std::span("x", 1))), 1);
  }

  Scratch scratch;
};

TEST_F(Spilling, ADeviceThatSharesHostMemoryGoesStraightToAFileWithNoName) {
  Rig rig(options(2, {}));
  if (!rig.device.info().shares_host_memory) GTEST_SKIP() << "this device has memory of its own";
  const auto buffers = rig.make(5);
  EXPECT_EQ(rig.device.stats().host, 0U);
  EXPECT_EQ(rig.device.stats().disk, 3 * Rig::unit);
  EXPECT_TRUE(open_spill_file());
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
  rig.loop(buffers, 3);
  EXPECT_TRUE(Rig::hold(buffers, 3));
}

TEST_F(Spilling, TheHostTakesItsBudgetAndTheDiskTheRest) {
  Rig rig(options(2, 3 * Rig::unit));
  auto buffers = rig.make(9);
  rig.device.finish();
  EXPECT_EQ(rig.device.stats().host, 3 * Rig::unit);
  EXPECT_EQ(rig.device.stats().disk, 4 * Rig::unit);
  rig.loop(buffers, 4);
  rig.device.set_host_budget(Rig::unit);
  EXPECT_LE(rig.device.stats().host, Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 4));
  buffers.clear();
  EXPECT_EQ(rig.device.stats().disk, 0U);
}

TEST_F(Spilling, ABufferOfManyPagesReadsByAnyRange) {
  Device device(options(200, 0));
  const std::size_t count = 9 * mib / sizeof(Cell) + 5;
  const auto buffer = device.buffer<Cell>("long", count);
  buffer.write(counting(count));
  buffer.evict();
  Cells middle(600000);
  buffer.read(middle, 262140);
  EXPECT_TRUE(middle == counting(middle.size(), 262140));
  buffer.pin();
  EXPECT_TRUE(buffer.read() == counting(count));
}

TEST_F(Spilling, AFullDiskIsNamedAndLosesNothing) {
  Rig rig(options(2, 0));
  const auto buffers = rig.make(2);
  {
    const FileSizeLimit full(Rig::unit / 2);
    EXPECT_TRUE(fails_with(ErrorCode::disk_full, {"spill 'b0'", scratch.path().string(), "Nothing was lost"},
                           [&] { return rig.device.reserve("target", Rig::unit); }));
    // Lowering the budget, as the overlay's slider does, must not throw.
    rig.device.set_budget(0);
    rig.device.end_frame();
    EXPECT_EQ(rig.device.stats().compute, 2 * Rig::unit);
    EXPECT_EQ(rig.device.stats().disk, 0U);
  }
  rig.device.end_frame();
  EXPECT_LT(rig.device.stats().compute, 2 * Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 0));
}

TEST_F(Spilling, WithNowhereToGoOnlyPostponesALowerBudget) {
  Rig rig(2, 0);
  const auto buffers = rig.make(2);
  rig.device.finish();
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit none{0, files.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none);
  EXPECT_NO_THROW(rig.device.set_budget(0));
  setrlimit(RLIMIT_NOFILE, &files);
  EXPECT_EQ(rig.device.stats().compute, 2 * Rig::unit);
  rig.device.end_frame();
  EXPECT_EQ(rig.device.stats().compute, Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 0));
}

TEST_F(Spilling, AFailedWriteKeepsTheOldContents) {
  Rig rig(options(1, 0));
  const auto buffers = rig.make(2);
  const FileSizeLimit full(Rig::unit + 100);
  EXPECT_TRUE(fails_with(ErrorCode::disk_full, {"'b0'"}, [&] { buffers[0].write(Cells(Rig::cells, 1)); }));
  EXPECT_TRUE(Rig::hold(buffers, 0));
}

TEST_F(Spilling, ACorruptSpillIsNamedAndNeverUsed) {
  Rig rig(options(2, 0));
  const auto buffer = rig.make(1)[0];
  buffer.evict();
  damage_spill_file();
  EXPECT_TRUE(fails_with(ErrorCode::corrupt_spill, {"'b0'", scratch.path().string(), "checksum"},
                         [&] { rig.program["add"].run(1, buffer, 1); }));
  ASSERT_EQ(ftruncate(open_spill_file().get(), 10), 0);
  EXPECT_TRUE(fails_with(ErrorCode::corrupt_spill, {"'b0'", "cut short"}, [&] { buffer.read(); }));
  buffer.fill(4);
  EXPECT_EQ(buffer.read(), Cells(Rig::cells, 4));
}

TEST_F(Spilling, GivesBackTheDiskThatItsBuffersNoLongerNeed) {
  Rig rig(options(2, 0));
  auto buffers = rig.make(130);
  const auto on_disk = [&] {
    const Bytes charged = rig.device.stats().disk;
    struct stat file{};
    fstat(open_spill_file().get(), &file);
    return std::pair(charged, static_cast<Bytes>(file.st_blocks) * 512);
  };
  EXPECT_GE(on_disk().second, 128 * Rig::unit);
  std::erase_if(buffers, [count = 0](const auto&) mutable { return count++ % 8 != 0; });
  const auto [charged, taken] = on_disk();
  EXPECT_LE(taken, charged * 3 / 2 + Rig::unit);
  for (std::size_t i = 0; i < buffers.size(); ++i)
    EXPECT_TRUE(buffers[i].read() == counting(Rig::cells, 8000 * i));
  buffers.clear();
  EXPECT_EQ(on_disk(), std::pair(Bytes{0}, Bytes{0}));
}

TEST_F(Spilling, InTheBackgroundFailsAsClearlyAndLosesNothing) {
  constexpr std::size_t count = 8 * Rig::cells;
  Rig rig(options(8, 0));
  const std::array buffers{rig.device.buffer<Cell>("first", count), rig.device.buffer<Cell>("second", count)};
  rig.program["count_from"].run(count, overwrite(buffers[0]), 5);
  {
    const FileSizeLimit full(Rig::unit);
    EXPECT_TRUE(
        fails_with(ErrorCode::disk_full, {"'first'"}, [&] { rig.program["add"].run(1, buffers[1], 1); }));
    EXPECT_TRUE(fails_with(ErrorCode::disk_full, {"'first'"}, [&] { buffers[0].evict(); }));
    rig.device.finish();
  }
  buffers[0].evict();
  EXPECT_EQ(buffers[0].place(), Place::disk);
  EXPECT_TRUE(buffers[0].read() == counting(count, 5));
  damage_spill_file();
  EXPECT_TRUE(buffers[0].prefetch());
  EXPECT_TRUE(
      fails_with(ErrorCode::corrupt_spill, {"'first'"}, [&] { rig.program["add"].run(1, buffers[0], 1); }));
}

TEST_F(Spilling, AWrongFolderIsAnErrorAtTheStart) {
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"absent", "--spill-dir"},
                         [&] { const Device device({.memory = {.spill_directory = scratch / "absent"}}); }));
}

}  // namespace tandem::test
