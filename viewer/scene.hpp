#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "file_type.hpp"

namespace tandem::viewer {

/// The open files, and their place in the window.
class Scene {
 public:
  struct Entry {
    std::unique_ptr<SceneFile> file;
    FileKind kind = FileKind::volume;
    /// Those that it was opened with.
    TextValues flags;
    std::set<std::string> printed_notes;
    /// As of the last `note_progress`.
    float progress = 0.0f;
  };

  /// The new file is selected.
  void add(Entry entry);
  void close(const SceneFile* file);
  void clear();
  const std::vector<Entry>& entries() const { return entries_; }
  bool empty() const { return entries_.empty(); }
  SceneFile* selected() const { return selected_; }
  void select(SceneFile* file) { selected_ = file; }

  /// That of the first file that named one. It stays until the scene is empty, because later files have
  /// converted themselves to it.
  const SceneUnit& unit() const { return unit_; }
  /// Gives an empty scene the unit that it had when it was saved.
  void set_unit(const SceneUnit& unit) { unit_ = unit; }
  /// Asks the file how far it has loaded, and so throws what its loading threw.
  void note_progress(const SceneFile& file);
  /// Whether all visible files are.
  bool is_loaded() const;
  /// The file's own notes, and what the scene assumes of it.
  std::vector<std::string> notes_of(const SceneFile& file) const;
  /// Prints each note that has not been printed yet.
  void print_new_notes();

  /// Lays out the 3D view and the panes that the visible files want. The stage is valid until a file is added
  /// or closed.
  Stage make_stage(Frame& frame) const;

 private:
  std::vector<Entry> entries_;
  /// The same files, as a Stage has them.
  std::vector<SceneFile*> files_;
  SceneFile* selected_ = nullptr;
  SceneUnit unit_;
};

}  // namespace tandem::viewer
