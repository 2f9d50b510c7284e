#include <tandem/io/detail/video.hpp>

#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include <support/errors.hpp>
#include <support/programs.hpp>
#include <support/scoped_variable.hpp>
#include <support/scratch.hpp>
#include <support/stand_in_encoder.hpp>

namespace tandem::test {
namespace {

class Video : public testing::Test {
 protected:
  // More than a pipe holds, so that `add` notices an encoder that does not read.
  const Picture large{1024, 1024, std::vector<Pixel>(std::size_t{1024} * 1024)};
  const Picture small{2, 1, {{'a', 'b', 'c', 'd'}, {'e', 'f', 'g', 'h'}}};
  Scratch scratch;
  const std::filesystem::path path = scratch.write("a.mp4", "an earlier take");

  VideoWriter open(std::string_view fault = {}) const {
    put_stand_in_encoder(scratch.path(), fault);
    const ScopedVariable folders("PATH", scratch.path().string().c_str());
    return {path, 30};
  }
};

TEST_F(Video, AfterAFailureTakesNoPictureAndReplacesNoFile) {
  VideoWriter video = open("fails-once");
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"a.mp4", "status 3"}, [&] { video.add(large); }));
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"a.mp4"}, [&] { video.add(large); }));
  video.finish();
  EXPECT_EQ(read_file(path).substr(0, 20), "an earlier take");
}

TEST_F(Video, WithoutItsEncoderIsRefusedAndNotMadeWithAnother) {
  // Like an ffmpeg without libx264, this takes another encoder unless it is asked for that one.
  VideoWriter video = open("lacks-libx264");
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"a.mp4", "Unknown encoder 'libx264'", ".webm"}, [&] {
    video.add(small);
    video.finish();
  }));
  EXPECT_EQ(read_file(path), "an earlier take");
}

TEST_F(Video, EachFormatHasItsCodec) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  for (const auto& [name, codec] : {std::pair{"b.mp4", "h264\n"},
                                    {"b.mov", "h264\n"},
                                    {"b.mkv", "h264\n"},
                                    {"b.webm", "vp9\n"},
                                    {"b.gif", "gif\n"}}) {
    VideoWriter video(scratch / name, 25);
    video.add({16, 16, std::vector<Pixel>(256)});
    video.finish();
    EXPECT_EQ(run_to_end({.program = "ffprobe",
                          .arguments = {"-v", "error", "-show_entries", "stream=codec_name", "-of",
                                        "default=nw=1:nk=1", (scratch / name).string()}})
                  .output,
              codec);
  }
}

TEST_F(Video, OnceFinishedStaysAsItIs) {
  VideoWriter video = open();
  video.add(small);
  video.finish();
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"a.mp4"}, [&] { video.add(small); }));
  video.finish();
  EXPECT_EQ(read_file(path), "abcdefgh");
}

TEST_F(Video, RefusesAWrongPictureAndGoesOn) {
  VideoWriter video = open();
  for (const Picture& wrong : {Picture{3, 3, small.pixels}, Picture{-2, -1, small.pixels}, Picture{}}) {
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"a.mp4", "do not make a picture"},
                           [&] { video.add(wrong); }));
  }
  video.add(small);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"a.mp4", "Keep the size"}, [&] { video.add(large); }));
  video.add(small);
  video.finish();
  EXPECT_EQ(read_file(path), "abcdefghabcdefgh");
}

TEST_F(Video, ItsEncoderOutlivesASignalToEveryProcess) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  VideoWriter video(scratch / "a.mkv", 30);
  video.add(large);
  const pid_t encoder = std::stoi(read_file("/proc/thread-self/children"));
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) kill(encoder, signal);
  for (int i = 0; i < 2; ++i) video.add(large);
  video.finish();
  EXPECT_EQ(
      run_to_end({.program = "ffprobe",
                  .arguments = {"-v", "error", "-count_packets", "-show_entries", "stream=nb_read_packets",
                                "-of", "csv=p=0", (scratch / "a.mkv").string()}})
          .output,
      "3\n");
}

TEST_F(Video, ALongGifTakesNoMoreMemoryThanAShortOne) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  const Picture picture{512, 512, std::vector<Pixel>(std::size_t{512} * 512)};
  const auto peak_kib_after = [&](int frames) {
    VideoWriter video(scratch / "a.gif", 25);
    for (int i = 0; i < frames; ++i) video.add(picture);
    video.finish();
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss;
  };
  const long short_peak = peak_kib_after(10);
  EXPECT_LT(peak_kib_after(110) - short_peak, 25 * 1024) << "a hundred of these pictures take 100 MiB";
}

TEST_F(Video, AGifKeepsEveryFrameAndNoneIsTooShortForABrowser) {
  if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  for (const auto& [rate, hundredths] : {std::pair{60, "2\n2\n2\n2\n"}, {25, "4\n4\n4\n4\n"}}) {
    VideoWriter video(scratch / "a.gif", rate);
    for (int i = 0; i < 4; ++i) video.add({16, 16, std::vector<Pixel>(256)});
    video.finish();
    EXPECT_EQ(run_to_end({.program = "ffprobe",
                          .arguments = {"-v", "error", "-show_entries", "packet=duration", "-of", "csv=p=0",
                                        (scratch / "a.gif").string()}})
                  .output,
              hundredths);
  }
}

TEST_F(Video, NeedsAFrameRate) {
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"a.png", "0 frames"},
                         [&] { const VideoWriter video(scratch / "a.png", 0); }));
}

}  // namespace
}  // namespace tandem::test
