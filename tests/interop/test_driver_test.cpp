// Tests of the test driver itself. If it were wrong, the tests that rely on it would prove nothing.

#include <gtest/gtest.h>

#include <support/test_driver.hpp>
#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/device_info.hpp>

namespace tandem::test {
namespace {

struct RawQueue {
  ClMemory buffer(Bytes bytes, cl_mem_flags flags = 0) const {
    return ClMemory(clCreateBuffer(context.get(), flags, bytes, nullptr, nullptr));
  }

  cl_int touch(const ClMemory& memory, cl_event* event = nullptr) const {
    const cl_int status =
        clEnqueueWriteBuffer(queue.get(), memory.get(), CL_FALSE, 0, 4, "abcd", 0, nullptr, event);
    clFinish(queue.get());
    return status;
  }

  DeviceInfo info = list_devices().front();
  ClContext context{clCreateContext(nullptr, 1, &info.id, nullptr, nullptr, nullptr)};
  ClQueue queue{clCreateCommandQueue(context.get(), info.id, 0, nullptr)};
};

TEST(TestDriver, DescribesTheDeviceAsItIsTold) {
  const TestDriver driver({.discrete = true,
                           .hidden_extensions = "cl_khr_byte_addressable_store",
                           .memory = {.capacity = 8 * mib, .largest_allocation = mib}});
  const RawQueue cl;
  EXPECT_EQ(cl.info.kind, DeviceKind::gpu);
  EXPECT_FALSE(cl.info.shares_host_memory);
  EXPECT_EQ(cl.info.memory, 8 * mib);
  EXPECT_FALSE(cl.info.has_extension("cl_khr_byte_addressable_store"));
  EXPECT_TRUE(cl.info.has_extension("cl_khr_global_int32_base_atomics"));
  EXPECT_FALSE(cl.buffer(mib + 1));
}

TEST(TestDriver, TakesMemoryAtFirstUseAndReturnsItAtRelease) {
  TestDriver driver({.memory = {.capacity = 3 * mib, .full_code = CL_OUT_OF_RESOURCES}});
  const RawQueue cl;
  ClMemory first = cl.buffer(2 * mib);
  const ClMemory second = cl.buffer(2 * mib);
  const ClMemory pinned = cl.buffer(2 * mib, CL_MEM_ALLOC_HOST_PTR);
  EXPECT_EQ(driver.counters().device_bytes, 0U);
  EXPECT_EQ(cl.touch(first), CL_SUCCESS);
  EXPECT_EQ(cl.touch(pinned), CL_SUCCESS);
  EXPECT_EQ(cl.touch(second), CL_OUT_OF_RESOURCES);
  first.reset();
  EXPECT_EQ(cl.touch(second), CL_SUCCESS);
  EXPECT_EQ(driver.counters().peak_device_bytes, 2 * mib);
  EXPECT_EQ(driver.counters().pinned_bytes, 2 * mib);
  // The write to pinned memory stays on the host.
  EXPECT_EQ(driver.counters().uploaded, 8U);
  EXPECT_EQ(driver.counters().live_objects, 4U);
}

TEST(TestDriver, LetsAnEventHoldReleasedMemory) {
  TestDriver driver({.memory = {.events_hold_memory = true}});
  const RawQueue cl;
  ClEvent event;
  cl.touch(cl.buffer(mib), event.put());
  EXPECT_EQ(driver.counters().device_bytes, mib);
  event.reset();
  EXPECT_EQ(driver.counters().device_bytes, 0U);
}

TEST(TestDriver, FailsTheChosenCallOrItsEvent) {
  TestDriver driver({.fault = {.call = "transfer", .nth = 2, .code = CL_OUT_OF_HOST_MEMORY}});
  const RawQueue cl;
  const ClMemory memory = cl.buffer(16);
  EXPECT_EQ(cl.touch(memory), CL_SUCCESS);
  EXPECT_EQ(cl.touch(memory), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(cl.touch(memory), CL_SUCCESS);

  driver.inject({.call = "transfer", .mishap = Mishap::fail_event});
  ClEvent event;
  EXPECT_EQ(cl.touch(memory, event.put()), CL_SUCCESS);
  EXPECT_EQ(wait_for_status(event.get()), CL_OUT_OF_RESOURCES);
}

}  // namespace
}  // namespace tandem::test
