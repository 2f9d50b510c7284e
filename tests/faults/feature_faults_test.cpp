// Each OpenCL call and each allocation goes wrong in turn: in packing, a slab grid, a stream, a checkpoint
// and the compositor.

#include <fmt/format.h>

#include <numeric>

#include <support/studio.hpp>
#include <support/test_driver.hpp>

namespace tandem::test {
namespace {

using Cell = std::uint32_t;
using Cells = std::vector<Cell>;

constexpr const char* feature_kernels = R"(
  kernel void add(global uint* cells, uint amount) { cells[get_global_id(0)] += amount; }
  kernel void mix_rows(const global uint* now, global uint* next, const global uint* weights) {
    const size_t width = get_global_size(0), x = get_global_id(0), y = get_global_id(1);
    next[y * width + x] = 3 * now[(y == 0 ? 0 : y - 1) * width + x] + now[y * width + x] + weights[y * width + x];
  })";

Cells cells_from(Cell first, std::size_t count) {
  Cells cells(count);
  std::iota(cells.begin(), cells.end(), first);
  return cells;
}

/// Work that can be repeated. Whatever it gets back must be right, even if an error follows.
class Job {
 public:
  virtual ~Job() = default;
  virtual void run() = 0;
};

class DeviceJob : public Job {
 protected:
  explicit DeviceJob(const MemoryOptions& memory) : device_({.memory = memory}) {}

  Device device_;
  Program program_ = device_.program_from_text({"features.cl", feature_kernels});
};

class PackingJob : public DeviceJob {
 public:
  PackingJob() : DeviceJob({.budget = 3 * cells * sizeof(Cell), .packing = Packing::on}) {}

  void run() override {
    std::vector<Buffer<Cell>> ramps;
    for (Cell i = 0; i < 4; ++i)
      ramps.emplace_back(device_.buffer<Cell>("ramp", cells)).write(cells_from(i, cells));
    for (int frame = 0; frame < 3; ++frame) {
      for (const Buffer<Cell>& ramp : ramps) program_["add"].run(cells, ramp, 1);
      device_.end_frame();
      has_ever_packed = has_ever_packed || device_.stats().saved_by_packing != 0;
    }
    for (Cell i = 0; i < 4; ++i) ASSERT_TRUE(ramps[i].read() == cells_from(i + 3, cells)) << "ramp " << i;
    EXPECT_TRUE(has_ever_packed);
  }

 private:
  static constexpr std::size_t cells = 65536;
  /// A fault may keep a run from packing, but the first run of all has none.
  static inline bool has_ever_packed = false;
};

class SlabGridJob : public DeviceJob {
 public:
  SlabGridJob() : DeviceJob({.budget = 2 * width * height * sizeof(Cell), .packing = Packing::off}) {}

  void run() override {
    SlabGrid grid(device_, {.size = {width, height}});
    Cells expected = cells_from(5, width * height);
    const auto cells = grid.add<Cell>("cells");
    cells.write(expected);
    const auto weights = grid.add_constant<Cell>("weights", [](std::size_t first, std::span<Cell> chunk) {
      std::iota(chunk.begin(), chunk.end(), static_cast<Cell>(first));
    });
    grid.advance(2, [&](const Slab& slab) {
      program_["mix_rows"].run(slab.range(), slab[cells], slab.next(cells), slab[weights]);
    });
    for (int step = 0; step < 2; ++step) {
      const Cells now = expected;
      for (Cell i = 0; i < now.size(); ++i) expected[i] = 3 * now[i < width ? i : i - width] + now[i] + i;
    }
    ASSERT_TRUE(cells.read() == expected);
    EXPECT_GT(device_.stats().evictions, 0U);
  }

 private:
  static constexpr std::size_t width = 256;
  static constexpr std::size_t height = 16;
};

class StreamJob : public DeviceJob {
 public:
  StreamJob() : DeviceJob({.budget = 3 * cells * sizeof(Cell), .packing = Packing::off}) {}

  void run() override {
    const Stream<Cell> stream(device_, "frames", cells, {.slots = 5});
    for (Cell i = 0; i < 5; ++i) {
      auto slot = stream.take(std::stop_token());
      std::ranges::copy(cells_from(i, cells), slot.values().begin());
      slot.commit(0.0);
    }
    std::vector<Buffer<Cell>> kept;
    for (const auto& frame : stream.arrivals()) {
      program_["add"].run(cells, kept.emplace_back(frame.values), 1);
      device_.end_frame();
    }
    ASSERT_EQ(kept.size(), 5U);
    for (Cell i = 0; i < 5; ++i) ASSERT_TRUE(kept[i].read() == cells_from(i + 1, cells)) << "frame " << i;
  }

 private:
  static constexpr std::size_t cells = 1024;
};

class AppJob : public Job {
 protected:
  App app_{{.headless = true, .frames = 1'000'000, .size = glm::ivec2(48, 32)}};
};

class CheckpointJob : public AppJob {
 public:
  void run() override {
    const auto plain = app_.buffer<Cell>("plain", 64);
    const auto shared = app_.shared_buffer<Cell>("shared", 64);
    SlabGrid grid(app_.device(), {.size = {8, 8}});
    const auto cells = grid.add<Cell>("cells");
    const auto write_all = [&](Cell first) {
      plain.write(cells_from(first, 64));
      shared.write(cells_from(first + 1, 64));
      cells.write(cells_from(first + 2, 64));
    };
    const std::vector<CheckpointItem> items{{"plain", plain}, {"shared", shared}, {"grid", grid}};
    const std::filesystem::path path = scratch_ / "run.checkpoint";
    const std::string earlier = exists(path) ? read_file(path) : "";
    write_all(++first_);
    try {
      save_checkpoint(app_, path, items);
    } catch (const Error&) {
      EXPECT_TRUE((exists(path) ? read_file(path) : "") == earlier) << "a failed save has changed the file";
      throw;
    }
    write_all(0);
    restore_checkpoint(app_, path, items);
    ASSERT_EQ(plain.read(), cells_from(first_, 64));
    ASSERT_EQ(shared.read(), cells_from(first_ + 1, 64));
    ASSERT_EQ(cells.read(), cells_from(first_ + 2, 64));
  }

 private:
  Scratch scratch_;
  Cell first_ = 0;
};

class CompositorJob : public AppJob {
 public:
  void run() override {
    const auto fog = app_.buffer<float>("fog", 512);
    fog.fill(1.0f);
    const auto corners = app_.buffer<glm::vec3>("corners", 3);
    corners.write(std::vector<glm::vec3>{{0, 0, 4}, {8, 0, 4}, {4, 8, 4}});
    app_.camera() = {.target = {4, 4, 4}, .distance = 20.0f};
    Frame& frame = *app_.next_frame();
    frame.draw(Mesh{.positions = corners, .color = Color{1.0f, 0.0f, 0.0f, 0.5f}});
    frame.draw(Points{.positions = corners, .radius = 1.0f, .color = Color{0.0f, 1.0f, 0.0f, 0.5f}});
    frame.draw(Volume{.data = Grid{.values = fog, .size = glm::ivec3(8)},
                      .transfer = {{{0, blue}, {2, blue}}},
                      .density = 1.0f});
    const Picture picture = frame.picture();
    app_.draw_frame();
    // The first run of all is the one without a fault.
    static const Picture right = picture;
    ASSERT_GT(count_lit(right, {0, 0}, {48, 32}), 100);
    ASSERT_TRUE(same_pixels(picture, right));
  }
};

struct Feature {
  const char* name;
  std::unique_ptr<Job> (*start)();
};

void PrintTo(const Feature& feature, std::ostream* out) { *out << feature.name; }

template <class Kind>
std::unique_ptr<Job> start_job() {
  return std::make_unique<Kind>();
}

class FeatureWithAFault : public testing::TestWithParam<Feature> {
 protected:
  enum class Start {
    once,       ///< A job is reused until it ends in an error, since starting takes longer than running.
    each_time,  ///< The calls that a job makes only in its first run go wrong too.
  };

  /// Returns the errors in which runs ended.
  std::vector<Error> fail_in_turn(Fault fault, Start start, std::uint64_t stride = 1) {
    std::unique_ptr<Job> job = GetParam().start();
    job->run();
    std::vector<Error> errors;
    unsigned runs = 0;
    for (bool has_struck = true; has_struck && !HasFailure(); fault.nth += stride, ++runs) {
      SCOPED_TRACE(testing::Message() << "call number " << fault.nth);
      if (start == Start::each_time) job.reset();
      if (!job) {
        EXPECT_EQ(driver_.counters().live_objects, 0U);
        job = GetParam().start();
      }
      driver_.inject(fault);
      const std::size_t errors_before = errors.size();
      try {
        job->run();
      } catch (const Error& error) {
        errors.push_back(error);
      }
      has_struck = driver_.counters().faults != 0;
      driver_.inject({});
      if (errors.size() != errors_before) job.reset();
      EXPECT_EQ(driver_.take_breach(), "");
    }
    EXPECT_GT(runs, 2U) << "the fault met too few calls";
    fmt::print("{} runs: {} right results, {} errors\n", runs, runs - errors.size(), errors.size());
    return errors;
  }

  static auto each_names_the_status() {
    return testing::Each(testing::Property(&Error::what, testing::HasSubstr("CL_OUT_OF_RESOURCES")));
  }

 private:
  TestDriver driver_{{.discrete = true, .sharing = {.emulated = true}}};
};

TEST_P(FeatureWithAFault, ThatRefusesOneCallIsRightOrSaysWhyNot) {
  EXPECT_THAT(fail_in_turn({.call = "cl"}, Start::once, 7), each_names_the_status());
}

TEST_P(FeatureWithAFault, InOneEventIsRightOrSaysWhatIsLost) {
  EXPECT_THAT(fail_in_turn({.call = "clEnqueue", .mishap = Mishap::fail_event}, Start::once, 5),
              each_names_the_status());
}

// These take minutes: test-faults --gtest_also_run_disabled_tests
TEST_P(FeatureWithAFault, DISABLED_ThatRefusesEachCall) {
  EXPECT_THAT(fail_in_turn({.call = "cl"}, Start::once), each_names_the_status());
}

TEST_P(FeatureWithAFault, DISABLED_InEachEvent) {
  EXPECT_THAT(fail_in_turn({.call = "clEnqueue", .mishap = Mishap::fail_event}, Start::once),
              each_names_the_status());
}

// One refusal gets a plain retry. The second makes Tandem evict.
TEST_P(FeatureWithAFault, DISABLED_ThatRefusesEachAllocationTwice) {
  EXPECT_THAT(fail_in_turn({.call = "clCreateBuffer", .times = 2}, Start::each_time),
              each_names_the_status());
}

TEST_P(FeatureWithAFault, DISABLED_ThatRefusesEveryAllocationFromEachOn) {
  EXPECT_THAT(fail_in_turn({.call = "clCreateBuffer", .times = always}, Start::each_time),
              each_names_the_status());
}

INSTANTIATE_TEST_SUITE_P(Each, FeatureWithAFault,
                         testing::Values(Feature{"Packing", start_job<PackingJob>},
                                         Feature{"SlabGrid", start_job<SlabGridJob>},
                                         Feature{"Stream", start_job<StreamJob>},
                                         Feature{"Checkpoint", start_job<CheckpointJob>},
                                         Feature{"Compositor", start_job<CompositorJob>}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tandem::test
