#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/core/embedded_file.hpp>
#include <tandem/engine/camera.hpp>
#include <tandem/engine/color.hpp>
#include <tandem/interop/options.hpp>

namespace tandem {

/// The files that the CMake function `tandem_ship` has compiled into this program, if any.
std::span<const EmbeddedFile> shipped_files();

/// A value for a parameter, as text.
struct Assignment {
  std::string name;
  std::string value;
  /// Where it came from, for messages.
  std::string origin = "--set";
  /// Whether a wrong name or value is only worth a warning.
  bool is_optional = false;
};

/// What a settings file says of a camera. It overrides what the program sets before its first frame.
struct CameraSettings {
  std::optional<CameraMode> mode;
  std::optional<glm::dvec3> target;
  std::optional<float> distance;
  std::optional<float> yaw;
  std::optional<float> pitch;
  std::optional<float> field_of_view;
};

/// All that an App is made from. `run` fills it in from the command line and the settings file.
struct AppOptions {
  /// For the window's title, and the name of the saved settings.
  std::string name = "tandem";
  bool headless = false;
  /// Stop after this many. Without it, a window runs until it is closed and a headless run has one frame.
  std::optional<std::uint64_t> frames;
  /// In pixels. By default 1280x720, times the monitor's scale for a window.
  std::optional<glm::ivec2> size;
  /// Pixels to a point of text or line width. By default it follows the monitor and the picture's height.
  std::optional<float> scale;
  bool vsync = true;
  Color background = Color::hex(0x0B0D12);

  /// A PNG of the last frame, and a video of all, in the form that its extension names. Empty paths ask for
  /// nothing.
  std::filesystem::path screenshot;
  std::filesystem::path record;
  /// Whether those two show the overlay.
  bool overlay = false;
  /// Of a recording, and of time in any run that is headless, recorded or limited by `frames`.
  int fps = 60;
  /// The cameras circle once over `frames`.
  bool turntable = false;
  /// JSON, written on closing, also after a failure.
  std::filesystem::path report;
  /// Ends in .json for a timeline, or .trace for buffer uses.
  std::filesystem::path trace;

  /// The device, budgets and transport. `bridge.device.log` also gets what the engine has to say.
  BridgeOptions bridge;

  /// Later ones win.
  std::vector<Assignment> parameters;
  /// By name; the frame's own is "".
  std::map<std::string, CameraSettings> cameras;
  /// Edits of volumes' transfer functions, as `TransferFunction::to_string` writes them: from the function
  /// that the program gives to the one that is shown instead. Where the range follows the data, the key is
  /// the function from 0 to 1, " over ", and the data's name.
  std::map<std::string, std::string> transfer_functions;
  /// The program's own arguments and flags that were given, by their names in AppInfo.
  std::map<std::string, std::string> arguments;
  /// Where the overlay saves. By default, `name`.toml in Tandem's folder of the user's settings.
  std::filesystem::path settings;

  /// The kernels and shaders that are compiled in. They come before files in the working directory.
  std::span<const EmbeddedFile> files = shipped_files();
  /// Asked once a frame. True makes that frame the last.
  std::function<bool()> should_stop;

  /// Whether someone is at the window, with time running as it does for them.
  bool is_interactive() const { return !headless && !frames && record.empty(); }
};

}  // namespace tandem
