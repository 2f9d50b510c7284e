#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/engine/options.hpp>
#include <tandem/interop/detail/gl/headless_context.hpp>

#include "app/build_notice.hpp"
#include "app/frame_renderer.hpp"
#include "app/overlay_context.hpp"
#include "app/reloader.hpp"
#include "app/remote_display.hpp"
#include "app/window.hpp"

namespace tandem::engine {

inline constexpr glm::ivec2 default_size{1280, 720};

/// The GL context: either a window's, or a headless one that may draw for a RemoteScreen. A process has one
/// at a time, because GLFW and Dear ImGui keep global state.
class Surface {
 private:
  struct ProcessLock {
    /// Throws `invalid_argument` if another Surface exists.
    explicit ProcessLock(const std::string& app_name);
    ~ProcessLock();
    ProcessLock(const ProcessLock&) = delete;
    ProcessLock& operator=(const ProcessLock&) = delete;
  };

  ProcessLock lock_;
  std::optional<gl::HeadlessContext> headless_;
  std::optional<Window> window_;
  RemoteDisplay* remote_;
  ClContext lent_context_;

 public:
  explicit Surface(const AppOptions& options);
  ~Surface();
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  /// Does what App::lend_context describes.
  void outlive(cl_context context) { lent_context_ = ClContext::retain(context); }

  /// Null in a headless run.
  Window* window() { return window_ ? &*window_ : nullptr; }
  /// Null unless the options have a screen.
  RemoteDisplay* remote() const { return remote_; }
};

/// Everything that needs the GL context. Each member may use those above it, and is destroyed before them.
struct Graphics {
  explicit Graphics(const AppOptions& options);

  Surface surface;
  Bridge bridge;
  Reservation window_charge;
  FrameRenderer renderer;
  OverlayContext widgets;
  /// Only an interactive window has one.
  std::optional<BuildNotice> build_notice;
  Reloader reloader;
};

/// Opens an App's Graphics when they are first needed, and knows whether the App has closed.
class LazyGraphics {
 public:
  /// `options` must outlive it. `on_open` is called once, when the device has been opened.
  LazyGraphics(const AppOptions& options, std::function<void(Device&)> on_open)
      : options_(options), on_open_(std::move(on_open)) {}

  /// Opens them if necessary. Throws `closed` after `close`.
  Graphics& get();
  /// Null before they are opened and after `close`.
  Graphics* if_open() const { return graphics_.get(); }
  /// Hands the Graphics, if they were opened, to the caller to destroy.
  std::unique_ptr<Graphics> close();
  bool is_closed() const { return is_closed_; }
  /// Throws `closed` after `close`.
  void require_not_closed() const;

  /// Whether the window's X server or Wayland compositor has ended. It may be asked after `close`.
  bool has_lost_display() const;
  /// Whether a signal, `AppOptions::should_stop` or a lost display has asked the run to stop.
  bool is_interrupted() const;
  /// Whether the run is interrupted, or the user has closed the window.
  bool stop_requested() const;

  /// If set, it is called just before the drivers are started.
  std::function<void()> before_open;

 private:
  Window* window() const { return graphics_ ? graphics_->surface.window() : nullptr; }

  const AppOptions& options_;
  std::function<void(Device&)> on_open_;
  std::unique_ptr<Graphics> graphics_;
  bool is_closed_ = false;
  bool lost_display_ = false;
};

}  // namespace tandem::engine
