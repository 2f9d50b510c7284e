#include <sys/resource.h>

#include <locale>
#include <support/programs.hpp>
#include <support/studio.hpp>
#include <tandem/compute/detail/replay.hpp>

#include "app/session.hpp"
#include "app/settings.hpp"
#include "app/signals.hpp"
#include "util/internals.hpp"

namespace tandem::test {

/// The report, the traces and the settings of programs that are unlike the samples.
class Outputs : public Studio {
 protected:
  Outputs() {
    options.overlay = true;
    options.size = {640, 480};
    options.settings = scratch / "settings.toml";
  }

  /// A frame in which a kernel uses a buffer called `name`, which a label and a slider are called too.
  void run_with(const std::string& name) {
    App app(options);
    const auto values = app.buffer<float>(name, 2000);
    const auto level = app.slider(name, 0.25f, 0.0f, 2000.0f);
    app.program(scratch.write("k.cl", "kernel void k(global float* v, float x) { v[0] = x * 1.5f; }"))["k"]
        .run(1, values, level.value());
    for (Frame& frame : app.frames()) frame.text(name);
    product = values.read().front();
    app.close();
  }

  bool reports_buffer(const std::string& name) const {
    return std::ranges::any_of(report()["buffers"], [&](const auto& row) { return row["name"] == name; });
  }

  float product = 0;
};

TEST_F(Outputs, AnyNameStaysText) {
  const std::string name = "%s%n ## \"a\" 'b' \\ {}\n# \xFF";
  options.trace = scratch / (name.substr(0, name.find_first_of(forbidden_in_names)) + ".json");
  run_with(name);
  EXPECT_TRUE(reports_buffer("%s%n ## \"a\" 'b' \\ {}\n# \uFFFD"));
  EXPECT_THAT(read_json(options.trace)["traceEvents"], testing::Not(testing::IsEmpty()));

  options.trace = scratch / "uses.trace";
  run_with(name);
  EXPECT_GE(replay(read_file(options.trace), "uses").uploaded, 2000 * sizeof(float));
}

TEST_F(Outputs, ALocaleWithDecimalCommasChangesNoFile) {
  if (!find_program("localedef") ||
      run_to_end({.program = "localedef",
                  .arguments = {"-i", "de_DE", "-f", "ISO-8859-1", (scratch / "de").string()}})
              .status != 0) {
    GTEST_SKIP() << "the sources of the locales are not installed";
  }
  setenv("LOCPATH", scratch.path().string().c_str(), 1);
  const std::locale before = std::locale::global(std::locale("de"));
  ASSERT_EQ(std::to_string(0.5), "0,500000");

  engine::read_settings(scratch.write("settings.toml", "machine.budget = '1.5G'\nparameters.level = 1234.5"),
                        true, options);
  options.trace = scratch / "timeline.json";
  run_with("level");
  App app(options);
  app.slider("level", 0.25f, 0.0f, 2000.0f);
  engine::write_settings(options, {}, engine::Internals::session(app).parameters());
  const nlohmann::json memory = report()["memory"];
  std::locale::global(before);

  EXPECT_EQ(product, 1851.75f);
  EXPECT_EQ(memory["budget"], 1536 * mib);
  EXPECT_THAT(read_file(options.settings), testing::HasSubstr("level = 1234.5\n"));
  EXPECT_TRUE(read_json(options.trace)["traceEvents"].back()["ts"].is_number_float());
}

TEST_F(Outputs, AHundredThousandBuffersAreAllReported) {
  constexpr std::size_t count = 100'000;
  {
    App app(options);
    std::vector<Buffer<int>> buffers(count);
    for (std::size_t i = 0; i < count; ++i) buffers[i] = app.buffer<int>(std::to_string(i), 4);
    for (Frame& frame : app.frames()) frame.text("many");
  }
  const std::string text = read_file(options.report);  // Parsing it would take most of the test's time.
  std::size_t at = 0;
  std::size_t rows = 0;
  while ((at = text.find(R"("bytes": 16,)", at + 1)) != std::string::npos) ++rows;
  EXPECT_EQ(rows, count);
}

TEST_F(Outputs, ALimitOnFileSizesIsAnErrorAndNotASignal) {
  const engine::StopSignals signals;
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{.rlim_cur = 10, .rlim_max = before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const testing::AssertionResult refused = fails_with(
      ErrorCode::disk_full, {"a.png"}, [&] { write_file(scratch / "a.png", std::string(11, 'a')); });
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(refused);
}

TEST_F(Outputs, AFileOfTheProgramsOwnIsHeldToTheSameRules) {
  const std::filesystem::path input = scratch.write("input.mine", "MINE, and read by this run");
  options.arguments.emplace("file", input.string());
  const App app(options);
  const auto check = [&](const std::filesystem::path& path) {
    app.check_output(path, "MINE", "file of mine");
  };
  EXPECT_NO_THROW(check(scratch / "new.mine"));
  EXPECT_NO_THROW(check(scratch.write("earlier.mine", "MINE, of an earlier run")));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"notes.txt", "file of mine"},
                         [&] { check(scratch.write("notes.txt", "dear diary")); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"an input"}, [&] { check(input); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"two outputs"}, [&] { check(options.report); }));
}

}  // namespace tandem::test
