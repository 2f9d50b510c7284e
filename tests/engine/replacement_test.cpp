// Which files an output may replace, and what a failed run leaves.

#include <map>

#include <tandem/io/volume_file.hpp>

#include "app/session.hpp"
#include "app/settings.hpp"
#include "runs.hpp"
#include "util/internals.hpp"

namespace tandem::test {

class Replacement : public Runs {
 protected:
  static std::map<std::string, std::string> contents() {
    std::map<std::string, std::string> all;
    for (const std::string& name : files()) all[name] = read_file(name);
    return all;
  }

  /// The run must fail for `cause`, and change no file.
  void expect_refusal(const std::vector<std::string>& flags, const std::string& cause,
                      const Body& body = painting(red)) const {
    const auto before = contents();
    const Outcome outcome = run_with(flags, body);
    EXPECT_NE(outcome.status, 0) << flags.back();
    EXPECT_THAT(outcome.errors, testing::HasSubstr(cause)) << flags.back();
    EXPECT_TRUE(contents() == before) << flags.back();
  }

  static void fail_in_second_frame(App& app) {
    for (Frame& frame : app.frames()) {
      if (frame.index() == 1) throw std::runtime_error("diverged");
      paint(app, frame, red);
    }
  }
};

TEST_F(Replacement, AFailedRunLeavesWhatItHasUnderOtherNames) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  const std::vector<std::string> flags{"--frames=3", "--record=a.mp4", "--screenshot=a.png",
                                       "--trace=a.trace", "--report=a.json"};
  ASSERT_EQ(run_with(flags, painting(green)).status, 0);
  scratch.write("a.partial.mp4", "the user's own");
  auto good = contents();
  good.erase("a.json");

  const Outcome outcome = run_with(flags, fail_in_second_frame);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("a.partial-2.mp4"));
  EXPECT_EQ(read_file("a.partial-2.mp4").substr(4, 4), "ftyp");
  EXPECT_THAT(read_file("a.partial.trace"), testing::HasSubstr("frame\n"));
  EXPECT_EQ(read_json("a.json")["error"], "diverged");
  EXPECT_EQ(read_json("a.json")["partial_files"].size(), 2U);

  const auto fail_after_the_loop = [](App& app) {
    painting(red)(app);
    throw 7;  // NOLINT(misc-throw-by-value-catch-by-reference)
  };
  EXPECT_EQ(run_with(flags, fail_after_the_loop).status, 1);
  EXPECT_THAT(paint_in("a.partial.png"), Shows(red));
  for (const auto& [name, bytes] : good) EXPECT_TRUE(read_file(name) == bytes) << name;

  ASSERT_EQ(run_with(flags, painting(blue)).status, 0);
  EXPECT_THAT(paint_in("a.png"), Shows(blue));
  EXPECT_FALSE(read_file("a.mp4") == good["a.mp4"]);
  EXPECT_FALSE(read_json("a.json").contains("error"));
}

TEST_F(Replacement, ARunThatTracesNothingLeavesAnEarlierTrace) {
  for (const std::string flag : {"--trace=t.json", "--trace=t.trace"}) {
    for (int run = 0; run < 2; ++run) ASSERT_EQ(run_with({flag}, painting(green)).status, 0);
    expect_refusal({flag}, "mistyped.nrrd", [](App&) { const VolumeFile file("mistyped.nrrd"); });
    const auto before = contents();
    EXPECT_THAT(run_with({flag}, [](App&) {}).errors, testing::HasSubstr("nothing to trace"));
    EXPECT_TRUE(contents() == before);
  }
}

TEST_F(Replacement, ABareAppWhoseLoopThrowsReplacesNothing) {
  ASSERT_EQ(run_with({"--frames=2", "--record=a.png"}, painting(green)).status, 0);
  const AppOptions options{.headless = true, .frames = 3, .size = glm::ivec2(32), .record = "a.png"};
  const auto unwind = [&] {
    App app(options);
    fail_in_second_frame(app);
  };
  EXPECT_THROW(unwind(), std::runtime_error);

  App app(options);
  EXPECT_THROW(fail_in_second_frame(app), std::runtime_error);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"a.png", "exception"}, [&] { app.close(); }));
  ASSERT_THAT(files(), testing::ElementsAre("a-00000.png", "a-00001.png", "a.partial", "a.partial-2"));
  EXPECT_THAT(paint_in("a-00000.png"), Shows(green));
  EXPECT_THAT(paint_in("a.partial/a-00000.png"), Shows(red));
}

TEST_F(Replacement, AShorterSequenceLeavesNoOldFrame) {
  ASSERT_EQ(run_with({"--frames=8", "--record=a.png"}, fail_in_second_frame).status, 1);
  ASSERT_THAT(files(), testing::ElementsAre("a.partial"));
  ASSERT_THAT(files("a.partial"), testing::ElementsAre("a-00000.png"));
  std::filesystem::remove_all("a.partial");

  ASSERT_EQ(run_with({"--frames=8", "--record=a.png"}, painting(green)).status, 0);
  std::filesystem::remove("a-00005.png");
  std::filesystem::copy_file("a-00000.png", "a-20240131.png");
  std::filesystem::copy_file("a-00000.png", "a-7.png");
  std::filesystem::permissions("a-00001.png", std::filesystem::perms(0600));
  const std::filesystem::perms mode = std::filesystem::status("a-00001.png").permissions();
  ASSERT_EQ(run_with({"--frames=3", "--record=a.png"}, painting(red)).status, 0);
  EXPECT_THAT(files(),
              testing::ElementsAre("a-00000.png", "a-00001.png", "a-00002.png", "a-20240131.png", "a-7.png"));
  EXPECT_THAT(paint_in("a-00002.png"), Shows(red));
  EXPECT_EQ(std::filesystem::status("a-00001.png").permissions(), mode);

  std::filesystem::permissions("a-00002.png", std::filesystem::perms(0444));
  expect_refusal({"--record=a.png"}, "read-only");
  scratch.write("b-04711.png", std::string("\x89PNG\r\n\x1A\n") + std::string(100, 'x'));
  expect_refusal({"--record=b.png"}, "no recorded frame");
}

TEST_F(Replacement, TransparentFramesAreRecordedAndReplaced) {
  for (const char* frames : {"--frames=3", "--frames=2"})
    ASSERT_EQ(run_with({frames, "--background=#ffffff00", "--record=a.png"},
                       [](App& app) {
                         for (Frame& frame : app.frames()) frame.text("a");
                       })
                  .status,
              0);
  EXPECT_THAT(files(), testing::ElementsAre("a-00000.png", "a-00001.png"));
  EXPECT_EQ(read_png("a-00001.png").pixels.back().a, 0);
}

TEST_F(Replacement, AnOutputReplacesOnlyItsOwnKind) {
  ASSERT_EQ(run_with({"--report=report.json", "--trace=timeline.json"}, painting(green)).status, 0);
  const std::string notebook = R"({"version": 1, "frames": 3, "cells": [], "metadata": {}})";
  for (const char* name : {"nb.ipynb", "a.json", "a.trace", "a.png", "a.mp4"}) scratch.write(name, notebook);
  expect_refusal({"--report=nb.ipynb"}, "no report");
  expect_refusal({"--bogus", "--report", "nb.ipynb"}, "no report");
  expect_refusal({"--report=a.json"}, "no report");
  expect_refusal({"--report=timeline.json"}, "no report");
  expect_refusal({"--trace=report.json"}, "no timeline");
  expect_refusal({"--trace=a.trace"}, "no trace");
  expect_refusal({"--screenshot=a.png"}, "no PNG");
  if (find_program("ffmpeg")) expect_refusal({"--record=a.mp4"}, "no video");

  const App app({.settings = "nb.ipynb"});
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"nb.ipynb", "not saved"}, [&] {
    engine::write_settings(app.options(), {}, engine::Internals::session(app).parameters());
  }));
  EXPECT_EQ(read_file("nb.ipynb"), notebook);
}

TEST_F(Replacement, NoOutputReplacesAReadOnlyFile) {
  const std::vector<std::string> flags{"--report=a.json", "--trace=a.trace", "--screenshot=a.png"};
  ASSERT_EQ(run_with(flags, painting(green)).status, 0);
  for (const std::string& name : files()) std::filesystem::permissions(name, std::filesystem::perms(0444));
  for (const std::string& flag : flags) expect_refusal({flag}, "read-only");
  expect_refusal({"--bogus", flags[0]}, "read-only");
}

TEST_F(Replacement, NoOutputReplacesAnInput) {
  ASSERT_EQ(run_with({"--screenshot=a.png", "--report=a.json"}, painting(green)).status, 0);
  std::filesystem::create_hard_link("a.png", "hard.png");
  for (const char* name : {"a.png", "hard.png"}) expect_refusal({name, "--screenshot=a.png"}, "input");
  expect_refusal({"a.json", "--report", "./a.json"}, "input");
  expect_refusal({"a.json", "--bogus", "--report=a.json"}, "--bogus");
  scratch.write("empty.toml", "");
  expect_refusal({"--config=empty.toml", "--report=empty.toml"}, "input");

  scratch.write("a.nhdr",
                "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\ndata file: a.png\n");
  expect_refusal({"--screenshot=a.png"}, "input", [](App& app) {
    const VolumeFile file("a.nhdr");
    painting(red)(app);
  });
  expect_refusal({"--report=a.json"}, "input", [](App&) { read_file("a.json"); });
}

TEST_F(Replacement, TwoOutputsNeverShareAFile) {
  expect_refusal({"--record=a.png", "--screenshot=a-00000.png"}, "two outputs");
  if (find_program("ffmpeg")) expect_refusal({"--record=a.mp4", "--report=./a.mp4"}, "two outputs");
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST_F(Replacement, ASymbolicLinkCountsAsItsFile) {
  std::filesystem::create_symlink("t.json", "link.json");
  EXPECT_EQ(run_with({"--trace=t.json", "--report=link.json"}, painting(red)).status, 2);
  std::filesystem::remove("link.json");
  EXPECT_THAT(files(), testing::IsEmpty());

  std::filesystem::create_symlink(scratch.write("tiny.raw", "1234"), "link.png");
  expect_refusal({"--screenshot=link.png"}, "no PNG");
  ASSERT_EQ(run_with({"--screenshot=a.png"}, painting(green)).status, 0);
  std::filesystem::create_symlink("a.png", "soft.png");
  expect_refusal({"soft.png", "--screenshot=a.png"}, "input");
}

}  // namespace tandem::test
