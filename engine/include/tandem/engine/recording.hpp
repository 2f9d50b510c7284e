#pragma once

#include <filesystem>
#include <memory>

#include <tandem/engine/app.hpp>

namespace tandem {

class VideoWriter;

/// A video of pictures that the program chooses, such as those of Frame::picture. Like any output, it
/// replaces no input and no file of another kind. Unless `finish` is called, it leaves no video.
class Recording {
 public:
  /// The extension chooses the format, as for `--record`. Throws at once if the file could not be written.
  Recording(App& app, const std::filesystem::path& path, int frames_per_second);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  /// Adds a picture of the same size as the first. It waits while the encoder is behind.
  void add(const Picture& picture);
  /// Waits for the encoder, and gives the video its name.
  void finish();

 private:
  std::unique_ptr<VideoWriter> video_;
};

}  // namespace tandem
