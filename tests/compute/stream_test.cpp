#if __has_include(<clFFT.h>)
#include <clFFT.h>
#endif

#include <future>
#include <numbers>
#include <thread>

#include <glm/vec2.hpp>

#include <support/test_driver.hpp>
#include <tandem/compute/history.hpp>

#include "fixture.hpp"

namespace tandem::test {

using namespace std::chrono_literals;

/// Commits a frame that counts from `stamp`, and has that as its time.
bool commit_stamped(const Stream<Cell>& stream, Cell stamp, const std::stop_token& stop = {}) {
  StreamSlot<Cell> slot = stream.take(stop);
  if (!slot) return false;
  std::iota(slot.values().begin(), slot.values().end(), stamp);
  slot.commit(stamp);
  return true;
}

class StreamWhenFull : public testing::TestWithParam<tandem::WhenFull> {};

TEST_P(StreamWhenFull, EachFrameIsWholeAndInOrderAndEitherProcessedOrCountedAsDropped) {
  constexpr Cell each = 300;
  // The budget is so small that frames are evicted both on their way and once they are kept.
  Rig rig(8, 1000);
  const Stream<Cell> stream(rig.device, "camera", Rig::cells, {.slots = 6, .when_full = GetParam()});
  const auto others = rig.make(7);
  const auto produce = [&](Cell first) {
    for (Cell i = 0; i < each; ++i) commit_stamped(stream, first + 1000 * i);
  };
  const auto running =
      std::array{std::async(std::launch::async, produce, 0), std::async(std::launch::async, produce, 1)};

  std::vector<Stream<Cell>::Frame> kept;
  std::vector<Buffer<Cell>> doubled;
  for (StreamStats stats; stats.received + stats.dropped < 2 * each; stats = stream.stats()) {
    for (const auto& frame : stream.arrivals(10ms)) {
      kept.push_back(frame);
      doubled.push_back(rig.device.buffer<Cell>("doubled", Rig::cells));
      rig.program["twice"].run(Rig::cells, frame.values, overwrite(doubled.back()));
      if (kept.size() % 25 == 0) rig.loop(others, 1);
    }
    rig.device.end_frame();
  }

  const StreamStats stats = stream.stats();
  EXPECT_EQ(stats.committed, 2 * each);
  EXPECT_EQ(stats.received, kept.size());
  EXPECT_GT(stats.max_latency, 0);
  if (GetParam() == tandem::WhenFull::wait) EXPECT_EQ(stats.dropped, 0U);
  std::array<double, 2> latest{-1, -1};
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const auto stamp = static_cast<Cell>(kept[i].time);
    Cells wanted = counting(Rig::cells, stamp);
    ASSERT_EQ(kept[i].values.read(), wanted) << "frame " << kept[i].number;
    for (Cell& cell : wanted) cell *= 2;
    ASSERT_EQ(doubled[i].read(), wanted) << "frame " << kept[i].number;
    ASSERT_GT(kept[i].time, std::exchange(latest.at(stamp % 2), kept[i].time));
    if (i > 0) ASSERT_GT(kept[i].number, kept[i - 1].number);
  }
  EXPECT_EQ(kept.back().number, 2 * each - 1) << "the newest frame is never the one that is dropped";
  EXPECT_LE(rig.device.stats().peak, 8 * Rig::unit);
}

INSTANTIATE_TEST_SUITE_P(Both, StreamWhenFull,
                         testing::Values(tandem::WhenFull::wait, tandem::WhenFull::drop_oldest));

TEST(Stream, DropsTheOldestAndNeverMakesItsProducerWait) {
  Rig rig;
  const Stream<Cell> stream(rig.device, "camera", 4,
                            {.slots = 4, .when_full = tandem::WhenFull::drop_oldest});
  EXPECT_FALSE(stream.next());
  for (Cell i = 0; i < 10; ++i) commit_stamped(stream, i);
  EXPECT_EQ(stream.waiting(), 4U);
  EXPECT_EQ(stream.next().value().number, 6U);
  // Frame 7 is on its way, so it stays.
  for (Cell i = 10; i < 20; ++i) commit_stamped(stream, i);
  std::vector<double> times;
  for (const auto& frame : stream.arrivals()) {
    times.push_back(frame.time);
    commit_stamped(stream, 100);
  }
  EXPECT_THAT(times, testing::ElementsAre(7, 17, 18, 19));
  EXPECT_EQ(streams_of(rig.device).at(0).dropped, 15U);
}

TEST(Stream, UploadsTheFramesBehindTheOneThatItReturnsAndReusesTheirMemory) {
  Rig rig;
  const Stream<Cell> stream(rig.device, "camera", Rig::cells,
                            {.slots = 4, .when_full = tandem::WhenFull::wait});
  for (Cell i = 0; i < 4; ++i) commit_stamped(stream, i);
  EXPECT_TRUE(stream.next());
  EXPECT_EQ(rig.device.stats().uploaded, 4 * Rig::unit);
  for (Cell i = 4; i < 100; ++i) {
    commit_stamped(stream, i);
    rig.program["look"].run(1, stream.next().value().values);
  }
  const MemoryStats stats = rig.device.stats();
  EXPECT_EQ(stats.uploaded, 100 * Rig::unit);
  EXPECT_EQ(stats.allocations, 4U);
  EXPECT_EQ(stats.restores + stats.prefetches, 0U);
  EXPECT_EQ(stats.needed, Rig::unit) << "frames that have gone need no room";
}

TEST(Stream, AnUploadThatFailsIsRepeated) {
  for (const Mishap mishap : {Mishap::refuse, Mishap::fail_event}) {
    TestDriver driver({.discrete = true});
    Rig rig;
    const Stream<Cell> stream(rig.device, "camera", Rig::cells);
    for (Cell i = 0; i < 3; ++i) commit_stamped(stream, 10 * i);
    driver.inject({.call = "clEnqueueWrite", .nth = 2, .mishap = mishap});
    for (Cell i = 0; i < 3; ++i) EXPECT_EQ(stream.next().value().values.read(), counting(Rig::cells, 10 * i));
    EXPECT_EQ(driver.counters().faults, 1U);
  }
}

TEST(Stream, ClosingTheDeviceEndsAWaitAndLeavesATakenSlotUsable) {
  std::optional<Rig> rig(std::in_place);
  const Stream<Cell> stream(rig->device, "camera", Rig::cells,
                            {.slots = 2, .when_full = tandem::WhenFull::wait});
  StreamSlot<Cell> taken = stream.take();
  commit_stamped(stream, 0);
  std::stop_source stopping;
  auto stopped =
      std::async(std::launch::async, [&] { return commit_stamped(stream, 1, stopping.get_token()); });
  auto closed = std::async(std::launch::async, [&] { return commit_stamped(stream, 2); });
  EXPECT_TRUE(std::async(std::launch::async, [&] {
                return fails_with(ErrorCode::wrong_thread, {"camera"}, [&] { stream.next(); });
              }).get());
  stopping.request_stop();
  EXPECT_FALSE(stopped.get());
  rig.reset();
  EXPECT_FALSE(closed.get());
  std::ranges::fill(taken.values(), 7);
  taken.commit(0);
  EXPECT_EQ(stream.stats().dropped, 2U);
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"slot"}, [&] { taken.commit(0); }));
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"camera"}, [&] { stream.next(); }));
}

TEST(Stream, RefusesSlotsThatMakeNoSense) {
  Device device;
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'camera'", "1 slots"},
                         [&] { Stream<Cell>(device, "camera", 4, {.slots = 1}); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"0 bytes"}, [&] { Stream<Cell>(device, "camera", 0); }));
  EXPECT_TRUE(fails_with(ErrorCode::too_large, {"'camera'"},
                         [&] { Stream<Cell>(device, "camera", 1 << 26, {.slots = 65536}); }));
}

TEST(Stream, ItsFramesGoThroughClfftUnderPressure) {
#if __has_include(<clFFT.h>)
  constexpr std::size_t length = 64;
  Device device({.memory = {.budget = 3 * length * sizeof(glm::vec2), .host_budget = mib}});
  clfftSetupData setup{};
  clfftInitSetupData(&setup);
  clfftSetup(&setup);
  clfftPlanHandle plan = 0;
  ASSERT_EQ(clfftCreateDefaultPlan(&plan, device.context(), CLFFT_1D, &length), CLFFT_SUCCESS);

  const Stream<glm::vec2> stream(device, "echo", length);
  History<Buffer<glm::vec2>> spectra(8);
  for (std::size_t tone = 0; tone < 8; ++tone) {
    StreamSlot<glm::vec2> slot = stream.take();
    for (std::size_t i = 0; i < length; ++i) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(tone * i) / length;
      slot.values()[i] = {std::cos(angle), std::sin(angle)};
    }
    slot.commit(0);
    spectra.push(stream.next().value().values);
    const Lease lease = spectra.newest().lease();
    cl_mem memory = lease.memory();
    cl_command_queue queue = lease.queue();
    ASSERT_EQ(
        clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr, &memory, nullptr, nullptr),
        CLFFT_SUCCESS);
  }
  EXPECT_GE(device.stats().evictions, 5U);
  for (std::size_t tone = 0; tone < 8; ++tone) {
    const std::vector<glm::vec2> spectrum = spectra.at(tone).read();
    for (std::size_t i = 0; i < length; ++i) EXPECT_NEAR(spectrum[i].x, i == tone ? length : 0, 1e-3);
  }
#ifndef __SANITIZE_ADDRESS__  // clFFT deletes a plan's parts through a base that has no virtual destructor.
  clfftDestroyPlan(&plan);
  clfftTeardown();
#endif
#else
  GTEST_SKIP() << "clFFT is not installed";
#endif
}

}  // namespace tandem::test
