#include "app/user_controls.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include "app/settings.hpp"

namespace tandem::engine {

UserControls::UserControls(const AppOptions& options)
    : SceneControls(Cameras(options.cameras, options.turntable)),
      parameters(options.parameters),
      options_(options) {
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
