#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include <support/studio.hpp>

#include "output/checkpoint_file.hpp"

namespace tandem::test {

class Checkpoints : public Studio {
 protected:
  Checkpoints() { options.screenshot.clear(); }

  static std::vector<float> ramp(std::size_t count, float first) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
  }

  /// A .npy file as NumPy writes it.
  template <class T>
  std::filesystem::path npy(const std::string& fields, const std::vector<T>& numbers) const {
    const std::string header = fmt::format("{{{}, }}\n", fields);
    return scratch.write(
        "given.npy",
        std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
            std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)));
  }

  std::filesystem::path path = scratch / "run.checkpoint";
};

// One of each thing that a checkpoint can hold.
struct CheckpointedRun {
  explicit CheckpointedRun(App& app)
      : plain(app.buffer<float>("plain", 100)),
        shared(app.shared_buffer<float>("shared", 100)),
        chunked(app.chunked_buffer<float>("chunked", 3'000'000, 250'000)),
        image(app.image<float>("image", {10, 10})),
        grid(app.device(), {.size = {10, 10}}),
        cells(grid.add<float>("cells")) {}

  std::vector<CheckpointItem> items() {
    return {{"plain", plain}, {"shared", shared}, {"chunked", chunked},
            {"image", image}, {"grid", grid},     {"phase", std::span(&phase, 1)}};
  }

  Buffer<float> plain;
  SharedBuffer<float> shared;
  ChunkedBuffer<float> chunked;
  Image<float> image;
  SlabGrid grid;
  GridArray<float> cells;
  double phase = 0;
};

TEST_F(Checkpoints, BringBackBuffersGridsParametersTimeAndPlotsUnderAnyBudget) {
  options.frames = 3;
  options.fps = 10;
  options.bridge.device.memory = {.budget = 6 * mib, .host_budget = 2 * mib};
  options.parameters = {{"count", "7"}, {"gain", "0.3"}, {"kept", "5"}};
  {
    App app(options);
    app.count("count", 1);
    app.slider("gain", 1.0f, 0.0f, 2.0f);
    app.slider("kept", 1, 0, 9);
    CheckpointedRun run(app);
    run.plain.write(ramp(100, 1));
    run.shared.write(ramp(100, 2));
    run.chunked.fill(3);
    run.image.write(ramp(100, 4));
    run.cells.write(ramp(100, 5));
    run.grid.advance(9, [](const Slab&) {});
    run.phase = 0.25;
    for (Frame& frame : app.frames()) frame.plot("energy", frame.index() == 1 ? NAN : 2.5);
    save_checkpoint(app, path, run.items());
  }

  options.frames = 1;
  options.parameters = {{"kept", "8"}};
  options.plots = scratch / "plots.csv";
  App app(options);
  const auto gain = app.slider("gain", 1.0f, 0.0f, 2.0f);
  restore_checkpoint(app, path);
  EXPECT_EQ(app.count("count", 1), 7U);
  EXPECT_EQ(static_cast<float>(gain), 0.3f);
  EXPECT_EQ(static_cast<int>(app.slider("kept", 1, 0, 9)), 8);
  CheckpointedRun run(app);
  restore_checkpoint(app, path, run.items());
  EXPECT_EQ(run.plain.read(), ramp(100, 1));
  EXPECT_EQ(run.shared.read(), ramp(100, 2));
  EXPECT_TRUE(run.chunked.read() == std::vector<float>(run.chunked.size(), 3));
  EXPECT_EQ(run.image.read(), ramp(100, 4));
  EXPECT_EQ(run.cells.read(), ramp(100, 5));
  EXPECT_EQ(run.grid.steps(), 9U);
  EXPECT_EQ(run.phase, 0.25);
  for (Frame& frame : app.frames()) {
    EXPECT_DOUBLE_EQ(frame.time(), 0.4);
    frame.plot("energy", 7.0);
  }
  app.close();
  EXPECT_THAT(read_file(options.plots), testing::ContainsRegex("0.1,2.5,.*0.2,nan,.*,2.5,.*0.4,7,"));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Checkpoints, ThatAreCutDamagedOrUnsuitableAreRefusedByNameAndChangeNothing) {
  App app(options);
  const auto first = managed(app, ramp(10, 1));
  const auto second = managed(app, ramp(10, 2));
  const std::vector<CheckpointItem> items{{"first", first}, {"second", second}};
  save_checkpoint(app, path, items);
  first.fill(9);
  const auto is_refused = [&](const std::vector<CheckpointItem>& wanted, const std::string& words) {
    return fails_with(ErrorCode::file_format, {"run.checkpoint", words},
                      [&] { restore_checkpoint(app, path, wanted); });
  };
  EXPECT_TRUE(is_refused({items[0], {"third", second}}, "has no 'third'. It has: first, second"));
  EXPECT_TRUE(is_refused({items[0], {"second", app.buffer<int>("other", 10)}},
                         "10 of 1 float32, and this run has it as 10 of 1 int32"));
  const std::string whole = read_file(path);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ 0x10);
    for (const std::string& bytes : {changed, whole.substr(0, at)}) {
      write_file(path, bytes);
      ASSERT_TRUE(is_refused(items, "")) << at;
    }
  }
  EXPECT_EQ(first.read(), std::vector<float>(10, 9));

  const std::filesystem::path other = scratch.write("results.csv", "1,2,3\n");
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"results.csv", "no checkpoint"},
                         [&] { save_checkpoint(app, other, items); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"results.csv", "no NumPy"}, [&] { write_npy(other, first); }));
}

TEST_F(Checkpoints, AKillDuringASaveLeavesTheEarlierOneWhole) {
  std::vector<float> values = ramp(1000, 1);
  Storable data{std::span(values)};
  engine::write_checkpoint(path, {}, {{"values", data}});
  const std::string earlier = read_file(path);
  Storable fatal = data;
  fatal.piece_bytes = 400;
  fatal.read = [](Bytes offset, std::span<std::byte>) {
    if (offset != 0) std::raise(SIGKILL);
  };
  const pid_t child = fork();
  if (child == 0) engine::write_checkpoint(path, {}, {{"values", fatal}});
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
  EXPECT_EQ(read_file(path), earlier);

  const auto files = [&] { return std::distance(std::filesystem::directory_iterator(scratch.path()), {}); };
  EXPECT_EQ(files(), 2);
  engine::write_checkpoint(path, {}, {{"values", data}});
  EXPECT_EQ(files(), 1) << "the next save removes what the killed one left";
}

TEST_F(Checkpoints, BuffersGoToAndFromNumPyArrays) {
  App app(options);
  const auto vectors = managed<glm::vec2>(app, {{1, 2}, {3, 4}, {5, 6}});
  write_npy(scratch / "out.npy", vectors);
  const std::string written = read_file(scratch / "out.npy");
  EXPECT_THAT(written, testing::HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2,), }"));
  EXPECT_EQ(written.size(), 128U + 24);
  const auto numbers = app.chunked_buffer<std::int16_t>("numbers", 6, 4);
  read_npy(scratch / "out.npy", numbers);
  EXPECT_THAT(numbers.read(), testing::ElementsAre(1, 2, 3, 4, 5, 6));

  read_npy(npy<double>("'descr': '<f8', 'fortran_order': True, 'shape': (3, 2)", {10, 30, 50, 20, 40, 60}),
           vectors);
  EXPECT_THAT(vectors.read(), testing::ElementsAre(glm::vec2(10, 20), glm::vec2(30, 40), glm::vec2(50, 60)));
  read_npy(
      npy<std::uint16_t>("'descr': '>u2', 'fortran_order': False, 'shape': (6,)", {0x100, 0x200, 0, 0, 0, 1}),
      numbers);
  EXPECT_THAT(numbers.read(), testing::ElementsAre(1, 2, 0, 0, 0, 256));

  const std::string six = "'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)";
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"given.npy", "(2, 3)", "(3, 2)"},
                         [&] { read_npy(npy(six, ramp(6, 0)), vectors); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"index 5", "int16"},
                         [&] { read_npy(npy(six, ramp(6, 32763)), numbers); }));
  EXPECT_THAT(numbers.read(), testing::ElementsAre(1, 2, 0, 0, 0, 256));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"(4, 2)"},
                         [&] { write_npy(scratch / "out.npy", numbers, {4, 2}); }));
}

}  // namespace tandem::test
