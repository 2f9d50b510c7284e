// What counts as a hang. A queue that waits for a user event stands for a kernel that never ends.

#include <gmock/gmock.h>

#include <thread>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/detail/device_calls.hpp>

namespace tandem::test {
namespace {

using testing::HasSubstr;

constexpr std::chrono::milliseconds patience{2000};
constexpr const char* counting_kernels = R"(
  kernel void first(global int* n) { ++*n; }
  kernel void stuck(global int* n) { ++*n; }
  kernel void last(global int* n) { ++*n; })";

class StalledQueue : public testing::Test {
 protected:
  void SetUp() override {
    if (device.info().kind != DeviceKind::cpu)
      GTEST_SKIP() << "this stalls a queue, which is left to CPU drivers";
    // A driver may compile a kernel at its first launch, which a busy machine takes long over.
    for (const char* name : {"first", "stuck", "last"}) program[name].run(1, count);
    device.finish();
    hangs.clear();
  }

  void add_gate() {
    cl_event gate = gates.emplace_back(clCreateUserEvent(device.context(), nullptr)).get();
    ASSERT_EQ(clEnqueueBarrierWithWaitList(device.queue(), 1, &gate, nullptr), CL_SUCCESS);
  }

  void note_and_open_gates(const Error& hang) {
    hangs.push_back(hang);
    rows_at_hang = device.buffers().size();
    for (const ClEvent& gate : gates) clSetUserEventStatus(gate.get(), CL_COMPLETE);
  }

  /// Waits for the whole queue in one call of the driver, as a hand-over does.
  void finish_in_one_call() const {
    const auto watched = detail::watch_for_hang(device, "hand over", "all");
    clFinish(device.queue());
  }

  std::vector<Error> hangs;
  std::size_t rows_at_hang = 0;
  Device device{{.patience = patience, .on_hang = [this](const Error& hang) { note_and_open_gates(hang); }}};
  Program program = device.program_from_text({"count.cl", counting_kernels});
  Buffer<int> count = device.buffer<int>("count", 1);
  std::vector<ClEvent> gates;
};

TEST_F(StalledQueue, NamesTheKernelThatIsWaitedForAndGoesOnIfItEnds) {
  program["first"].run(1, count);
  add_gate();
  program["stuck"].run(1, count);
  program["last"].run(1, count);
  EXPECT_EQ(count.read()[0], 6);
  ASSERT_EQ(hangs.size(), 1U);
  EXPECT_EQ(hangs[0].code(), ErrorCode::device_lost);
  EXPECT_EQ(hangs[0].resource(), "stuck");
  EXPECT_THAT(hangs[0].what(),
              HasSubstr("nothing for 2 s, while Tandem tried to wait for the kernel 'stuck'."));
  EXPECT_EQ(rows_at_hang, 1U);
}

TEST_F(StalledQueue, NamesTheKernelThatHoldsUpAnotherCall) {
  program["first"].run(1, count);
  add_gate();
  program["stuck"].run(1, count);
  program["last"].run(1, count);
  finish_in_one_call();
  ASSERT_EQ(hangs.size(), 1U);
  EXPECT_THAT(hangs[0].what(), HasSubstr("tried to hand over 'all'. The kernel 'stuck' has not ended."));
}

TEST_F(StalledQueue, IsNoHangWhileItsKernelsEndOneByOne) {
  for (int kernel = 0; kernel < 12; ++kernel) {
    add_gate();
    program["stuck"].run(1, count);
  }
  const std::jthread opener([this] {
    for (const ClEvent& gate : gates) {
      std::this_thread::sleep_for(patience / 6);
      clSetUserEventStatus(gate.get(), CL_COMPLETE);
    }
  });
  finish_in_one_call();
  EXPECT_THAT(hangs, testing::IsEmpty());
}

TEST_F(StalledQueue, IsNoHangWhileTheProgramsOwnCodeRuns) {
  const auto dawdle = [](std::span<int>) { std::this_thread::sleep_for(patience * 3 / 2); };
  const auto slow = device.buffer<int>("slow", mib, dawdle);
  slow.mark_source_thread_safe();
  slow.prefetch();
  program["first"].run(1, slow);
  device.finish();
  EXPECT_THAT(hangs, testing::IsEmpty());
}

}  // namespace
}  // namespace tandem::test
