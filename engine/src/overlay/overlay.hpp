#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/engine/camera.hpp>
#include <tandem/interop/bridge.hpp>

#include "overlay/buffer_table.hpp"
#include "overlay/cost_table.hpp"
#include "overlay/frames_panel.hpp"
#include "overlay/memory_panel.hpp"
#include "overlay/notices.hpp"
#include "util/parameter_controls.hpp"
#include "util/playback.hpp"

namespace tandem::engine {

/// What the overlay shows and changes in one frame.
struct OverlaySubject {
  std::string_view name;
  Bridge& bridge;
  ViewTimer& view_timer;
  BufferChoices& buffer_choices;
  std::span<const DeclaredParameter> parameters;
  Playback& playback;
  /// Those that the frame's viewports look through.
  std::span<Camera* const> orbit_cameras;
  float scale = 1.0f;
  /// The share of the window's width and height at which the picture is drawn.
  float resolution = 1.0f;
  std::vector<std::string> build_failures;
  std::function<void()> view_controls;
  /// The program's own sections, if it has any.
  std::function<void()> own_panel;
};

/// The buttons that the user has pressed, and that the overlay cannot act on by itself.
struct OverlayRequests {
  bool save = false;
  bool reset = false;
  bool screenshot = false;
};

/// The panel at the left of the window, and the windows that it opens. The panel's head and foot are always
/// in sight, and its sections scroll between them.
class Overlay {
 public:
  /// How much of the picture's left side the panel takes, in pixels.
  static float width(float scale) { return 330.0f * scale; }
  /// Returns `wanted`, or a smaller scale if the panel would take half of a picture of this size, or have too
  /// little height. It never goes below 1 for that.
  static float fitted_scale(float wanted, glm::ivec2 size);

  /// Draws the overlay. A failed build is shown even while the rest is hidden.
  OverlayRequests draw(const OverlaySubject& subject);

  const CostMeter& meter() const { return meter_; }
  const CostTable& cost_table() const { return cost_table_; }
  const MemoryPanel& memory_panel() const { return memory_; }
  BufferTable& buffer_table() { return buffers_; }

  bool visible = true;
  Notices notices;

 private:
  enum class Section { memory, time };

  void draw_head(const OverlaySubject& subject, const RecentFrames& recent, OverlayRequests& requests);
  void draw_summary(const OverlaySubject& subject, const RecentFrames& recent);
  void draw_sections(const OverlaySubject& subject, const RecentFrames& recent);
  bool begin_section(Section section, const char* title, std::string_view help, bool starts_open);

  CostMeter meter_;
  CostTable cost_table_;
  MemoryPanel memory_;
  FramesPanel frames_;
  BufferTable buffers_;
  /// The section to open and scroll to, after a click on its line in the head.
  std::optional<Section> wanted_section_;
};

}  // namespace tandem::engine
