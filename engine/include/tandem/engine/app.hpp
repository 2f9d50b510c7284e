#pragma once

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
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

/// A default that depends on the kind of device.
struct ByDevice {
  std::uint64_t gpu = 0;
  std::uint64_t cpu = 0;
};

/// The frames of an App, for a range-based `for`. Leaving that loop early makes the present frame the last,
/// or the one before it if the present one has drawn nothing yet.
class FrameRange {
 public:
  class Iterator {
   public:
    Frame& operator*() const { return *frame_; }
    Iterator& operator++();
    bool operator==(std::default_sentinel_t) const { return frame_ == nullptr; }

   private:
    friend class FrameRange;
    explicit Iterator(std::weak_ptr<engine::Session> session) : session_(std::move(session)) { ++*this; }

    std::weak_ptr<engine::Session> session_;
    Frame* frame_ = nullptr;
  };

  ~FrameRange();
  FrameRange(const FrameRange&) = delete;
  FrameRange& operator=(const FrameRange&) = delete;

  Iterator begin() { return Iterator(session_); }
  static std::default_sentinel_t end() { return {}; }

 private:
  friend class App;
  explicit FrameRange(std::weak_ptr<engine::Session> session);

  std::weak_ptr<engine::Session> session_;
  int exceptions_at_start_;
};

/// Owns the window or headless context, the Bridge and the frame loop. It opens them when they are first
/// needed, so a program can read its input, and fail or finish, with no GPU and no window. A process has one
/// at a time.
class App {
 public:
  /// Throws at once if an output cannot be written, or would replace a file that it must not.
  explicit App(AppOptions options);
  /// Closes it if `close` was not called. An error then goes to the log.
  ~App();
  App(const App&) = delete;
  App& operator=(const App&) = delete;

  const AppOptions& options() const;
  /// The value of one of the program's own arguments or flags, if it was given; "" for a flag that takes
  /// none.
  std::optional<std::string> argument(const std::string& name) const;

  /// These open the window or context, and the device, if nothing has yet. They throw `closed` after `close`.
  Bridge& bridge();
  Device& device() { return bridge().device(); }

  // Memory, as Device and Bridge make it.

  template <class T>
  Buffer<T> buffer(std::string name, std::size_t count, Source<T> source = {}) {
    return device().buffer<T>(std::move(name), count, std::move(source));
  }
  template <class T>
  ChunkedBuffer<T> chunked_buffer(const std::string& name, std::size_t count, std::size_t chunk_size = 0,
                                  ChunkSource<T> source = {}) {
    return device().chunked_buffer<T>(name, count, chunk_size, std::move(source));
  }
  template <class T>
  Image<T> image(std::string name, Extent extent, Source<T> source = {}) {
    return device().image<T>(std::move(name), extent, std::move(source));
  }
  template <class T>
  SharedBuffer<T> shared_buffer(std::string name, std::size_t count) {
    return bridge().shared_buffer<T>(std::move(name), count);
  }
  SharedTexture shared_texture(std::string name, const ImageLayout& layout) {
    return bridge().shared_texture(std::move(name), layout);
  }

  // Code. A relative path is looked for beside the executable, among the shipped files, and last in the
  // working directory. In an interactive run, saving a file or one that it includes builds it again.

  Program program(const std::filesystem::path& file, ProgramOptions options = {});
  /// One file with all stages, each under `#ifdef VERTEX_STAGE`, `GEOMETRY_STAGE` or `FRAGMENT_STAGE`.
  Shader shader(const std::filesystem::path& file) { return shader(file, file); }
  Shader shader(const std::filesystem::path& vertex, const std::filesystem::path& fragment);

  // Parameters. Declare each once, before the first frame. `--set NAME=VALUE` overrides its default.

  /// The slider is logarithmic if its range is positive and spans a factor of 100 or more.
  Parameter<float> slider(std::string name, float value, float min, float max);
  Parameter<int> slider(std::string name, int value, int min, int max);
  /// Numbers of other or mixed types give a slider of floats, unless all three are integers. Those
  /// must fit an `int`.
  template <class Value, class Min, class Max>
    requires(std::is_arithmetic_v<Value> && std::is_arithmetic_v<Min> && std::is_arithmetic_v<Max>)
  auto slider(std::string name, Value value, Min min, Max max) {
    if constexpr (std::is_integral_v<std::common_type_t<Value, Min, Max>>) {
      return whole_slider(std::move(name), static_cast<double>(value), static_cast<double>(min),
                          static_cast<double>(max));
    } else {
      return slider(std::move(name), static_cast<float>(value), static_cast<float>(min),
                    static_cast<float>(max));
    }
  }
  Parameter<bool> checkbox(std::string name, bool value = false);
  /// Its value is an index into `choices`.
  Parameter<int> choice(std::string name, std::vector<std::string> choices, int value = 0);
  Parameter<Color> color(std::string name, Color value);
  /// True for the one frame after it is pressed.
  Parameter<bool> button(std::string name);
  /// A count of at least 1 that is settled at the start, as in `--set count=2e6`.
  std::size_t count(std::string name, std::size_t value);
  std::size_t count(std::string name, ByDevice value);
  /// The same for a size, as in `--set data=4G`.
  Bytes size(std::string name, Bytes value);
  Bytes size(std::string name, ByDevice value);

  // The frame loop.

  /// The camera of this name. The frame's own is "".
  Camera& camera(const std::string& name = {});
  /// Draws the frame in progress, if there is one, and starts the next. Null after the last, and after one
  /// whose drawing threw.
  Frame* next_frame();
  /// The same, for a range-based `for`.
  FrameRange frames() { return FrameRange(session_); }
  /// Makes the frame in progress the last.
  void quit();
  /// Whether the user has asked the program to end. Long work outside the frame loop should check it.
  bool stop_requested() const;

  /// Draws the frame in progress as the last, gives the outputs their names and frees the device. Throws if
  /// there is no picture for a screenshot or recording. With a `failure`, it draws nothing, the outputs are
  /// left under other names, and the report holds that text, less the excerpts of an Error that is being
  /// handled.
  void close(const std::optional<std::string>& failure = std::nullopt);

 private:
  Parameter<int> whole_slider(std::string name, double value, double min, double max);

  friend struct engine::Internals;

  std::shared_ptr<engine::Session> session_;
};

}  // namespace tandem
