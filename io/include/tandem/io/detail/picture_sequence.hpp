#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>

#include <tandem/io/detail/picture.hpp>

namespace tandem::io {

/// Writes numbered PNGs, where "shot.png" stands for "shot-00000.png" and so on. If an earlier sequence has
/// those names, the frames are written to a new folder, "shot.partial", until `commit` replaces the whole
/// earlier sequence with them. Otherwise each frame gets its final name at once.
class PictureSequence {
 public:
  /// Throws at once if the frames could not be written under their names.
  explicit PictureSequence(std::filesystem::path path);

  void add(const Picture& picture);
  /// Gives the frames their final names. At least one must have been added.
  void commit();
  /// Moves any frames that are not committed to the ".partial" folder, and returns that folder if it has any.
  std::optional<std::filesystem::path> set_aside();

  /// Whether `file` has the name of one of its frames.
  bool has_frame_named(const std::filesystem::path& file) const;
  /// The frames of an earlier sequence, by number. Throws if one may not be replaced.
  std::map<std::size_t, std::filesystem::path> earlier_frames() const;

 private:
  std::filesystem::path frame_path(std::size_t number) const;
  std::optional<std::size_t> number_of(const std::filesystem::path& file) const;
  /// Returns a frame's path in the ".partial" folder, which is created if need be.
  std::filesystem::path partial_path(std::size_t number);

  std::filesystem::path path_;
  std::filesystem::path folder_;
  bool has_earlier_ = false;
  std::size_t count_ = 0;
};

}  // namespace tandem::io
