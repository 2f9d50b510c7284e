#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include <support/programs.hpp>
#include <support/stand_in_encoder.hpp>
#include <support/studio.hpp>
#include <support/virtual_display.hpp>

namespace tandem::test {

using testing::AllOf;
using testing::HasSubstr;

/// Runs the samples as a user does, in a folder of their own.
class Programs : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(sample_path("hello"))) GTEST_SKIP() << "the samples are not built";
  }

  ChildOptions hello(const std::vector<std::string>& flags) const {
    ChildOptions options{.program = sample_path("hello"),
                         .arguments = {"--headless", "--size", "161x121", "--set", "count=2048"},
                         .directory = scratch.path()};
    options.arguments.insert(options.arguments.end(), flags.begin(), flags.end());
    return options;
  }

  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(scratch.path()))
      names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
  }

  /// "width,height,frames".
  std::string measure_video(const std::string& name) const {
    return run_to_end({.program = "ffprobe",
                       .arguments = {"-v", "error", "-count_frames", "-show_entries",
                                     "stream=width,height,nb_read_frames", "-of", "csv=p=0",
                                     "file:" + (scratch / name).string()}})
        .output;
  }

  /// Whether a trace or a video, which has no name yet, has begun to grow here.
  bool is_drawing(const ChildProcess& child) const {
    std::error_code gone;
    for (const auto& open :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", child.id()), gone)) {
      if (read_symlink(open.path(), gone).parent_path() == canonical(scratch.path()) &&
          std::filesystem::file_size(open.path(), gone) > 4096 && !gone) {
        return true;
      }
    }
    return false;
  }

  static void expect_one_message(const Outcome& outcome, int status, const std::vector<std::string>& parts) {
    EXPECT_EQ(outcome.status, status) << outcome.errors;
    EXPECT_EQ(outcome.output, "");
    const std::string prefix = outcome.errors.substr(0, outcome.errors.find(' ') + 1);
    EXPECT_EQ(outcome.errors.find('\n' + prefix), std::string::npos) << outcome.errors;
    for (const std::string& part : parts) EXPECT_THAT(outcome.errors, HasSubstr(part));
  }

  Scratch scratch;
};

TEST_F(Programs, ACopyOfHelloRunsAloneAndRepeatsExactly) {
  ASSERT_EQ(
      run_to_end(hello({"--frames", "3", "--screenshot", "here.png", "--report", "report.json"})).status, 0);
  ChildOptions copy = hello({"--frames", "3", "--screenshot", "copy.png", "--policy", "lru", "--check"});
  copy.program = scratch / (std::string("hello") + program_suffix);
  std::filesystem::copy_file(sample_path("hello"), copy.program);
  const Outcome outcome = run_to_end(copy);
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const Picture picture = read_png(scratch / "here.png");
  EXPECT_TRUE(same_pixels(picture, read_png(scratch / "copy.png")));
  EXPECT_GT(std::ranges::count_if(picture.pixels, [](Pixel pixel) { return pixel.r > 100; }), 300);

  const nlohmann::json report = read_json(scratch / "report.json");
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["frames"], 3);
  EXPECT_GT(report["frame_ms"]["median"], 0.0);
  EXPECT_GE(report["frame_ms"]["max"], report["frame_ms"]["p99"]);
  EXPECT_EQ(report["transport"]["hand_overs"], 3);
  EXPECT_NE(report["transport"]["reason"], "");
  EXPECT_GE(report["memory"]["shared"], 2048 * 16);
  for (const char* key : {"budget", "peak", "render", "compute", "pool", "host", "disk", "evictions",
                          "uploaded", "downloaded", "allocation_failures"}) {
    EXPECT_TRUE(report["memory"].at(key).is_number_unsigned()) << key;
  }
  EXPECT_TRUE(std::ranges::any_of(report["buffers"], [](const auto& row) {
    return row["name"] == "points" && row["where"] == "device";
  }));
}

TEST_F(Programs, HelpListsTheFlagsAndParameters) {
  const Outcome outcome = run_to_end({.program = sample_path("waves"), .arguments = {"--help"}});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("--budget"), HasSubstr("wavelength"),
                                    HasSubstr("from 10 to 60 (default: 24)")));
}

TEST_F(Programs, AMissingDriverSaysWhatToInstallAndIsReported) {
  ChildOptions options = hello({"--report", "report.json"});
  options.environment = {{"OCL_ICD_VENDORS", scratch.path().string()}, {"OCL_ICD_FILENAMES", std::nullopt}};
  expect_one_message(run_to_end(options), 1, {"OpenCL", "nstall"});
  EXPECT_THAT(read_json(scratch / "report.json")["error"].get<std::string>(), HasSubstr("OpenCL"));

  options.arguments = {"--help"};
  EXPECT_THAT(run_to_end(options).output, HasSubstr("--screenshot"));
}

TEST_F(Programs, ABudgetTooSmallSaysWhatIsNeeded) {
  expect_one_message(run_to_end(hello({"--budget", "1M", "--size", "640x480", "--screenshot", "a.png",
                                       "--report", "report.json"})),
                     1, {"budget", "1 MiB", "target"});
  EXPECT_THAT(files(), testing::ElementsAre("report.json"));
  EXPECT_EQ(read_json(scratch / "report.json")["memory"]["budget"], mib);
}

TEST_F(Programs, AMissingCutOrUnknownFileIsNamedWithWhatToDo) {
  scratch.write("cut.ply",
                "ply\nformat binary_little_endian 1.0\nelement vertex 1000\nproperty float x\nproperty float "
                "y\nproperty float z\nend_header\nshort");
  scratch.write("photo.jpg", std::string("\xFF\xD8\xFF\xE0\0\x10JFIF\0", 11) + std::string(500, '\x01'));
  scratch.write("unknown.bin", std::string("\xFE\x07\0\x10", 4) + std::string(500, '\x01'));
  const auto open = [&](const std::string& name) {
    return run_to_end({.program = sample_path("points"),
                       .arguments = {name, "--headless", "--screenshot", "a.png"},
                       .directory = scratch.path()});
  };
  expect_one_message(open("absent.las"), 1, {"'absent.las'", "Check the path"});
  expect_one_message(open("cut.ply"), 1, {"'cut.ply'", "cut", " again"});
  expect_one_message(open("photo.jpg"), 1, {"'photo.jpg'", "JPEG", "Convert"});
  expect_one_message(open("unknown.bin"), 1, {"'unknown.bin'", "LAS", "PLY"});
  EXPECT_THAT(files(), testing::ElementsAre("cut.ply", "photo.jpg", "unknown.bin"));
}

TEST_F(Programs, AFailingEncoderIsQuotedAndLeavesTheOldFile) {
  put_stand_in_encoder(scratch / "bin", "fails-once");
  scratch.write("a.mp4", "an earlier take");
  ChildOptions options = hello({"--frames", "20", "--record", "a.mp4"});
  options.environment = {{"PATH", (scratch / "bin").string() + path_list_separator + std::getenv("PATH")}};
  expect_one_message(run_to_end(options), 1, {"'a.mp4'", "status 3", "Unknown encoder"});
  EXPECT_EQ(read_file(scratch / "a.mp4"), "an earlier take");
  EXPECT_THAT(files(), testing::ElementsAre("a.mp4", "bin"));
}

TEST_F(Programs, NoDisplaySuggestsHeadless) {
  expect_one_message(
      run_to_end({.program = sample_path("hello"),
                  .environment = {{"DISPLAY", std::nullopt}, {"WAYLAND_DISPLAY", std::nullopt}}}),
      1, {"cannot open a window", "--headless"});
}

TEST_F(Programs, WrongUsageAndUnwritableOutputsAreRefusedAtTheStart) {
  expect_one_message(run_to_end(hello({"--set", "twits=1"})), 2, {"'twits'", "count, twist"});
  expect_one_message(run_to_end(hello({"--turntable"})), 2, {"--frames"});
  expect_one_message(run_to_end(hello({"--record", "a.xyz"})), 2, {"a.xyz", ".mp4"});
  expect_one_message(run_to_end(hello({"--trace", "a.txt"})), 2, {"a.txt", ".trace"});
  expect_one_message(run_to_end(hello({"--screenshot", "a.jpg"})), 2, {"a.jpg", ".png"});
  expect_one_message(run_to_end(hello({"--trace", "a.json", "--report", "./a.json"})), 2, {"a.json"});
  for (const char* flag : {"--screenshot", "--record", "--report"}) {
    expect_one_message(run_to_end(hello({"--frames", "1000000", flag, "no/folder.png"})), 1, {"no/folder"});
  }
  ChildOptions without_ffmpeg = hello({"--record", "a.mp4"});
  without_ffmpeg.environment = {{"PATH", scratch.path().string()}};
  expect_one_message(run_to_end(without_ffmpeg), 1, {"ffmpeg", ".png"});
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST_F(Programs, ATurntableIsRecordedAsNumberedPictures) {
  ASSERT_EQ(run_to_end(hello({"--frames", "2", "--fps", "1000", "--turntable", "--record", "%d.png",
                              "--screenshot", "last.png"}))
                .status,
            0);
  ASSERT_THAT(files(), testing::ElementsAre("%d-00000.png", "%d-00001.png", "last.png"));
  EXPECT_TRUE(same_pixels(read_png(scratch / "%d-00001.png"), read_png(scratch / "last.png")));
  EXPECT_FALSE(same_pixels(read_png(scratch / "%d-00000.png"), read_png(scratch / "last.png")));
}

TEST_F(Programs, AVideoMayHaveAnyNameAndAnOddSize) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  for (const std::string name : {"-y a:b $(c) 'd' %03d.MP4", "a.webm"}) {
    const Outcome outcome = run_to_end(hello({"--frames", "5", "--record=" + name}));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(measure_video(name), testing::StartsWith("162,122,5"));
  }
  EXPECT_EQ(files().size(), 2U);
}

TEST_F(Programs, ASignalFinishesEveryOutput) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    ChildProcess child(hello({"--frames", "1000000", "--record", "a.mkv", "--screenshot", "a.png", "--report",
                              "a.json", "--trace", "t.json"}));
    ASSERT_TRUE(eventually([&] { return is_drawing(child); }));
    kill(child.id(), signal);
    EXPECT_EQ(finish(child).status, 128 + signal);
    ASSERT_THAT(files(), testing::ElementsAre("a.json", "a.mkv", "a.png", "t.json"));
    const int frames = read_json(scratch / "a.json")["frames"];
    EXPECT_THAT(measure_video("a.mkv"), testing::StartsWith("162,122," + std::to_string(frames)));
    const nlohmann::json events = read_json(scratch / "t.json")["traceEvents"];
    EXPECT_EQ(
        std::ranges::count_if(events, [](const auto& event) { return event.value("cat", "") == "frame"; }),
        frames);
  }
}

TEST_F(Programs, AHangUpThatWasIgnoredStaysIgnored) {
  ChildOptions options = hello({"--frames", "1000000", "--trace", "t.json"});
  options.arguments.insert(options.arguments.begin(), std::exchange(options.program, "nohup").string());
  ChildProcess child(options);
  ASSERT_TRUE(eventually([&] { return is_drawing(child); }));
  kill(child.id(), SIGHUP);
  EXPECT_FALSE(child.wait_for(std::chrono::milliseconds(200)));
  kill(child.id(), SIGTERM);
  EXPECT_EQ(finish(child).status, 128 + SIGTERM);
}

TEST_F(Programs, TheEndOfTheXServerFinishesEveryOutput) {
  if (!find_program("ffmpeg") || !find_program("Xvfb")) GTEST_SKIP() << "ffmpeg or Xvfb is not installed";
  std::optional<VirtualDisplay> display(std::in_place);
  ChildOptions options =
      hello({"--record", "a.mkv", "--screenshot", "a.png", "--report", "a.json", "--trace", "t.json"});
  std::erase(options.arguments, "--headless");
  ChildProcess child(options);
  ASSERT_TRUE(eventually([&] { return is_drawing(child); }));
  display.reset();
  expect_one_message(finish(child), 128 + SIGHUP, {"X server"});
  ASSERT_THAT(files(), testing::ElementsAre("a.json", "a.mkv", "a.png", "t.json"));
  const int frames = read_json(scratch / "a.json")["frames"];
  EXPECT_THAT(measure_video("a.mkv"), testing::StartsWith("162,122," + std::to_string(frames)));
  EXPECT_GT(
      std::ranges::count_if(read_png(scratch / "a.png").pixels, [](Pixel pixel) { return pixel.r > 100; }),
      300);
}

TEST_F(Programs, AKernelInTheWorkingDirectoryDoesNotReplaceTheSamples) {
  scratch.write("hello.cl", "#error from the working directory");
  expect_one_message(run_to_end(hello({})), 0, {"own 'hello.cl'"});
}

TEST_F(Programs, AKilledRunLeavesTheOldFilesAloneAndTheNextOneWorks) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  scratch.write("a.mp4", "an earlier take");
  ChildProcess child(hello({"--frames", "1000000", "--record", "a.mp4", "--trace", "t.json", "--screenshot",
                            "a.png", "--report", "a.json"}));
  ASSERT_TRUE(eventually([&] { return is_drawing(child); }));
  kill(child.id(), SIGKILL);
  EXPECT_EQ(finish(child).status, -SIGKILL);
  const auto unfinished = testing::StartsWith(".tandem-tmp-");
  EXPECT_THAT(files(), testing::ElementsAre(unfinished, unfinished, "a.mp4"));
  EXPECT_EQ(read_file(scratch / "a.mp4"), "an earlier take");

  EXPECT_EQ(run_to_end(hello({"--frames", "2", "--record", "a.mp4"})).status, 0);
  EXPECT_THAT(measure_video("a.mp4"), testing::StartsWith("162,122,2"));
}

TEST_F(Programs, AFullDiskIsNamedAndCostsNoEarlierFile) {
  // A disk of one page, which only this run sees. The file that it must not replace takes that page.
  const auto on_full_disk = [&](const ChildOptions& command, const std::string& file) {
    ChildOptions options = command;
    options.program = "unshare";
    options.arguments = {
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        R"(mount -t tmpfs -o size=4k none full && cp old "$0" && "$@"; s=$?; cmp old "$0" >&2 || s=9; exit $s)",
        file,
        command.program.string()};
    options.arguments.insert(options.arguments.end(), command.arguments.begin(), command.arguments.end());
    return run_to_end(options);
  };
  std::filesystem::create_directory(scratch / "full");
  scratch.write("old", "old");
  if (!find_program("unshare") ||
      on_full_disk({.program = "true", .directory = scratch.path()}, "full/a").status != 0)
    GTEST_SKIP() << "this user may not mount a file system";
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  for (const auto& [flag, file] : {std::pair{"--screenshot", "full/a.png"},
                                   {"--record", "full/a.mp4"},
                                   {"--record", "full/a.gif"},
                                   {"--report", "full/a.json"},
                                   {"--trace", "full/a.trace"}}) {
    // A report and a trace replace only their own kind.
    const std::filesystem::path fixtures = TANDEM_SOURCE_DIR "/tests/api/fixtures/1.0";
    if (std::string_view(flag) == "--report") scratch.write("old", read_file(fixtures / "report.json"));
    if (std::string_view(flag) == "--trace") scratch.write("old", read_file(fixtures / "uses.trace"));
    expect_one_message(on_full_disk(hello({flag, file}), file), 1, {file, "Free some space"});
  }

  // A pyramid needs room in the cache. The drivers' own caches stay where they were.
  scratch.write("2x2x2_uint8.raw", "12345678");
  const Outcome outcome = on_full_disk(
      {.program = sample_path("volume"),
       .arguments = {"2x2x2_uint8.raw", "--headless", "--size", "16x16"},
       .environment = {{"XDG_CACHE_HOME", (scratch / "full").string()},
                       {"POCL_CACHE_DIR", (cache_directory().parent_path() / "pocl/kcache").string()},
                       {"MESA_SHADER_CACHE_DIR", cache_directory().parent_path().string()}},
       .directory = scratch.path()},
      "full/a");
  expect_one_message(outcome, 1, {"No space", "XDG_CACHE_HOME"});
}

TEST_F(Programs, TwoRunsAtOnceMayShareEveryFile) {
  const ChildOptions options =
      hello({"--frames", "9", "--reprobe", "--screenshot", "a.png", "--report", "a.json", "--trace", "t.json",
             "--check", "--host-budget", "0", "--spill-dir", "."});
  ChildProcess first(options);
  ChildProcess second(options);
  EXPECT_EQ(finish(first).status, 0);
  EXPECT_EQ(finish(second).status, 0);
  ASSERT_THAT(files(), testing::ElementsAre("a.json", "a.png", "t.json"));
  EXPECT_EQ(read_png(scratch / "a.png").width, 161);
  EXPECT_EQ(read_json(scratch / "a.json")["frames"], 9);
  EXPECT_TRUE(read_json(scratch / "t.json").contains("traceEvents"));
}

TEST_F(Programs, ARefusedStartReplacesAnEarlierReportButNoData) {
  for (const std::string flag : {"--nonsense", "--frames=-1", "--config=absent.toml", "--record=a.xyz"}) {
    scratch.write("report.json", read_file(TANDEM_SOURCE_DIR "/tests/api/fixtures/1.0/report.json"));
    const Outcome outcome = run_to_end(hello({flag, "--report", "report.json"}));
    EXPECT_NE(outcome.status, 0) << flag;
    const nlohmann::json report = read_json(scratch / "report.json");
    EXPECT_EQ(report["frames"], 0) << flag;
    EXPECT_EQ("hello: " + report.value("error", "") + '\n', outcome.errors);
  }
  scratch.write("scan.las", "LASF");
  EXPECT_EQ(run_to_end(hello({"--nonsense", "--report=scan.las"})).status, 2);
  EXPECT_EQ(read_file(scratch / "scan.las"), "LASF");
}

TEST_F(Programs, TheIsosurfaceIsTheSameUnderPressureAndItsTracesTellWhy) {
  const auto run = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--headless", "--size", "160x120", "--frames", "3", "--set", "cells=24",
                               "--report", "report.json"});
    const Outcome outcome =
        run_to_end({.program = sample_path("isosurface"), .arguments = flags, .directory = scratch.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("(isosurface: frame [^\n]*\n)*")) << "only progress";
    return read_json(scratch / "report.json");
  };
  EXPECT_EQ(run({"--screenshot", "ample.png", "--trace", "uses.trace"})["memory"]["evictions"], 0);
  EXPECT_GT(
      run({"--screenshot", "checked.png", "--check", "--trace", "timeline.json"})["memory"]["evictions"], 0);
  EXPECT_TRUE(same_pixels(read_png(scratch / "ample.png"), read_png(scratch / "checked.png")));
  EXPECT_THAT(read_file(scratch / "timeline.json"),
              AllOf(HasSubstr("evicted 'samples'"), HasSubstr("emit_rows")));
  const Outcome replay = run_to_end(
      {.program = sample_path("bench"), .arguments = {"replay", "uses.trace"}, .directory = scratch.path()});
  EXPECT_EQ(replay.status, 0) << replay.errors;
}

}  // namespace tandem::test
