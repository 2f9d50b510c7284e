#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/io/detail/picture.hpp>
#include <tandem/io/detail/picture_sequence.hpp>

namespace tandem {

/// What ffmpeg is told about the output.
struct VideoEncoding {
  /// The encoder is always named, because ffmpeg would silently take a poorer one if it lacked the usual one.
  std::string encoder;
  std::string flags;  ///< They are separated by spaces.
};

/// Writes pictures of one size as a video, through ffmpeg, or as numbered PNGs. Its memory does not grow with
/// their number.
///
/// A video that was not finished leaves no file. Numbered PNGs stay: under their names if there was no
/// earlier sequence, and otherwise where `set_aside` would leave them.
class VideoWriter {
 public:
  /// The extension chooses the form: .mp4, .mov, .mkv, .webm or .gif; "shot.png" gives "shot-00000.png" and
  /// so on. Throws now, rather than after a long run, if the extension is unknown, the folder cannot be
  /// written to, ffmpeg is needed and missing, or `frames_per_second` is under 1.
  VideoWriter(const std::filesystem::path& path, int frames_per_second);

  /// Waits while the encoder is behind. A video of odd width or height gains a black column or row.
  /// Throws `invalid_argument`, and the video goes on, if the picture is empty, has the wrong number of
  /// pixels or differs in size from the first. Any other failure ends the video. After that or `finish`,
  /// throws `closed`.
  void add(const Picture& picture);
  /// Waits until all pictures are encoded, and accepts no more. `finish` and `set_aside` call this first.
  void close();
  /// Gives the video its name. Numbered PNGs replace the whole of an earlier sequence. With no pictures, no
  /// file is written. After a failure that ended the video, or on a second call, it does nothing, so an
  /// earlier file stays and an error is reported only once.
  void finish();
  /// Call this instead of `finish` to keep what was recorded under an unused name, which it returns:
  /// "a.partial.mp4" for "a.mp4", or the folder "shot.partial" for "shot.png". Returns nothing if there is no
  /// picture to keep.
  std::optional<std::filesystem::path> set_aside();

  /// Whether `finish` may write to `file`.
  bool writes(const std::filesystem::path& file) const;
  /// The names at which `finish` would replace or remove a file.
  std::vector<std::filesystem::path> replaced_files() const;

 private:
  void start_encoder();
  Error encoder_error();
  bool has_finished_whole();

  std::filesystem::path path_;
  int frames_per_second_ = 0;
  std::optional<VideoEncoding> encoding_;
  std::filesystem::path ffmpeg_;
  std::optional<PendingFile> file_;
  std::optional<ChildProcess> encoder_;
  std::optional<io::PictureSequence> sequence_;
  int width_ = 0;
  int height_ = 0;
  std::size_t count_ = 0;
  bool is_closed_ = false;
  /// Whether it was closed with all its pictures encoded, and has not been renamed yet.
  bool is_whole_ = false;
};

}  // namespace tandem
