// Sharing that fails after it has passed the probe and the check at start.

#include "rig.hpp"

#include <tandem/interop/detail/gl/context.hpp>
#include "vulkan_presence.hpp"

namespace tandem::test {
namespace {

class FailureMidRun : public SharingDriver {
 protected:
  // Fails the first matching call of a short run, then the second, and so on until there is none left.
  void fail_each_call_in_turn(const Fault& first, std::uint64_t expected_calls) {
    for (Fault fault = first;; ++fault.nth) {
      SCOPED_TRACE(testing::Message()
                   << fault.call.view() << " number " << fault.nth << ", " << fault.times << " times");
      driver.inject({});
      warnings.clear();
      Bridge bridge(options);
      driver.inject(fault);
      ASSERT_EQ(Scene(bridge).run(3), Scene::expected(3));
      if (driver.counters().faults == 0) {
        EXPECT_EQ(fault.nth - 1, expected_calls);
        return;
      }
      EXPECT_EQ(bridge.status().active, TransportKind::host_copy);
      EXPECT_EQ(bridge.status().downgrades, 1U);
      EXPECT_THAT(bridge.status().reason, HasSubstr(" returned " + cl_status_name(fault.code)));
      EXPECT_EQ(warnings.size(), 1U);
      EXPECT_EQ(bridge.device().stats().evictions, 0U);
      EXPECT_EQ(bridge.device().stats().allocation_failures, 0U);
    }
  }

  void use_external_memory() {
    driver.behaviour().external_memory_uuid = gl::context_info().uuid.value_or(DeviceUuid{});
    sharing().refuses_egl = true;
    const TransportStatus status = Bridge(options).status();
    ASSERT_EQ(status.active, TransportKind::external_memory) << status.reason;
  }
};

TEST_F(FailureMidRun, OfAnyAcquireLeavesThePictureAlone) {
  fail_each_call_in_turn({.call = "clEnqueueAcquire", .code = CL_OUT_OF_HOST_MEMORY}, 3);
  fail_each_call_in_turn({.call = "clEnqueueAcquire", .mishap = Mishap::fail_event}, 3);
}

TEST_F(FailureMidRun, OfAnyReleaseLeavesThePictureAlone) {
  fail_each_call_in_turn({.call = "clEnqueueRelease"}, 3);
  fail_each_call_in_turn({.call = "clEnqueueRelease", .times = always}, 3);
  fail_each_call_in_turn({.call = "clEnqueueRelease", .times = always, .mishap = Mishap::fail_event}, 3);
}

TEST_F(FailureMidRun, OfAnyImportEvictsNothing) {
  fail_each_call_in_turn(
      {.call = "clCreateFromGL", .times = always, .code = CL_MEM_OBJECT_ALLOCATION_FAILURE}, 4);
}

TEST_F(FailureMidRun, OfAnyStepOfExternalMemoryLeavesThePictureAlone) {
  if (const std::optional<std::string> why = why_no_vulkan()) GTEST_SKIP() << *why;
  ASSERT_NO_FATAL_FAILURE(use_external_memory());
  // Each frame hands the buffer over and copies two textures out; all but the first copy one in.
  fail_each_call_in_turn({.call = "clEnqueueAcquire", .times = always}, 11);
  fail_each_call_in_turn({.call = "clEnqueueRelease"}, 11);
  fail_each_call_in_turn({.call = "clEnqueueRelease", .times = always}, 11);
  fail_each_call_in_turn({.call = "clCreateBufferWithProperties", .code = CL_INVALID_VALUE}, 4);
}

TEST_F(FailureMidRun, NeverReplacesAHandleThatTheUserAlreadyHolds) {
  if (const std::optional<std::string> why = why_no_vulkan()) GTEST_SKIP() << *why;
  ASSERT_NO_FATAL_FAILURE(use_external_memory());
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 1);
  const SharedTexture texture = bridge.shared_texture("texture", {{2, 2}});
  bridge.gl().write(texture);
  // The second acquire is the one that brings the texture across.
  driver.inject({.call = "clEnqueueAcquire", .nth = 2});
  const cl_mem held = words.for_opencl();
  EXPECT_EQ(bridge.status().downgrades, 1U);
  texture.for_opencl();
  EXPECT_EQ(words.for_opencl(), held);
}

TEST_F(FailureMidRun, WhileAnObjectIsDroppedKeepsTheOthers) {
  Bridge bridge(options);
  const auto kept = bridge.shared_buffer<std::uint32_t>("kept", 2);
  auto dropped = bridge.shared_buffer<std::uint32_t>("dropped", 2);
  kept.fill(7);
  driver.inject({.call = "clEnqueueRelease", .times = always});
  dropped = {};
  EXPECT_EQ(bridge.status().downgrades, 1U);
  EXPECT_EQ(gl_words(bridge.gl().read(kept), 2), (Words{7, 7}));
}

TEST_F(FailureMidRun, ThatLosesContentsNamesThemAndNeverDrawsThem) {
  Bridge bridge(options);
  const auto written = bridge.shared_buffer<std::uint32_t>("written", 2);
  const auto untouched = bridge.shared_buffer<std::uint32_t>("untouched", 2);
  untouched.fill(3);
  bridge.gl().read(untouched);
  written.fill(7);
  driver.inject({.call = "clEnqueue", .times = always});
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost,
                         {"release returned CL_OUT_OF_RESOURCES", "contents of 'written'. "},
                         [&] { bridge.gl().read(untouched); }));
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"'written'"}, [&] { bridge.gl().read(written); }));
  EXPECT_EQ(gl_words(bridge.gl().read(untouched), 2), (Words{3, 3}));
}

TEST_F(FailureMidRun, ThatShowsOnlyAfterKernelsHaveRunIsAnError) {
  // 'heights' is not shared in place, but a kernel wrote it without its input, so it is lost too.
  sharing().odd_format = GL_R32F;
  sharing().odd_format_mishap = Mishap::refuse;
  Bridge bridge(options);
  Scene scene(bridge);
  scene.run(1);
  driver.inject({.call = "clEnqueueAcquire", .mishap = Mishap::fail_event_late});
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost,
                         {"acquire returned CL_OUT_OF_RESOURCES", "'state', 'colors', 'heights'", "'frames'"},
                         [&] { scene.run(1); }));
  EXPECT_THAT(driver.take_breach(), HasSubstr("outside acquire"));
}

TEST_F(FailureMidRun, ThatShowsLateNeverLetsASpoiltManagedBufferBeRead) {
  for (const bool gl_notices_first : {false, true}) {
    Bridge bridge(options);
    const Kernel take = bridge.device().program_from_text(
        {"take.cl", "kernel void take(global const uint* from, global uint* to) { *to = *from; }"})["take"];
    const auto words = bridge.shared_buffer<std::uint32_t>("words", 1);
    const auto earlier = bridge.device().buffer<std::uint32_t>("earlier", 1);
    const auto taken = bridge.device().buffer<std::uint32_t>("taken", 1);
    take.run(1, words, earlier);
    glNamedBufferSubData(bridge.gl().write(words), 0, 4, Words{2}.data());
    driver.inject({.call = "clEnqueueAcquire", .mishap = Mishap::fail_event_late});
    take.run(1, words, taken);

    const std::string lost = gl_notices_first ? "of 'words', 'taken'. " : "of 'taken' are lost";
    if (gl_notices_first)
      EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {lost}, [&] { bridge.gl().read(words); }));
    EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"CL_OUT_OF_RESOURCES", lost}, [&] { taken.read(); }));
    EXPECT_THAT(driver.take_breach(), HasSubstr("outside acquire"));
    driver.inject({});
  }
}

TEST_F(FailureMidRun, ThatShowsLateIsCaughtInTimeForANewObjectOrARead) {
  const Fault late{.call = "clEnqueueAcquire", .mishap = Mishap::fail_event_late};
  {
    Bridge bridge(options);
    driver.inject(late);
    EXPECT_EQ(Scene(bridge).run(2), Scene::expected(2));
  }
  driver.inject({});
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 1);
  words.fill(1);
  glNamedBufferSubData(bridge.gl().write(words), 0, 4, Words{2}.data());
  driver.inject(late);
  EXPECT_EQ(words.read(), Words{2});
}

TEST_F(FailureMidRun, OfHostCopyItselfIsAnErrorAndLosesNothing) {
  options.transport = TransportKind::host_copy;
  options.host_copy.piece = 8;
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 8);
  for (std::uint32_t nth = 1; nth <= 4; ++nth) {
    words.fill(nth);
    driver.inject(
        {.call = "transfer", .nth = nth, .code = CL_INVALID_OPERATION, .mishap = Mishap::fail_event});
    EXPECT_TRUE(fails_with(ErrorCode::driver, {"'words'"}, [&] { bridge.gl().read(words); }));
    EXPECT_EQ(gl_words(bridge.gl().read(words), 8), Words(8, nth));
  }
}

TEST_F(FailureMidRun, OfHostCopyOnAFullDeviceIsTriedAgainFromAnyPiece) {
  options.transport = TransportKind::host_copy;
  options.host_copy.piece = 8;
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 8);
  for (std::uint32_t nth = 1; nth <= 8; ++nth) {
    words.fill(nth);
    driver.inject(
        {.call = "transfer", .nth = nth, .mishap = nth % 2 == 0 ? Mishap::refuse : Mishap::fail_event});
    const gl::Name name = bridge.gl().write(words);
    EXPECT_EQ(gl_words(name, 8), Words(8, nth));
    glNamedBufferSubData(name, 0, 32, Words(8, ~nth).data());
    EXPECT_EQ(words.read(), Words(8, ~nth));
    EXPECT_EQ(driver.counters().faults, 1U);
  }
}

TEST_F(FailureMidRun, WithNoRoomForCopiesIsAnErrorAndLosesNothing) {
  options.device.memory.budget = 3 * mib;
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 2 * mib / 4);
  words.fill(5);
  EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'words'"}, [&] { bridge.force_host_copy(true); }));
  EXPECT_EQ(bridge.status().active, TransportKind::gl_sharing);

  driver.inject({.call = "clEnqueueAcquire"});
  EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'words'"}, [&] { words.read(); }));
  bridge.device().set_budget(5 * mib);
  EXPECT_EQ(words.first(2).read(), (Words{5, 5}));
}

TEST_F(FailureMidRun, InsideALaunchCountsItsBuffersAgainstTheBudget) {
  options.device.memory.budget = 5 * mib;
  Bridge bridge(options);
  const Kernel add = bridge.device().program_from_text(
      {"add.cl", "kernel void add(global uint* a, global uint* b) { *a += ++*b; }"})["add"];
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 2 * mib / 4);
  const auto managed = bridge.device().buffer<std::uint32_t>("managed", 2 * mib / 4);
  driver.inject({.call = "clEnqueueAcquire"});
  EXPECT_TRUE(
      fails_with(ErrorCode::over_budget, {"'words'", "'managed'"}, [&] { add.run(1, words, managed); }));
  EXPECT_LE(bridge.device().stats().peak, 5 * mib);
  bridge.device().set_budget(6 * mib);
  add.run(1, words, managed);
  EXPECT_EQ(words.first(1).read(), Words{1});
}

}  // namespace
}  // namespace tandem::test
