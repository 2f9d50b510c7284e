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
  /// written to, or ffmpeg is needed and missing.
  VideoWriter(const std::filesystem::path& path, int frames_per_second);
  /// A video that was not finished leaves no file.
  ~VideoWriter();
  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;

  /// Waits while the encoder is behind. A video of odd width or height gains a black column or row.
  void add(const Picture& picture);
  /// Makes the video appear under its name. With no pictures there is no file.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
