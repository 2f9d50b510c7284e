// Whole programs on the test driver.

#include <support/pictures.hpp>
#include <support/virtual_display.hpp>

#include "rig.hpp"

namespace tandem::test {
namespace {

class SharingSamples : public SharingDriver {
 protected:
  void SetUp() override {
    if (!exists(sample_path("embed")) || !exists(sample_path("hello")))
      GTEST_SKIP() << "the samples are not built";
  }

  ChildOptions sample(const std::string& name, std::vector<std::string> flags) {
    return {sample_path(name), std::move(flags), with_cache_in(cache.path())};
  }

  Picture screenshot(const std::string& name, std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--headless", "--frames", "3", "--size", "160x120", "--screenshot",
                               (cache / "shot.png").string()});
    last = run_to_end(sample(name, flags));
    EXPECT_EQ(last.status, 0) << last.errors;
    return read_png(cache / "shot.png");
  }

  Outcome last;
};

TEST_F(SharingSamples, AnEngineProgramReportsWhyItCopiesAndDrawsTheSamePixels) {
  const Picture copied = screenshot("hello", {"--transport", "host-copy"});
  const auto expect_report = [&](const std::vector<std::string>& parts) {
    EXPECT_TRUE(same_pixels(screenshot("hello", {"--report", (cache / "report.json").string(), "--reprobe"}),
                            copied));
    for (const std::string& part : parts) EXPECT_THAT(read_file(cache / "report.json"), HasSubstr(part));
  };
  expect_report({R"("active": "gl-sharing")", R"("downgrades": 0)"});
  driver.inject({.call = "clEnqueueRelease", .nth = 4, .times = always});
  expect_report(
      {R"("active": "host-copy")", "gl-sharing: release returned CL_OUT_OF_RESOURCES", R"("downgrades": 1)"});
  break_call("clEnqueueAcquire", CL_OUT_OF_HOST_MEMORY);
  expect_report(
      {"gl-sharing: acquire returned CL_OUT_OF_HOST_MEMORY", R"("downgrades": 0)", R"("evictions": 0)"});
}

TEST_F(SharingSamples, EmbedDrawsTheSameBySharingAndByCopies) {
  const Picture shared = screenshot("embed", {});
  EXPECT_THAT(last.errors, HasSubstr("transport gl-sharing"));
  // The warm column through the middle, on a dark ground.
  EXPECT_GT(std::ranges::count_if(shared.pixels, [](const Pixel& pixel) { return pixel.r > pixel.b + 30; }),
            200);
  EXPECT_LT(shared.pixels.front().b, 30);
  EXPECT_TRUE(same_pixels(screenshot("embed", {"--transport", "host-copy"}), shared));

  for (const char* size : {"big", "1x2x3"})
    EXPECT_EQ(run_to_end(sample("embed", {"--size", size})).status, 2);
  const Outcome cramped =
      run_to_end(sample("embed", {"--headless", "--budget", "20M", "--size", "1920x1080"}));
  EXPECT_EQ(cramped.status, 1);
  EXPECT_THAT(cramped.errors, HasSubstr("'render target'"));
}

TEST_F(SharingSamples, EmbedReplacesOnlyAWritablePngAndKeepsItsModeAndLinks) {
  namespace fs = std::filesystem;
  fs::create_symlink("real.png", cache / "shot.png");
  screenshot("embed", {});
  fs::permissions(cache / "real.png", fs::perms{0600});
  screenshot("embed", {});
  EXPECT_TRUE(fs::is_symlink(cache / "shot.png"));
  EXPECT_EQ(fs::status(cache / "real.png").permissions(), fs::perms{0600});

  fs::permissions(cache / "real.png", fs::perms{0444});
  for (const fs::path& file : {cache / "shot.png", cache.write("notes.png", "my notes")})
    EXPECT_EQ(run_to_end(sample("embed", {"--headless", "--screenshot", file.string()})).status, 2) << file;
  EXPECT_EQ(read_file(cache / "notes.png"), "my notes");
}

TEST_F(SharingSamples, EmbedSwitchesTransportAndResizesInItsWindow) {
  if (!find_program("Xvfb") || !find_program("xdotool")) GTEST_SKIP() << "Xvfb or xdotool is not installed";
  const VirtualDisplay display;
  ChildOptions windowed =
      sample("embed", {"--size", "160x120", "--screenshot", (cache / "shot.png").string()});
  windowed.environment.emplace_back("SDL_VIDEODRIVER", "x11");
  ChildProcess embed(windowed);
  const auto once_titled = [](const std::string& title, std::vector<std::string> commands) {
    commands.insert(commands.begin(), {"search", "--name", title});
    return eventually([&] { return run_to_end({"xdotool", commands}).status == 0; });
  };
  ASSERT_TRUE(
      once_titled("embed: gl-sharing", {"windowsize", "--sync", "200", "100", "windowfocus", "--sync"}));
  run_to_end({"xdotool", {"key", "h"}});
  ASSERT_TRUE(once_titled("embed: host-copy", {}));
  run_to_end({"xdotool", {"key", "Escape"}});
  EXPECT_EQ(finish(embed).status, 0);
  EXPECT_EQ(read_png(cache / "shot.png").width, 200);
}

}  // namespace
}  // namespace tandem::test
