#if __has_include(<clblast_c.h>)
#include <clblast_c.h>
#endif

#include <tandem/compute/detail/cl_handle.hpp>

#include "fixture.hpp"

namespace tandem::test {

TEST(Lease, LetsCLBlastMultiplyMatricesUnderPressure) {
#if __has_include(<clblast_c.h>)
  constexpr std::size_t side = 16;
  constexpr Bytes matrix_bytes = side * side * sizeof(float);
  Device device({.memory = {.budget = 3 * matrix_bytes, .host_budget = mib}});

  // Matrix k shifts columns by k + 1 and doubles them, so the product's entries are known exactly.
  const auto shift = [&](std::size_t by, float factor) {
    std::vector<float> values(side * side);
    for (std::size_t row = 0; row < side; ++row) values[row * side + (row + by) % side] = factor;
    return values;
  };
  std::vector<Buffer<float>> factors;
  for (std::size_t k = 0; k < 5; ++k) {
    factors.push_back(device.buffer<float>("factor", side * side));
    factors.back().write(shift(k + 1, 2));
  }
  Buffer<float> product = factors[0];
  for (const Buffer<float>& factor : std::span(factors).subspan(1)) {
    const auto next = device.buffer<float>("product", side * side);
    const Lease a = product.lease(Access::read);
    const Lease b = factor.lease(Access::read);
    const Lease c = next.lease();
    cl_command_queue queue = c.queue();
    ASSERT_EQ(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side, side, side, 1,
                           a.memory(), 0, side, b.memory(), 0, side, 0, c.memory(), 0, side, &queue, nullptr),
              CLBlastSuccess);
    product = next;
  }
  product.evict();
  EXPECT_EQ(product.read(), shift(15, 32));
  EXPECT_GE(device.stats().evictions, 5U);
  EXPECT_EQ(device.stats().peak, 3 * matrix_bytes);
  CLBlastClearCache();
#else
  GTEST_SKIP() << "CLBlast is not installed";
#endif
}

TEST(Lease, CountsAsALaunchDoesForPrefetchAndForWhatTheLoopNeeds) {
  const auto after_loop = [](bool leases) {
    Rig rig(10, 64);
    const auto buffers = rig.make(40);
    MemoryStats learnt;
    for (int frame = 0; frame < 10; ++frame) {
      if (frame == 6) learnt = rig.device.stats();
      for (const Buffer<Cell>& buffer : buffers) {
        leases ? static_cast<void>(buffer.lease(Access::read)) : rig.program["look"].run(1, buffer);
      }
      rig.device.end_frame();
    }
    MemoryStats stats = rig.device.stats();
    stats.prefetches -= learnt.prefetches;
    stats.uploaded -= learnt.uploaded;
    return stats;
  };
  const MemoryStats leased = after_loop(true);
  const MemoryStats launched = after_loop(false);
  EXPECT_EQ(leased.needed, 40 * Rig::unit);
  EXPECT_EQ(leased.floor, Rig::unit);
  EXPECT_GT(leased.prefetches, 100U);
  // A prefetch cannot take the room of the buffer that has just been leased, which costs one restore a frame.
  EXPECT_LE(leased.uploaded, launched.uploaded + 4 * Rig::unit);
  EXPECT_EQ(leased.prefetches * Rig::unit, leased.uploaded);
}

TEST(Lease, ThoseThatOverlapAreOneWorkingSetAndAreNotCountedTwice) {
  Rig rig(10, 16);
  const auto buffers = rig.make(3);
  const Lease lasting = buffers[0].lease();
  for (int frame = 0; frame < 3; ++frame) {
    {
      const Lease first = buffers[1].lease();
      const Lease second = buffers[2].lease();
    }
    rig.device.end_frame();
  }
  EXPECT_EQ(rig.device.stats().floor, 3 * Rig::unit);
  EXPECT_EQ(rig.device.stats().needed, 3 * Rig::unit);
}

TEST(Lease, KeepsItsBufferOnTheDeviceAndAliveUntilItEnds) {
  Rig rig(2, 16);
  auto buffers = rig.make(3);
  {
    const Lease lease = std::exchange(buffers[2], {}).lease();
    buffers.pop_back();
    rig.loop(buffers, 2);
    EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'b2' (leased)"},
                           [&] { return rig.device.reserve("target", 2 * Rig::unit); }));
    Cell first = 0;
    ASSERT_EQ(clEnqueueReadBuffer(lease.queue(), lease.memory(), CL_TRUE, 0, sizeof first, &first, 0, nullptr,
                                  nullptr),
              CL_SUCCESS);
    EXPECT_EQ(first, 2000U);
  }
  const Reservation all = rig.device.reserve("target", 2 * Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 2));
}

TEST(Borrowing, AnAdoptedContextsBufferIsChargedAndNeverEvicted) {
  const Device owner;
  Device device({.context = owner.context(), .queue = owner.queue()}, {.memory = {.budget = 2 * Rig::unit}});
  Cells contents = counting(Rig::cells);
  const ClMemory memory(
      clCreateBuffer(owner.context(), CL_MEM_COPY_HOST_PTR, Rig::unit, contents.data(), nullptr));
  const Program program = device.program("basics.cl", {.embedded = compute_kernels()});
  {
    const auto borrowed = device.borrow<Cell>("theirs", memory.get());
    program["add"].run(Rig::cells, borrowed, 5);
    borrowed.evict();
    EXPECT_EQ(device.stats().compute, Rig::unit);
    EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'theirs' (borrowed)"},
                           [&] { return device.reserve("target", 2 * Rig::unit); }));
  }
  EXPECT_EQ(device.stats().used(), 0U);
  clEnqueueReadBuffer(owner.queue(), memory.get(), CL_TRUE, 0, Rig::unit, contents.data(), 0, nullptr,
                      nullptr);
  EXPECT_EQ(contents, counting(Rig::cells, 5));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'stray'"},
                         [&] { Device().borrow<Cell>("stray", memory.get()); }));
}

}  // namespace tandem::test
