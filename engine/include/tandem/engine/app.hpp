#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tandem/engine/frame.hpp>
#include <tandem/engine/options.hpp>
#include <tandem/engine/parameter.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/interop/bridge.hpp>

namespace tandem {

namespace engine {
class Session;
}

/// A default value that depends on the kind of device.
struct ByDevice {
  /// The value on a GPU.
  std::uint64_t gpu = 0;
  /// The value on a CPU device.
  std::uint64_t cpu = 0;
};

/// The part of the settings that a program may change just before they are saved.
struct SavedSettings {
  /// The cameras, by name. Remove one whose view suits only the present data.
  std::map<std::string, Camera> cameras;
  /// Values for `[parameters]`, besides those that the App has declared.
  TextValues parameters;
  /// Entries for AppOptions::file_settings. Those that the settings file has under other names stay.
  std::map<std::string, TextValues> files;
};

/// What a program adds to the overlay. Each function may be left out.
struct OverlayExtension {
  /// Draws the first of the overlay's sections, with Dear ImGui and `widgets`. It is called after the frame's
  /// views are drawn, unless the overlay is hidden. The engine's own sections then start folded.
  std::function<void()> panel;
  /// Is called when the user saves the settings.
  std::function<void(SavedSettings&)> save;
  /// Is called after **Reset** has restored the engine's defaults.
  std::function<void()> reset;
};

/// The frames of an App, for a range-based `for`. Leaving that loop early makes the current frame the last.
/// If the current frame has drawn nothing yet, it is dropped and the one before it is the last.
class FrameRange {
 public:
  /// Steps through the frames. It can be used only once.
  class Iterator {
   public:
    /// Returns the frame in progress.
    Frame& operator*() const { return *frame_; }
    /// Draws that frame and begins the next, as App::next_frame does.
    Iterator& operator++();
    /// Returns whether the last frame has ended.
    bool operator==(std::default_sentinel_t) const { return frame_ == nullptr; }

   private:
    friend class FrameRange;
    explicit Iterator(std::weak_ptr<engine::Session> session) : session_(std::move(session)) { ++*this; }

    std::weak_ptr<engine::Session> session_;
    Frame* frame_ = nullptr;
  };

  /// Ends the loop. It draws the frame in progress unless an exception is leaving the loop.
  ~FrameRange();
  FrameRange(const FrameRange&) = delete;
  FrameRange& operator=(const FrameRange&) = delete;

  /// Begins the first frame.
  Iterator begin() { return Iterator(session_); }
  /// Returns the sentinel that follows the last frame.
  static std::default_sentinel_t end() { return {}; }

 private:
  friend class App;
  explicit FrameRange(std::weak_ptr<engine::Session> session);

  std::weak_ptr<engine::Session> session_;
  int exceptions_at_start_;
};

/// Owns the window or headless context, the Bridge and the frame loop.
///
/// The window and the device are opened when they are first needed, so a program can read its input, and fail
/// or finish, without either. Only one App in a process can be open at a time: opening a second throws
/// `invalid_argument`. An App cannot be copied or moved.
///
/// @code
/// tandem::App app({.headless = true, .frames = 10, .screenshot = "figure.png"});
/// auto positions = app.shared_buffer<glm::vec4>("positions", 1000);
/// for (tandem::Frame& frame : app.frames()) frame.draw(tandem::Points{.positions = positions});
/// app.close();
/// @endcode
class App {
 public:
  /// Checks the options. Throws at once if an output cannot be written, or would replace a file that it must
  /// not.
  explicit App(AppOptions options);
  /// Calls `close` if the program has not. An error is then logged instead of thrown.
  ~App();
  App(const App&) = delete;
  App& operator=(const App&) = delete;

  /// Returns the options that the App runs with.
  const AppOptions& options() const;
  /// Returns the value of one of the program's own arguments or flags, if it was given. The value of a flag
  /// that takes none is "".
  std::optional<std::string> argument(const std::string& name) const;
  /// Returns all the values that an argument or a flag was given, in order.
  std::vector<std::string> arguments(const std::string& name) const;

  /// Returns the Bridge, and opens the window or context and the device if necessary. The reference is valid
  /// until `close`, after which this throws `closed`.
  Bridge& bridge();
  /// Returns the Bridge's Device, on the same terms as `bridge`.
  Device& device() { return bridge().device(); }
  /// Returns the Device's context for a library that may still hold it after `close`, as one with a cache or
  /// a garbage collector does. Some drivers crash when a sharing context outlives its GL context. So a
  /// headless GL context then stays until a later App finds that nobody holds this one, and a window leaks a
  /// reference.
  cl_context lend_context();

  // These create memory. They are shortcuts for the functions of Device and Bridge.

  /// Creates a managed buffer, as Device::buffer does.
  template <class T>
  Buffer<T> buffer(std::string name, std::size_t count, Source<T> source = {}) {
    return device().buffer<T>(std::move(name), count, std::move(source));
  }
  /// Creates an array of managed buffers, as Device::chunked_buffer does.
  template <class T>
  ChunkedBuffer<T> chunked_buffer(const std::string& name, std::size_t count, std::size_t chunk_size = 0,
                                  ChunkSource<T> source = {}) {
    return device().chunked_buffer<T>(name, count, chunk_size, std::move(source));
  }
  /// Creates a managed image, as Device::image does.
  template <class T>
  Image<T> image(std::string name, Extent extent, Source<T> source = {}) {
    return device().image<T>(std::move(name), extent, std::move(source));
  }
  /// Creates a buffer that both kernels and GL can use, as Bridge::shared_buffer does.
  template <class T>
  SharedBuffer<T> shared_buffer(std::string name, std::size_t count) {
    return bridge().shared_buffer<T>(std::move(name), count);
  }
  /// Creates a texture that both kernels and GL can use, as Bridge::shared_texture does.
  SharedTexture shared_texture(std::string name, const ImageLayout& layout) {
    return bridge().shared_texture(std::move(name), layout);
  }

  // These build kernels and shaders.

  /// Builds a file of OpenCL C, or throws `build_failed` with the compiler's log.
  ///
  /// A relative path is looked for beside the executable, then among the shipped files, and last in the
  /// working directory. In an interactive run, the program is rebuilt whenever the file or one of its
  /// includes is saved. It is freed when its last copy and its last Kernel have gone.
  Program program(const std::filesystem::path& file, ProgramOptions options = {});
  /// Builds one GLSL file that holds all stages, each under `#ifdef VERTEX_STAGE`, `GEOMETRY_STAGE` or
  /// `FRAGMENT_STAGE`. The file is found and reloaded as for `program`. The shader is freed once its last
  /// copy has gone.
  Shader shader(const std::filesystem::path& file) { return shader(file, file); }
  /// Builds a shader from a vertex file and a fragment file.
  Shader shader(const std::filesystem::path& vertex, const std::filesystem::path& fragment);

  // These declare parameters. Declare each once, before the first frame. `--set NAME=VALUE` overrides its
  // default.

  /// Declares a slider of floats. It is logarithmic if its range is positive and spans a factor of 100 or
  /// more. Throws `invalid_argument` if `value` lies outside the range.
  Parameter<float> slider(std::string name, float value, float min, float max,
                          const ParameterOptions& options = {});
  /// Declares a slider of whole numbers.
  Parameter<int> slider(std::string name, int value, int min, int max, const ParameterOptions& options = {});
  /// Declares a slider from numbers of other or mixed types. If all three are integers, it holds an `int`,
  /// which they must fit. Otherwise it holds a float.
  template <class Value, class Min, class Max>
    requires(std::is_arithmetic_v<Value> && std::is_arithmetic_v<Min> && std::is_arithmetic_v<Max>)
  auto slider(std::string name, Value value, Min min, Max max, const ParameterOptions& options = {}) {
    if constexpr (std::is_integral_v<std::common_type_t<Value, Min, Max>>) {
      return whole_slider(std::move(name), static_cast<double>(value), static_cast<double>(min),
                          static_cast<double>(max), options);
    } else {
      return slider(std::move(name), static_cast<float>(value), static_cast<float>(min),
                    static_cast<float>(max), options);
    }
  }
  /// Declares a parameter that is on or off.
  Parameter<bool> checkbox(std::string name, bool value = false, const ParameterOptions& options = {});
  /// Declares a drop-down list. Its value is an index into `choices`.
  Parameter<int> choice(std::string name, std::vector<std::string> choices, int value = 0,
                        const ParameterOptions& options = {});
  /// Declares a colour picker.
  Parameter<Color> color(std::string name, Color value, const ParameterOptions& options = {});
  /// Declares a button. Its value is true for one frame after it is pressed.
  Parameter<bool> button(std::string name, const ParameterOptions& options = {});
  /// Declares a count of at least 1 that is fixed when the program starts, as in `--set count=2e6`, and
  /// returns it.
  std::size_t count(std::string name, std::size_t value, const ParameterOptions& options = {});
  /// Declares a count whose default depends on the device. This opens the device.
  std::size_t count(std::string name, ByDevice value, const ParameterOptions& options = {});
  /// Declares a size in bytes that is fixed when the program starts, as in `--set data=4G`, and returns it.
  Bytes size(std::string name, Bytes value, const ParameterOptions& options = {});
  /// Declares a size whose default depends on the device. This opens the device.
  Bytes size(std::string name, ByDevice value, const ParameterOptions& options = {});

  // These reach the overlay.

  /// Replaces what the program has added to the overlay. What the functions refer to must outlive the frame
  /// loop.
  void extend_overlay(OverlayExtension extension);
  /// Tells the user what has been done, in the log and in the overlay. `text` is a clause such as "wrote
  /// 'a.ply'".
  void notify(std::string text);
  /// Returns the user's edits of transfer functions, in the form of AppOptions::transfer_functions. An entry
  /// that you add reaches the views that are first drawn afterwards. This opens the device.
  TextValues& transfer_edits();

  // These write files besides those of the options.

  /// Writes a PNG, whole or not at all. Like any output, it replaces no input and no file of another kind.
  void save_picture(const std::filesystem::path& path, const Picture& picture);
  /// Throws unless the program may write a file of its own to `path`. That must be no input, no other output,
  /// and if it exists, a writable file that is empty or starts with `signature`. The message calls such a
  /// file a `kind`.
  void check_output(const std::filesystem::path& path, std::string_view signature,
                    std::string_view kind) const;

  // These run the frame loop.

  /// Returns the camera of this name, which is created on first use. The frame's own camera is "".
  Camera& camera(const std::string& name = {});
  /// Writes the points that the plots hold now as CSV, whole or not at all. Like any output, it replaces no
  /// input and no file of another kind.
  void save_plots(const std::filesystem::path& path);
  /// Draws the frame in progress, if there is one, and begins the next.
  ///
  /// Returns null after the last frame, after one whose drawing threw, and after one during which `close` was
  /// called. Any other call after `close` throws `closed`. The App owns the Frame.
  Frame* next_frame();
  /// Draws the frame in progress, if there is one, and begins no other. It is for a program that waits
  /// between frames, and wants the input that has come by the end of its wait.
  void draw_frame();
  /// Returns the frames as a range, for a range-based `for`.
  FrameRange frames() { return FrameRange(session_); }
  /// Makes the frame in progress the last.
  void quit();
  /// Returns whether the user has asked the program to end. Long work outside the frame loop should check it.
  bool stop_requested() const;
  /// Returns what a screenshot would show, once the last frame has been drawn, and even after `close`. Throws
  /// `invalid_argument` if there is no such picture, as without AppOptions::keep_picture.
  const Picture& picture() const;
  /// Returns the JSON that AppOptions::report asks for, of the run so far. It waits for the device. Its
  /// `kernels` are those that were timed, as all are if the options name a report.
  std::string report();

  /// Draws the frame in progress as the last, finishes the output files and frees the device.
  ///
  /// Throws if there is no picture for a screenshot or recording. If a `failure` is given, nothing is drawn,
  /// the outputs are left under other names, and the report holds that text. Inside a handler for an Error,
  /// the report leaves out that Error's excerpts from files.
  void close(const std::optional<std::string>& failure = std::nullopt);

 private:
  Parameter<int> whole_slider(std::string name, double value, double min, double max,
                              const ParameterOptions& options);

  friend struct engine::Internals;

  std::shared_ptr<engine::Session> session_;
};

}  // namespace tandem
