#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/engine/camera.hpp>
#include <tandem/interop/bridge.hpp>

#include "overlay/buffer_table.hpp"
#include "overlay/frames_panel.hpp"
#include "overlay/memory_panel.hpp"
#include "util/parameter_controls.hpp"
#include "util/playback.hpp"

namespace tandem::engine {

/// What the overlay shows and changes in one frame.
struct OverlaySubject {
  std::string_view name;
  Bridge& bridge;
  std::span<const DeclaredParameter> parameters;
  Playback& playback;
  /// Those that the frame's viewports look through.
  std::span<Camera* const> orbit_cameras;
  float scale = 1.0f;
  std::vector<std::string> build_failures;
  std::function<void()> view_controls;
  std::function<void()> save;
};

/// The panel at the left of the window, and the windows that it opens.
class Overlay {
 public:
  /// How much of the picture's left side the panel takes, in pixels.
  static float width(float scale) { return 330.0f * scale; }

  /// Draws the overlay. A failed build is shown even while the rest is hidden.
  void draw(const OverlaySubject& subject);
  /// Adds a warning. The last three stay in the panel until they are clicked.
  void add_warning(std::string_view text);

  void open_buffer_table() { buffers_.open = true; }

  bool visible = true;
  std::string save_result;

 private:
  void draw_panel(const OverlaySubject& subject);
  void draw_heading(const OverlaySubject& subject, const RecentFrames& recent);

  MemoryPanel memory_;
  FramesPanel frames_;
  BufferTable buffers_;
  std::deque<std::string> warnings_;
  float content_height_ = 0.0f;
};

}  // namespace tandem::engine
