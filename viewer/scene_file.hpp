#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <tandem/engine/parameter_group.hpp>

namespace tandem::viewer {

class SceneFile;

/// What a SceneFile is made from.
struct FileContext {
  App& app;
  /// It is empty for generated data, and for HeldData.
  std::filesystem::path path;
  /// The name of HeldData, and otherwise empty.
  std::string held_name;
  /// No other file of this run has it.
  std::size_t number = 0;
  /// What `SceneFile::state` gave when the settings or the session were saved.
  TextValues saved;
  /// Where that was kept, for messages.
  std::string origin;
  /// Whether the program is tandem-volume or tandem-points, whose first picture is the plain 3D view.
  bool is_narrow = false;
};

/// The unit in which the scene's lengths are told.
struct SceneUnit {
  /// It is empty if no file names one.
  std::string name;
  double per_world_unit = 1.0;
  /// That of the first cloud in degrees, which all later ones share.
  std::optional<double> latitude;
};

/// What the panel says of a file.
struct FileFacts {
  /// Such as "256 × 256 × 128 int16" or "110,000 points".
  std::string size;
  /// The unit of lengths, such as "mm". It is empty if the file names none.
  std::string unit;
  /// How many of that unit make one unit of the world.
  double per_world_unit = 1.0;
  /// As PointSurvey::latitude.
  std::optional<double> latitude;
  /// Further lines, such as the spacing.
  std::vector<std::string> details;
  /// Sentences that the user should see. Each is also printed once.
  std::vector<std::string> notes;
};

/// What a file makes of a pick of one of its views.
struct Reading {
  /// In the world. A measurement ends here, so it is as exact as the file is.
  glm::dvec3 position{0.0};
  /// Such as the file's own coordinates and value.
  std::string text;
};

/// What the files draw into, for one frame.
struct Stage {
  Frame& frame;
  /// The 3D view. Its camera is "".
  Viewport main;
  /// All the panes that files have asked for. Each has the camera of its own name.
  std::map<std::string, Viewport> panes;
  /// All files in the order of opening, hidden ones too.
  std::span<SceneFile* const> files;
  /// The one whose panel is shown.
  SceneFile* selected = nullptr;
  /// Whether clicks belong to the measuring tool.
  bool is_measuring = false;
  /// Whether this frame is also drawn as a figure, whose panes may have another shape.
  bool is_for_figure = false;
};

/// One open file in the scene. In each frame the viewer calls `panes`, `draw` and `handle_input` of each
/// visible file, in that order, and then `draw_panel` of the selected one.
///
/// The parameters that it declares in `parameters` are saved with the file and in sessions, and take `--set`.
class SceneFile {
 public:
  explicit SceneFile(const FileContext& context);
  virtual ~SceneFile() = default;
  SceneFile(const SceneFile&) = delete;
  SceneFile& operator=(const SceneFile&) = delete;

  virtual FileFacts facts() const = 0;
  /// The box around the data, in the world.
  virtual Bounds bounds() const = 0;
  /// How much has been loaded, from 0 to 1.
  virtual float progress() const { return 1.0f; }
  /// The direction from which it is best seen. The first file of a scene decides, as it does for `up`.
  virtual Camera first_camera() const { return {}; }
  virtual UpAxis up() const = 0;

  /// The names of the viewports that it wants beside the 3D view. Files that give the same name share one.
  virtual std::vector<std::string> panes() const { return {}; }
  /// Draws its views, each under a name from `view_options`, as opaque as `opacity` says. An Error that it
  /// throws closes the file in a window, and ends any other run.
  virtual void draw(Stage& stage) = 0;
  /// Acts on the pointer and the keys. All files have drawn by now, so picks see the whole scene.
  virtual void handle_input(Stage& /*stage*/) {}
  /// Draws its controls, with `parameters.draw`, `widgets` and Dear ImGui. An Error that it throws becomes a
  /// warning.
  virtual void draw_panel() { parameters.draw(); }

  /// Whether the viewer shows a Reading for wherever the pointer rests, and not only after a click.
  virtual bool reads_under_pointer() const { return false; }
  virtual std::optional<Reading> read(const Pick& pick) const = 0;

  /// The files that it is read from, if there may be several, with their links resolved.
  virtual std::set<std::filesystem::path> members() const { return {}; }

  /// Adds what is to be saved besides the parameters. It returns in FileContext::saved.
  virtual void save(TextValues& /*state*/) const {}
  /// Sets that back to its defaults.
  virtual void reset() {}

  /// The file's name, without its folder.
  const std::string& name() const { return name_; }
  const std::filesystem::path& path() const { return path_; }
  /// Everything that is saved.
  TextValues state() const;
  /// Names a view, so that its picks come back to this file. `part` tells its views in one viewport apart.
  DrawOptions view_options(const std::string& part) const;
  void draw_opacity_row() const { common_.draw({"opacity"}); }
  bool owns(const Pick& pick) const { return pick.name.ends_with(view_suffix_); }

  App& app;
  ParameterGroup parameters;

 private:
  /// It holds `visible` and `opacity`, whose controls the viewer draws.
  ParameterGroup common_;
  std::filesystem::path path_;
  std::string name_;
  std::string view_suffix_;

 public:
  Parameter<bool> visible;
  Parameter<float> opacity;
};

/// Declare the parameters that every file has.
Parameter<bool> declare_visible(ParameterGroup& group);
Parameter<float> declare_opacity(ParameterGroup& group);

/// Writes a count with commas, as in "1,200,000".
std::string count_text(std::uint64_t count);

}  // namespace tandem::viewer
