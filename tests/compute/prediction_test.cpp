// What a budget is predicted to cost, against what a run under that budget moves.

#include <tandem/compute/detail/tuning.hpp>

#include "fixture.hpp"
#include "workloads.hpp"

namespace tandem::test {
namespace {

/// Runs the first launches of a workload on a real device, with buffers that are 512 times smaller.
class SmallRun {
 public:
  static constexpr Bytes shrink = 512;

  SmallRun(const Workload& workload, std::size_t launches_per_frame)
      : workload_(workload), launches_per_frame_(launches_per_frame) {
    for (const Bytes size : workload.sizes) {
      buffers_.push_back(device.buffer<Cell>("b", size / shrink / sizeof(Cell)));
      buffers_.back().fill(1);
    }
  }

  /// Returns the bytes that the frames upload, on average.
  double run(std::size_t frames, bool writes) {
    const Bytes before = device.stats().uploaded;
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (std::size_t i = 0; i < launches_per_frame_; ++i) {
        const std::vector<Workload::Use>& uses = workload_.launches.at(next_++);
        const Buffer<Cell>& first = buffers_[uses[0].buffer];
        if (uses.size() == 1) {
          program_[writes ? "change" : "see"].run(1, first);
        } else {
          const Buffer<Cell>& out = buffers_[uses[2].buffer];
          program_["combine"].run(out.size(), first, buffers_[uses[1].buffer], overwrite(out));
        }
      }
      device.end_frame();
    }
    return static_cast<double>(device.stats().uploaded - before) / static_cast<double>(frames);
  }

  Device device{{.memory = {.host_budget = 64 * mib}}};

 private:
  const Workload& workload_;
  std::size_t launches_per_frame_;
  std::size_t next_ = 0;
  std::vector<Buffer<Cell>> buffers_;
  Program program_ = device.program_from_text(
      {"uses.cl",
       "kernel void see(const global uint* a) {}\n"
       "kernel void change(global uint* a) { ++*a; }\n"
       "kernel void combine(const global uint* a, const global uint* b, global uint* c) {"
       "  c[get_global_id(0)] = *a + *b; }"});
};

}  // namespace

TEST(Prediction, OfTheUploadsUnderAnotherBudgetIsWithinATenth) {
  for (const WorkloadKind& kind : workload_kinds()) {
    const std::string name = kind.name;
    if (!name.ends_with("_loop") && name != "ping_pong") continue;
    const Workload workload = kind.make(1);
    for (const bool writes : {false, true}) {
      if (writes && name == "ping_pong") continue;
      SmallRun run(workload, workload.sizes.size() / (name == "ping_pong" ? 3 : 1));
      detail::log_uses(run.device);
      run.run(UseLog::least_frames + 1, writes);
      const UseLog log = detail::take_use_log(run.device);
      ASSERT_EQ(run.device.stats().evictions, 0U) << "the log comes from a run that fits";

      const Bytes budget = workload.budget / SmallRun::shrink;
      const auto predicted = static_cast<double>(predict_traffic(log, Policy::forecast, budget).uploaded);
      run.device.set_budget(budget);
      run.run(3, writes);
      const double real = run.run(6, writes);
      ASSERT_GT(real, 0.0);
      EXPECT_NEAR(predicted / real, 1.0, 0.1) << name << (writes ? ", written" : ", read");
      RecordProperty(name + (writes ? "_written" : "_read"), std::to_string(predicted / real));
    }
  }
}

TEST(Prediction, OfALoopThatUpdatesInPlaceCountsTheWriteBacksAhead) {
  for (const auto& [on_host, evictions] : {std::pair<Bytes, Bytes>{64, 7}, {0, 8}}) {
    Rig rig(32, on_host);
    const auto buffers = rig.make(20);
    detail::log_uses(rig.device);
    rig.loop(buffers, 12);
    const UseLog log = detail::take_use_log(rig.device);
    EXPECT_EQ(predict_traffic(log, Policy::forecast, 16 * Rig::unit).downloaded, evictions * Rig::unit);
  }
}

TEST(Prediction, RunsFromTheFloorToTheKnee) {
  Rig rig;
  const auto buffers = rig.make(17);
  const auto pinned = rig.make(1);
  pinned[0].pin();
  detail::log_uses(rig.device);
  for (int frame = 0; frame < 7; ++frame) {
    rig.program["add"].run(Rig::cells, pinned[0], 1);
    rig.loop(buffers, 1);
  }
  const UseLog log = detail::take_use_log(rig.device);
  ASSERT_EQ(log.frames.size(), 6U) << "the frame in which it began is left out";

  const std::vector<Traffic> curve = predict_traffic_curve(log, Policy::lru);
  ASSERT_EQ(curve.size(), 17U);
  EXPECT_EQ(curve.front().room, Rig::unit);
  EXPECT_EQ(curve[15].uploaded, 17 * Rig::unit) << "LRU misses every use of a loop that does not fit";
  EXPECT_EQ(curve[15].downloaded, 17 * Rig::unit);
  EXPECT_EQ(curve.back().room, 17 * Rig::unit);
  EXPECT_EQ(curve.back().moved(), 0U);
  EXPECT_THAT(predict_traffic_curve(detail::take_use_log(rig.device), Policy::lru), testing::IsEmpty());
}

TEST(Prediction, NeedsNoRoomForBuffersThatHaveGone) {
  Rig rig;
  detail::log_uses(rig.device);
  for (int frame = 0; frame < 9; ++frame) rig.loop(rig.make(2), 1);
  const std::vector<Traffic> curve =
      predict_traffic_curve(detail::take_use_log(rig.device), Policy::forecast);
  ASSERT_FALSE(curve.empty());
  EXPECT_EQ(curve.back().room, 2 * Rig::unit);
  EXPECT_EQ(curve.back().moved(), 0U);
}

}  // namespace tandem::test
