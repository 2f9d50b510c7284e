#pragma once

#include <map>
#include <optional>
#include <string>

#include "opener.hpp"
#include "pointer_tools.hpp"
#include "scene.hpp"

namespace tandem::viewer {

/// The viewer's state, and what it does in each frame.
class Viewer {
 public:
  /// Opens the files on the command line, and adds its panel to the overlay. With `only`, it opens files of
  /// that kind alone, and generates data if none is named.
  Viewer(App& app, std::optional<FileKind> only);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  void run_frame(Frame& frame);
  /// Starts to open a file. A failure becomes a warning.
  void open(const std::filesystem::path& path);

  bool is_busy() const { return !opener_.waiting().empty() || !scene_.is_loaded(); }
  Scene& scene() { return scene_; }
  const PointerTools& tools() const { return tools_; }

 private:
  void open_command_line();
  /// Adds the files that have been read by now, or are within `patience`.
  void take_opened(std::chrono::milliseconds patience);
  void add(const Order& order, const FileMaker& make);
  /// Frames all files, from the side that the first one prefers.
  void reset_camera();
  void handle_keys(Frame& frame);
  void draw_files(Stage& stage);
  void draw_panel();
  void save_settings(SavedSettings& settings);
  /// Runs something that the user has asked for. In a window, its failure is only a warning.
  bool attempt(const std::function<void()>& action) const;

  App& app_;
  std::optional<FileKind> only_;
  ParameterGroup parameters_;
  Parameter<bool> scale_bar_;
  Parameter<bool> triad_;
  /// What the settings keep for each file.
  std::map<std::string, TextValues> file_settings_;
  Scene scene_;
  PointerTools tools_;
  Opener opener_;
  std::size_t opened_count_ = 0;
};

/// The types that the viewer opens.
std::vector<const FileType*> types_of(std::optional<FileKind> only);
/// The files on the command line, each with its kind. Throws `usage` for a flag that none of them has a use
/// for.
std::vector<Order> command_line_orders(const App& app, std::optional<FileKind> only);

}  // namespace tandem::viewer
