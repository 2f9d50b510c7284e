#pragma once

#include <functional>
#include <optional>
#include <string>

#include <tandem/engine/file_dialog.hpp>

#include "figures.hpp"
#include "file_settings.hpp"
#include "opener.hpp"
#include "pointer_tools.hpp"
#include "scene.hpp"
#include "scene_camera.hpp"

namespace tandem::viewer {

/// The viewer's state, and what it does in each frame. Its panel is in viewer_panel.cpp, and opening and
/// saving are in viewer_files.cpp.
class Viewer {
 public:
  /// Opens the files on the command line, and adds its panel to the overlay. With `only`, it opens files of
  /// that kind alone, and generates data if none is named. `held` joins the scene after the files.
  Viewer(App& app, std::optional<FileKind> only, const std::vector<HeldData>& held = {});
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  void run_frame(Frame& frame);
  /// Starts to open a file or a session. A failure becomes a warning.
  void open(const std::filesystem::path& path);

  /// Whether a dialog is open, or anything is being read or written.
  bool is_busy() const { return dialog_ || figures_.is_busy() || is_loading(); }
  Scene& scene() { return scene_; }
  const PointerTools& tools() const { return tools_; }

 private:
  using PathAction = std::function<void(const std::filesystem::path&)>;

  void handle_keys(Frame& frame);
  void draw_scene(Frame& frame);
  void close(const SceneFile* file);
  bool is_loading() const { return !opener_.waiting().empty() || !scene_.is_loaded(); }
  /// Runs something that the user has asked for, and returns whether it worked. In a window, its failure is
  /// only a warning.
  bool attempt(const std::function<void()>& action) const;

  void open_command_line(const std::vector<HeldData>& held);
  void open_session(const std::filesystem::path& path, bool is_required);
  void save_session(const std::filesystem::path& path);
  /// Adds the files that have been read by now, or are within `patience`.
  void take_opened(std::chrono::milliseconds patience);
  void add(const Order& order, const FileMaker& make);
  /// Shows a dialog, unless one is open. `action` gets each path that the user chooses.
  void ask(const FileDialogOptions& options, PathAction action);
  void ask_to_open(FileDialogOptions::Wants wants);
  /// A name without an extension is given this one.
  void ask_to_save(const std::string& title, const std::string& extension, const PathAction& action);
  void take_answer();

  void draw_panel();
  void draw_file_list();
  void draw_view_section();
  void draw_measure_section();
  void draw_save_section();
  void draw_selected_file();

  App& app_;
  std::optional<FileKind> only_;
  SceneParameters shown_;
  FileSettings file_settings_;
  Scene scene_;
  PointerTools tools_;
  Figures figures_;
  Opener opener_;
  std::size_t opened_count_ = 0;
  /// That of the session whose files are being opened.
  std::optional<Camera> session_camera_;
  std::optional<FileDialog> dialog_;
  PathAction on_answer_;
};

}  // namespace tandem::viewer
