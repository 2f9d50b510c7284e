#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "opener.hpp"
#include "pointer_tools.hpp"

namespace tandem::viewer {

/// All that it takes to show a scene again.
struct SavedSession {
  /// Each has its kind and its state.
  std::vector<Order> files;
  /// The camera, and the parameters that belong to no file.
  TextValues scene;
  /// The camera and the measurements are in the world that has this unit.
  SceneUnit unit;
  std::vector<Measurement> measurements;
  /// The user's edits, as App::transfer_edits has them.
  TextValues transfer_functions;
};

inline constexpr const char* session_extension = ".tandem";

/// Whether the file is named as a session is, or starts as one does.
bool is_session(const std::filesystem::path& path);
/// Throws `file_format` for anything but a whole session of a known version, and `file_missing` if one of its
/// files is gone.
SavedSession read_session(const std::filesystem::path& path);
/// Writes it whole or not at all. Throws `usage` if it would replace a file that is no session.
void write_session(const std::filesystem::path& path, const SavedSession& session);

/// Whether JSON and TOML can hold this text, which the name of a file need not be.
bool is_utf8(const std::string& text);

}  // namespace tandem::viewer
