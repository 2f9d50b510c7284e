#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/core/embedded_file.hpp>
#include <tandem/engine/camera.hpp>
#include <tandem/engine/color.hpp>
#include <tandem/interop/options.hpp>

namespace tandem {

class RemoteScreen;

namespace engine {
class Team;
}

/// Returns the files that the CMake function `tandem_ship` has compiled into this program, if any.
std::span<const EmbeddedFile> shipped_files();

/// Values by name, each as it would be written after `--set NAME=`.
using TextValues = std::map<std::string, std::string>;

/// A value for a parameter, as text.
struct Assignment {
  /// The name of the parameter.
  std::string name;
  /// The value, as it would be written after `--set NAME=`.
  std::string value;
  /// Where the value came from, for messages.
  std::string origin = "--set";
  /// If true, a wrong name or value gives a warning instead of an error.
  bool is_optional = false;
};

/// The fields of a Camera that a settings file gives. They override what the program sets before its first
/// frame.
struct CameraSettings {
  /// @{
  /// If set, replaces the Camera's field of the same name.
  std::optional<CameraMode> mode;
  std::optional<glm::dvec3> target;
  std::optional<float> distance;
  std::optional<float> yaw;
  std::optional<float> pitch;
  std::optional<float> field_of_view;
  std::optional<bool> parallel;
  std::optional<glm::vec2> shift;
  /// @}
};

/// What the user has chosen for a buffer in the overlay's table. It overrides what the program has set.
struct BufferSettings {
  /// If set, pins or unpins it. A pin that the budget has no room for is left out, with a warning.
  std::optional<bool> pinned;
  /// If set, replaces its priority.
  std::optional<Priority> priority;
};

/// Everything that an App is made from. `run` fills it in from the command line and the settings file.
struct AppOptions {
  /// The window's title, and the name under which settings are saved.
  std::string name = "tandem";
  /// Draws without a window.
  bool headless = false;
  /// The number of frames after which to stop. Without it, a window runs until it is closed and a headless
  /// run has one frame.
  std::optional<std::uint64_t> frames;
  /// The picture's size in pixels. The default is 1280x720, which a window multiplies by the monitor's scale.
  std::optional<glm::ivec2> size;
  /// The factor by which text and line widths are enlarged. By default it follows the monitor and the
  /// picture's height.
  std::optional<float> scale;
  /// Whether a window waits for the monitor's refresh.
  bool vsync = true;
  /// The colour behind the views.
  Color background = Color::hex(0x0B0D12);

  /// Where to write a PNG of the last frame. If it is empty, none is written.
  std::filesystem::path screenshot;
  /// Where to write a video of all frames, in the format that the extension names. If it is empty, none is
  /// written.
  std::filesystem::path record;
  /// Whether the screenshot and the video show the overlay.
  bool overlay = false;
  /// The frame rate of the video. It also sets the time step of any run that is not interactive.
  int fps = 60;
  /// Makes the cameras circle once in the course of `frames`.
  bool turntable = false;
  /// Where to write the JSON report. It is written when the App closes, even after a failure.
  std::filesystem::path report;
  /// Where to write a trace. The name ends in .json for a timeline, or in .trace for a list of buffer uses.
  std::filesystem::path trace;
  /// Where to write the points of all plots as CSV, when the App closes.
  std::filesystem::path plots;

  /// The device, budgets and transport. `bridge.device.log` also receives the engine's messages.
  BridgeOptions bridge;

  /// Values for the program's parameters. If a name appears twice, the later value wins.
  std::vector<Assignment> parameters;
  /// Settings for cameras, by name. The frame's own camera is "".
  std::map<std::string, CameraSettings> cameras;
  /// The user's edits of transfer functions, in the form that TransferFunction::to_string writes. Each maps a
  /// function that the program gives to the one that is shown instead. If the range follows the data, the key
  /// is the function over 0 to 1, then " over ", then the data's name.
  std::map<std::string, std::string> transfer_functions;
  /// The program's own arguments and flags that were given, by their names in AppInfo. The values of one
  /// name are in the order in which they were given.
  std::multimap<std::string, std::string> arguments;
  /// The file to which the overlay saves. The default is NAME.toml in Tandem's folder of the user's settings.
  std::filesystem::path settings;

  /// The kernels and shaders that are compiled in. They take precedence over files in the working directory.
  std::span<const EmbeddedFile> files = shipped_files();
  /// Called in every frame. Returning true makes that frame the last.
  std::function<bool()> should_stop;
  /// Settings for buffers, by name. A name with "*" in place of each run of digits, such as "tile[*]", stands
  /// for all those buffers that have no entry of their own.
  std::map<std::string, BufferSettings> buffers;
  /// What the settings keep for each file that the program has shown, under a name of the program's choosing.
  std::map<std::string, TextValues> file_settings;
  /// Draws the last frame as for a screenshot, and keeps its pixels for App::picture.
  bool keep_picture = false;
  /// If set, it takes the place of the window, and no display is needed.
  std::shared_ptr<RemoteScreen> screen;
  /// The other processes that draw parts of the same picture, if there are any. `cluster::team_of` makes one.
  std::shared_ptr<engine::Team> team;

  /// Returns whether the picture of the last frame is written or kept.
  bool wants_last_picture() const { return keep_picture || !screenshot.empty(); }
  /// Returns whether the run has a window and follows real time, so that it is neither headless, limited by
  /// `frames`, nor recorded.
  bool is_interactive() const { return !headless && !frames && record.empty(); }
};

}  // namespace tandem
