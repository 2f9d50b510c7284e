#pragma once

#include <map>
#include <optional>
#include <string>

#include "scene.hpp"

namespace tandem::viewer {

/// What the saved settings keep for each file. Whatever depends on the data is kept here, so that it never
/// reaches another file.
class FileSettings {
 public:
  explicit FileSettings(const AppOptions& options);

  /// It is empty if nothing was saved.
  TextValues of(const std::filesystem::path& path, const TextValues& flags) const;
  /// Adds the scene's files to `settings`. The camera goes with a file that is alone.
  void save(const Scene& scene, const Camera& camera, SavedSettings& settings);

 private:
  std::map<std::string, TextValues> kept_;
  /// The parameters that depend on no data, also those of kinds of file that are not open now.
  TextValues general_;
};

/// The camera in a file's saved state, unless the data has moved since.
std::optional<Camera> camera_kept_for(const SceneFile& file, const TextValues& saved);

}  // namespace tandem::viewer
