#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>

#include <tandem/io/detail/picture.hpp>

namespace tandem::io {

/// Numbered PNGs: "shot.png" stands for "shot-00000.png" and so on. If there is an earlier sequence, the
/// frames gather in a new folder, "shot.partial", until `commit` puts them in place of the whole of it. If
/// there is none, each takes its name at once.
class PictureSequence {
 public:
  /// Throws now if the frames could not take their names.
  explicit PictureSequence(std::filesystem::path path);

  void add(const Picture& picture);
  /// There must be a frame.
  void commit();
  /// Leaves the frames that are not committed in that folder, and returns it if there are any.
  std::optional<std::filesystem::path> set_aside();

  /// Whether `file` has the name of one of its frames.
  bool has_frame_named(const std::filesystem::path& file) const;
  /// The frames of an earlier sequence, by number. Throws if one may not be replaced.
  std::map<std::size_t, std::filesystem::path> earlier_frames() const;

 private:
  std::filesystem::path frame_path(std::size_t number) const;
  std::optional<std::size_t> number_of(const std::filesystem::path& file) const;
  /// Its place in the folder, which is made if need be.
  std::filesystem::path partial_path(std::size_t number);

  std::filesystem::path path_;
  std::filesystem::path folder_;
  bool has_earlier_ = false;
  std::size_t count_ = 0;
};

}  // namespace tandem::io
