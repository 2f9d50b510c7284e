// Every OpenCL call of a short run under memory pressure goes wrong in turn.

#include <numeric>

#include "rig.hpp"

namespace tandem::test {
namespace {

constexpr const char* stirring_kernel = R"(
  kernel void stir(global uint* tile, global uint* shared) {
    const size_t i = get_global_id(0);
    shared[i] = shared[i] * 3 + ++tile[i];
  })";

// Five tiles, of which the device holds two and the host one, feed a shared buffer that GL reads and changes.
class PressedRun {
 public:
  static constexpr std::size_t cells = 1024;
  static constexpr Bytes tile_bytes = cells * sizeof(std::uint32_t);

  explicit PressedRun(const BridgeOptions& options)
      : bridge_(options), stir_(bridge_.device().program_from_text({"stir.cl", stirring_kernel})["stir"]) {}

  Bridge& bridge() { return bridge_; }

  // Whatever reaches the host or GL must be right, even if an error follows.
  void run() {
    const auto shared = bridge_.shared_buffer<std::uint32_t>("shared", cells);
    std::vector<Buffer<std::uint32_t>> tiles(5);
    std::vector<Words> model(tiles.size(), Words(cells));
    for (auto& tile : tiles) tile = bridge_.device().buffer<std::uint32_t>("tile", cells);
    std::iota(model[0].begin(), model[0].end(), 0U);
    tiles[0].write(model[0]);
    tiles[1].fill(7);
    model[1].assign(cells, 7);
    tiles[2].copy_from(tiles[0]);
    model[2] = model[0];
    Words sum = model[1];
    shared.copy_from(tiles[1]);
    shared.fill(9, {1, 2});
    shared.write(Words{4}, 3);
    sum[1] = sum[2] = 9;
    sum[3] = 4;

    for (std::uint32_t frame = 0; frame < 2; ++frame) {
      for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        stir_.run(cells, tiles[tile], shared);
        for (std::size_t i = 0; i < cells; ++i) sum[i] = sum[i] * 3 + ++model[tile][i];
      }
      const gl::Name name = bridge_.gl().write(shared);
      ASSERT_TRUE(gl_words(name, cells) == sum) << "GL's view of frame " << frame;
      sum[0] = frame;
      glNamedBufferSubData(name, 0, sizeof frame, &frame);
      bridge_.end_frame();
    }
    shared.copy_to(tiles[0]);
    model[0] = sum;
    ASSERT_TRUE(shared.read() == sum);
    for (std::size_t tile = 0; tile < tiles.size(); ++tile)
      ASSERT_TRUE(tiles[tile].read() == model[tile]) << "tile " << tile;
    EXPECT_GE(bridge_.device().stats().evictions, 5U);
  }

 private:
  Bridge bridge_;
  Kernel stir_;
};

class EachCallFailing : public SharingDriver, public testing::WithParamInterface<TransportKind> {
 protected:
  EachCallFailing() {
    driver.behaviour().discrete = true;
    options.transport = GetParam();
    options.device.memory = {.budget = budget, .host_budget = PressedRun::tile_bytes};
    // Only a timed kernel has an event of its own.
    options.device.profile = true;
  }

  // Returns the codes of the errors in which runs ended.
  std::vector<ErrorCode> fail_in_turn(Fault fault) {
    std::vector<ErrorCode> errors;
    std::optional<PressedRun> run;
    for (bool has_struck = true; has_struck && !HasFailure(); ++fault.nth) {
      SCOPED_TRACE(testing::Message() << "call number " << fault.nth);
      // Starting a Bridge takes longer than a run, so one that is undamaged is reused.
      if (!run) run.emplace(options);
      driver.counters().peak_device_bytes = 0;
      driver.inject(fault);
      bool is_unharmed = false;
      try {
        run->run();
        is_unharmed = run->bridge().status().downgrades == 0;
        EXPECT_LE(run->bridge().device().stats().peak, budget);
      } catch (const Error& error) {
        errors.push_back(error.code());
      }
      has_struck = driver.counters().faults != 0;
      driver.inject({});
      EXPECT_LE(driver.counters().peak_device_bytes, budget);
      if (!is_unharmed) {
        run.reset();
        EXPECT_EQ(driver.counters().live_objects, 0U);
      }
      EXPECT_EQ(driver.take_breach(), "");
    }
    EXPECT_GT(fault.nth, 30U) << "the fault met too few calls";
    return errors;
  }

  static constexpr Bytes budget = 4 * PressedRun::tile_bytes;
};

TEST_P(EachCallFailing, ByARefusalChangesNothing) {
  EXPECT_THAT(fail_in_turn({.call = "cl"}), testing::IsEmpty());
}

TEST_P(EachCallFailing, InItsEventChangesNothingOrSaysWhatIsLost) {
  EXPECT_THAT(fail_in_turn({.call = "clEnqueue", .mishap = Mishap::fail_event}),
              testing::Each(ErrorCode::contents_lost));
}

INSTANTIATE_TEST_SUITE_P(UnderPressure, EachCallFailing,
                         testing::Values(TransportKind::gl_sharing, TransportKind::host_copy));

using EachCallFailingAtTheStart = SharingDriver;

TEST_F(EachCallFailingAtTheStart, GivesAWorkingBridgeOrAnErrorAndLeaksNothing) {
  {
    const Bridge probing(options);
  }
  std::map<std::filesystem::path, std::string> verdicts;
  for (const auto& file : std::filesystem::directory_iterator(cache.path()))
    verdicts[file.path()] = read_file(file.path());
  ASSERT_FALSE(verdicts.empty());
  std::uint64_t nth = 0;
  do {
    SCOPED_TRACE(testing::Message() << "call number " << nth + 1);
    // A start that fails removes the good verdict from the cache.
    for (const auto& [file, contents] : verdicts) write_file(file, contents);
    driver.inject({.call = "cl", .nth = ++nth});
    try {
      Bridge bridge(options);
      const auto words = bridge.shared_buffer<std::uint32_t>("words", 2);
      words.fill(7);
      EXPECT_EQ(gl_words(bridge.gl().read(words), 2), (Words{7, 7}));
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("CL_OUT_OF_RESOURCES"));
    }
    EXPECT_EQ(driver.counters().live_objects, 0U);
    EXPECT_EQ(driver.take_breach(), "");
  } while (driver.counters().faults != 0);
  EXPECT_GT(nth, 20U);
}

}  // namespace
}  // namespace tandem::test
