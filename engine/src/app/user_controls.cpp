#include "app/user_controls.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include "app/camera_control.hpp"
#include "app/settings.hpp"

namespace tandem::engine {
namespace {

float aspect_of(const ViewportState& viewport) {
  return static_cast<float>(viewport.rect.size.x) / static_cast<float>(viewport.rect.size.y);
}

/// Makes a frame's Framing when it is first asked for, since most frames aim no camera.
class LazyFraming {
 public:
  /// Before the frame `is_drawn`, the views must first be asked for their items.
  LazyFraming(FrameRenderer& renderer, bool is_drawn) : renderer_(renderer), is_drawn_(is_drawn) {}

  const Framing& operator()() {
    if (framing_) return *framing_;
    if (!is_drawn_) renderer_.collect_items();
    return framing_.emplace(renderer_.viewports().in_order(), renderer_.plots().contents(),
                            renderer_.scale());
  }

 private:
  FrameRenderer& renderer_;
  bool is_drawn_;
  std::optional<Framing> framing_;
};

}  // namespace

UserControls::UserControls(const AppOptions& options)
    : parameters(options.parameters), cameras(options.cameras, options.turntable), options_(options) {
  overlay.visible = !options.headless || options.overlay;
}

bool UserControls::handle_keys(Graphics& graphics) {
  if (ImGui::GetIO().WantTextInput) input.keys.clear();
  const auto pressed = [&](char key) { return input.key(key).pressed; };
  if (input.key(Key::control).down) {
    if (pressed('s')) save_settings(graphics);
    return pressed('q');
  }
  if (pressed(' ')) playback.paused = !playback.paused;
  if (pressed('.')) playback.step();
  if (pressed('f')) cameras.reset_all();
  if (pressed('h')) overlay.visible = !overlay.visible;
  return false;
}

PixelRect UserControls::viewport_area(glm::ivec2 size, float scale) const {
  // Viewports lie beside the overlay, unless that leaves them little room, or leaves an empty strip in a
  // screenshot or recording that omits the overlay.
  const auto width = static_cast<int>(Overlay::width(scale));
  const bool leaves_gap = !options_.overlay && !(options_.screenshot.empty() && options_.record.empty());
  const int left = overlay.visible && !leaves_gap && size.x > 2 * width ? width : 0;
  return {{left, 0}, {size.x - left, size.y}};
}

void UserControls::aim_cameras(FrameRenderer& renderer) {
  const Viewports& viewports = renderer.viewports();
  LazyFraming framing(renderer, false);
  for (const ViewportState* viewport : viewports.in_order()) {
    Camera& camera = cameras.get(viewport->camera);
    if (viewport->views().empty()) continue;
    cameras.aim(
        viewport->camera, aspect_of(*viewport), [&] { return renderer.bounds_seen_by(viewport->camera); },
        std::ref(framing));
    if (!viewports.is_drag_claimed())
      steer(camera, viewports.pointer(*viewport, camera), viewport->rect.size, input.key(Key::shift).down);
  }
  for (ViewportState* viewport : viewports.in_order()) viewport->look_through(cameras.get(viewport->camera));
}

bool UserControls::keep_data_clear(FrameRenderer& renderer) {
  const std::span<ViewportState* const> viewports = renderer.viewports().in_order();
  LazyFraming framing(renderer, true);
  bool has_moved = false;
  for (const ViewportState* viewport : viewports) {
    if (!viewport->views().empty() &&
        cameras.keep_clear(viewport->camera, aspect_of(*viewport), std::ref(framing)))
      has_moved = true;
  }
  for (ViewportState* viewport : viewports) viewport->look_through(cameras.get(viewport->camera));
  return has_moved;
}

std::optional<Pick> UserControls::pick(FrameRenderer& renderer, ViewportState& viewport, glm::vec2 pixel) {
  // A copy is aimed, because the real camera must also frame the views that are added after this call.
  Cameras preview = cameras.copy_of(viewport.camera);
  LazyFraming framing(renderer, false);
  preview.aim(
      viewport.camera, aspect_of(viewport), [&] { return renderer.bounds_seen_by(viewport.camera); },
      std::ref(framing));
  viewport.look_through(preview.get(viewport.camera));
  return renderer.pick(viewport, pixel);
}

void UserControls::draw_overlay(Graphics& graphics) {
  parameters.clear_changes();
  std::vector<Camera*> orbit_cameras;
  for (const ViewportState* viewport : graphics.renderer.viewports().in_order()) {
    if (!viewport->views().empty() && !viewport->projection.flat)
      orbit_cameras.push_back(&cameras.get(viewport->camera));
  }
  overlay.draw({.name = options_.name,
                .bridge = graphics.bridge,
                .parameters = parameters.all(),
                .playback = playback,
                .orbit_cameras = orbit_cameras,
                .scale = graphics.renderer.scale(),
                .build_failures = graphics.reloader.failures(),
                .view_controls = [&] { graphics.renderer.draw_transfer_editors(); },
                .save = [&] { save_settings(graphics); }});
}

void UserControls::save_settings(Graphics& graphics) {
  const Logger& log = options_.bridge.device.log;
  AppOptions current = options_;
  current.bridge.device.memory = graphics.bridge.device().memory_options();
  current.transfer_functions = graphics.renderer.transfer_edits();
  if (const Window* window = graphics.surface.window()) current.size = window->size();
  try {
    write_settings(current, cameras.for_settings(), parameters);
    overlay.save_result = fmt::format("Saved to {}", current.settings.string());
    log.info(fmt::format("saved the settings to '{}'", current.settings.string()));
  } catch (const Error& error) {
    overlay.save_result.clear();
    log.warning(error.what());
  }
}

}  // namespace tandem::engine
