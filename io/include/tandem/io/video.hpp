#pragma once

#include <filesystem>
#include <memory>

#include <tandem/io/picture.hpp>

namespace tandem {

/// Writes pictures of one size as a video, through ffmpeg, or as numbered PNGs.
class VideoWriter {
 public:
  /// The extension chooses the form: .mp4, .mov, .mkv, .webm or .gif; "shot.png" gives "shot-00000.png" and
  /// so on. Throws now, rather than after a long run, if the extension is unknown, the folder cannot be
  /// written to, ffmpeg is needed and missing, or `frames_per_second` is under 1.
  VideoWriter(const std::filesystem::path& path, int frames_per_second);
  /// A video that was not finished leaves no file.
  ~VideoWriter();
  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;

  /// Waits while the encoder is behind. A video of odd width or height gains a black column or row.
  /// Throws `invalid_argument`, and the video goes on, if the picture is empty, has the wrong number of
  /// pixels or differs in size from the first. Any other failure ends the video. After that or `finish`,
  /// throws `closed`.
  void add(const Picture& picture);
  /// Makes the video appear under its name. With no pictures there is no file. After a failure that
  /// ended the video, or a second time, it does nothing: an earlier file stays, and an error is told once.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
