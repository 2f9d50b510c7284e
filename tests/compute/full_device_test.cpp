// How drivers behave when they run out, each played by the test driver.

#include <thread>

#include <support/eventually.hpp>
#include <support/test_driver.hpp>
#include <tandem/compute/detail/cl_handle.hpp>

#include "fixture.hpp"

namespace tandem::test {
namespace {

// A device that claims far more than the eight buffers that it can hold.
Behaviour overstated(MemoryBehaviour memory) {
  memory.capacity = 8 * Rig::unit;
  memory.stated_size = gib;
  return {.discrete = true, .memory = memory};
}

void fill_and_read_255(Device& device, std::size_t cells) {
  std::vector<Buffer<Cell>> buffers(255);
  for (auto& buffer : buffers) buffer = device.buffer<Cell>("b", cells);
  for (Cell i = 0; i < 255; ++i) buffers[i].fill(i + 1);
  Cells expected(cells);
  Cells actual(cells);
  for (Cell i = 0; i < 255; ++i) {
    std::fill_n(expected.data(), cells, i + 1);
    buffers[i].read(actual);
    ASSERT_TRUE(actual == expected) << i;
  }
}

// Ends frames until `is_reached`. Readings are taken ten times a second, so this takes a few.
template <class Condition>
bool run_until(Rig& rig, const std::vector<Buffer<Cell>>& buffers, Cell& frames, Condition is_reached) {
  return eventually([&] {
    if (is_reached()) return true;
    rig.loop(buffers, 1);
    ++frames;
    return false;
  });
}

}  // namespace

TEST(HostMemory, TakesNoneOfTheDevicesWhereTheDriverMirrorsHostBuffers) {
  TestDriver driver({.discrete = true, .memory = {.mirrors_host_buffers = true}});
  Rig rig(4, 64);
  const auto buffers = rig.make(20);
  rig.loop(buffers, 3);
  EXPECT_TRUE(Rig::hold(buffers, 3));
  EXPECT_LE(driver.counters().peak_device_bytes, 4 * Rig::unit);
  EXPECT_GE(driver.counters().peak_pinned_bytes, 16 * Rig::unit);
}

// As PoCL does when the disk with its cache is full.
TEST(ADriverThatFailsABuildWithNoMessage, IsSuspectedOfAFullDisk) {
  TestDriver driver({.fault = {.call = "clBuildProgram", .code = CL_BUILD_PROGRAM_FAILURE}});
  EXPECT_TRUE(fails_with(ErrorCode::build_failed, {"'basics.cl'", "POCL_CACHE_DIR"}, [] { const Rig rig; }));
}

class FullDevice : public testing::TestWithParam<std::tuple<WhenFull, int>> {};

TEST_P(FullDevice, IsLearntOnceAndNotHitAgain) {
  TestDriver driver(overstated({.when_full = std::get<0>(GetParam()), .full_code = std::get<1>(GetParam())}));
  Rig rig;
  const auto buffers = rig.make(20);
  rig.loop(buffers, 5);
  EXPECT_TRUE(Rig::hold(buffers, 5));
  EXPECT_EQ(driver.counters().refusals, 2U);
  const MemoryStats stats = rig.device.stats();
  EXPECT_EQ(stats.allocation_failures, 2U);
  EXPECT_EQ(stats.budget, 8 * Rig::unit);
  EXPECT_EQ(stats.budget_cause, BudgetCause::driver_refusal);
}

INSTANTIATE_TEST_SUITE_P(EveryWayOfSayingSo, FullDevice,
                         testing::Combine(testing::Values(WhenFull::refuse_use, WhenFull::refuse_creation,
                                                          WhenFull::fail_event),
                                          testing::Values(-4, -5, -6)));

TEST(Refusal, ManyMoreBuffersThanFitAreFilledAndReadBack) {
  TestDriver driver(overstated({.full_code = CL_OUT_OF_RESOURCES, .migration_commits = false}));
  Device device({.memory = {.host_budget = 32 * Rig::unit}});
  fill_and_read_255(device, Rig::cells);
}

// 16 GiB, which takes a minute and as much disk or host memory: run it with --gtest_also_run_disabled_tests.
TEST(FullSize, DISABLED_ManyMoreBuffersThanTheBudgetAreFilledAndReadBack) {
  Device device({.memory = {.budget = 512 * mib}});
  fill_and_read_255(device, 64 * mib / sizeof(Cell));
  EXPECT_EQ(device.stats().peak, 512 * mib);
}

TEST(Refusal, OfOneLaunchOnANearlyEmptyDeviceEvictsNothing) {
  TestDriver driver({.discrete = true});
  Rig rig;
  const auto buffers = rig.make(3);
  const Bytes budget = rig.device.stats().budget;
  driver.inject({.call = "clEnqueueNDRangeKernel", .code = CL_MEM_OBJECT_ALLOCATION_FAILURE});
  rig.loop(buffers, 1);
  EXPECT_TRUE(Rig::hold(buffers, 1));
  EXPECT_EQ(rig.device.stats().evictions, 0U);
  EXPECT_EQ(rig.device.stats().budget, budget);
}

TEST(Refusal, OfEveryLaunchEndsInAnErrorThatNamesTheBuffers) {
  TestDriver driver({.discrete = true});
  Rig rig;
  const auto buffers = rig.make(6);
  driver.inject(
      {.call = "clEnqueueNDRangeKernel", .times = always, .code = CL_MEM_OBJECT_ALLOCATION_FAILURE});
  EXPECT_TRUE(fails_with(ErrorCode::out_of_memory,
                         {"launch 'twice'", "CL_MEM_OBJECT_ALLOCATION_FAILURE", "'b0'", "'b1'"},
                         [&] { rig.program["twice"].run(Rig::cells, buffers[0], overwrite(buffers[1])); }));
  EXPECT_EQ(driver.counters().faults, 9U);
  EXPECT_EQ(rig.device.stats().used(), 2 * Rig::unit);
  driver.inject({});
  rig.loop(buffers, 1);
  EXPECT_TRUE(Rig::hold(buffers, 1));
}

TEST(Refusal, OfReservedMemoryEvictsToMakeRoom) {
  TestDriver driver(overstated({}));
  Rig rig;
  const auto buffers = rig.make(8);
  const Reservation charge = rig.device.reserve("vertices", 3 * Rig::unit, Charge::shared);
  const ClMemory memory(detail::allocate_reserved(rig.device, "vertices", 3 * Rig::unit));
  EXPECT_EQ(rig.device.stats().compute, 5 * Rig::unit);
  EXPECT_TRUE(Rig::hold(buffers, 0));
}

TEST(Refusal, OfHostAddressSpaceFallsBackOnOrdinaryMemoryAndTheDisk) {
  TestDriver driver({.discrete = true, .memory = {.address_space = 6 * Rig::unit}});
  Rig rig({.memory = {.host_budget = 8 * Rig::unit}});
  const auto buffers = rig.make(30);
  rig.loop(buffers, 3);
  EXPECT_TRUE(Rig::hold(buffers, 3));
  EXPECT_LE(rig.device.stats().host, 8 * Rig::unit);
  EXPECT_GE(rig.device.stats().disk, 16 * Rig::unit);
}

TEST(Refusal, OfABufferOverTheRealMaximumEvictsNothing) {
  TestDriver driver({.discrete = true});
  Rig rig;
  const auto buffers = rig.make(2);
  driver.behaviour().memory.largest_allocation = Rig::unit;
  EXPECT_TRUE(fails_with(ErrorCode::too_large, {"'double'", "ChunkedBuffer"},
                         [&] { rig.device.buffer<Cell>("double", 2 * Rig::cells).fill(1); }));
  EXPECT_EQ(rig.device.stats().evictions, 0U);
}

TEST(Refusal, AfterWhichNothingWorksIsALostDeviceNotAFullOne) {
  TestDriver driver(overstated({.when_full = WhenFull::lose_device, .full_code = CL_OUT_OF_RESOURCES}));
  Rig rig;
  const auto safe = rig.make(1);
  safe[0].evict();
  std::vector<Buffer<Cell>> buffers;
  EXPECT_TRUE(
      fails_with(ErrorCode::device_lost, {"'b8'", "the device is lost"}, [&] { buffers = rig.make(9); }));
  EXPECT_TRUE(fails_with(ErrorCode::device_lost, {"'b8'"}, [&] { rig.program["look"].run(1, safe[0]); }));
  EXPECT_EQ(rig.device.stats().evictions, 1U);
  EXPECT_TRUE(Rig::hold(safe, 0));
}

TEST(RefusalDeathTest, AfterWhichEveryCallHangsIsALostDeviceAndTheProgramCanEnd) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fill_the_device = [] {
    const TestDriver driver(
        overstated({.when_full = WhenFull::hang_later, .full_code = CL_OUT_OF_RESOURCES}));
    const bool is_named =
        fails_with(ErrorCode::device_lost, {"'b8'", "the device is lost"}, [] { Rig().make(9); });
    std::_Exit(is_named ? 0 : 1);
  };
  EXPECT_EXIT(fill_the_device(), testing::ExitedWithCode(0), "");
}

TEST(Refusal, HalfwayThroughFillingAnImageIsTriedAgain) {
  TestDriver driver({.discrete = true});
  Device device;
  const auto image = device.image<float>("image", {1024, 512});
  image.fill(1.0F);
  driver.inject({.call = "clEnqueueCopyImage", .nth = 3});
  image.fill(2.5F);
  EXPECT_EQ(image.read(), std::vector(std::size_t{1024} * 512, 2.5F));
  EXPECT_EQ(driver.counters().faults, 1U);
}

TEST(Refusal, AKernelThatFailsWhileRunningIsNeverReplayed) {
  TestDriver driver({.discrete = true});
  Rig rig;
  const auto buffers = rig.make(1);
  driver.inject({.call = "clEnqueueNDRangeKernel", .mishap = Mishap::fail_event});
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"a kernel, fill or copy failed"}, [&] {
    rig.loop(buffers, 1);
    buffers[0].read();
  }));
  EXPECT_EQ(driver.counters().matching_calls, 1U);
}

TEST(Refusal, OfEveryWaitStillOutlastsTheCommand) {
  TestDriver driver;
  const Device device;
  const ClEvent slow(clCreateUserEvent(device.context(), nullptr));
  driver.inject({.call = "clWaitForEvents", .times = always});
  const std::jthread ender([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    clSetUserEventStatus(slow.get(), CL_COMPLETE);
  });
  EXPECT_EQ(wait_for_status(slow.get()), CL_COMPLETE);
  EXPECT_GT(driver.counters().faults, 0U);
}

// Closing frees the host memory of every transfer, so none may still be in flight.
TEST(Refusal, NothingIsStillRunningOnceContentsAreLost) {
  TestDriver driver({.discrete = true});
  Rig rig({.profile = true});
  const auto buffers = rig.make(1);
  driver.inject({.call = "clEnqueueNDRangeKernel", .mishap = Mishap::fail_event});
  rig.program["add"].run(Rig::cells, buffers[0], 1);
  const ClEvent gate(clCreateUserEvent(rig.device.context(), nullptr));
  cl_event awaited = gate.get();
  ClEvent slow;
  ASSERT_EQ(clEnqueueMarkerWithWaitList(rig.device.queue(), 1, &awaited, slow.put()), CL_SUCCESS);
  const std::jthread opener([awaited] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    clSetUserEventStatus(awaited, CL_COMPLETE);
  });
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"failed"}, [&] { rig.device.finish(); }));
  cl_int status = CL_QUEUED;
  clGetEventInfo(slow.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  EXPECT_EQ(status, CL_COMPLETE);
}

class EachTransferFailing : public testing::TestWithParam<Mishap> {};

TEST_P(EachTransferFailing, LosesNothing) {
  TestDriver driver({.discrete = true});
  Rig rig(5, 3);
  const auto buffers = rig.make(10);
  for (Cell nth = 1; nth <= 20; ++nth) {
    driver.inject({.call = "transfer", .nth = nth, .mishap = GetParam()});
    rig.loop(buffers, 3);
    ASSERT_EQ(driver.counters().faults, 1U);
    ASSERT_TRUE(Rig::hold(buffers, 3 * nth));
  }
}

INSTANTIATE_TEST_SUITE_P(AtTheCallOrInTheEvent, EachTransferFailing,
                         testing::Values(Mishap::refuse, Mishap::fail_event));

class UnforgivingDriver : public testing::TestWithParam<MemoryBehaviour> {};

// Some drivers abort when full, grant memory that is not there, or free late. The default budget keeps them
// from ever being full.
TEST_P(UnforgivingDriver, IsNeverAskedForMoreThanItHas) {
  MemoryBehaviour memory = GetParam();
  memory.capacity = 32 * Rig::unit;
  TestDriver driver({.discrete = true, .memory = memory});
  Rig rig;
  const auto buffers = rig.make(50);
  for (const Bytes size : {1, 9, 3, 12}) {
    const Reservation charge = rig.device.reserve("target", size * Rig::unit);
    const ClMemory target(detail::allocate_reserved(rig.device, "target", size * Rig::unit));
    rig.loop(buffers, 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(110));  // so that a reading is taken
  }
  EXPECT_TRUE(Rig::hold(buffers, 8));
  EXPECT_EQ(driver.counters().refusals, 0U);
  EXPECT_LE(driver.counters().peak_device_bytes, rig.device.stats().peak);
  EXPECT_LE(rig.device.stats().peak, 24 * Rig::unit);
  EXPECT_GE(rig.device.stats().budget, 16 * Rig::unit);
}

INSTANTIATE_TEST_SUITE_P(Kinds, UnforgivingDriver,
                         testing::Values(MemoryBehaviour{.when_full = WhenFull::abort},
                                         MemoryBehaviour{.when_full = WhenFull::grant,
                                                         .reports_free_memory = true},
                                         MemoryBehaviour{.reports_free_memory = true, .caches_below = gib},
                                         MemoryBehaviour{.events_hold_memory = true}));

TEST(OutsidePressure, TheBudgetGivesWayToAnotherProgramAndComesBack) {
  TestDriver driver({.discrete = true, .memory = {.capacity = 64 * Rig::unit, .reports_free_memory = true}});
  Rig rig;
  const auto buffers = rig.make(40);
  Cell frames = 0;
  ASSERT_EQ(rig.device.stats().budget, 48 * Rig::unit);

  driver.behaviour().memory.taken_by_others = 20 * Rig::unit;
  EXPECT_TRUE(run_until(rig, buffers, frames, [&] { return rig.device.stats().used() == 28 * Rig::unit; }));
  EXPECT_EQ(rig.device.stats().budget_cause, BudgetCause::free_reading);
  driver.behaviour().memory.taken_by_others = 0;
  EXPECT_TRUE(run_until(rig, buffers, frames, [&] { return rig.device.stats().compute == 40 * Rig::unit; }));
  EXPECT_EQ(driver.counters().refusals, 0U);
  EXPECT_TRUE(Rig::hold(buffers, frames));
}

}  // namespace tandem::test
