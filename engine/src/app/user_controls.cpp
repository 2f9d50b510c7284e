#include "app/user_controls.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <cctype>

#include <tandem/engine/detail/team.hpp>

#include "app/settings.hpp"

namespace tandem::engine {

UserControls::UserControls(const AppOptions& options)
    : SceneControls(Cameras(options.cameras, options.turntable)),
      parameters(options.parameters),
      buffers(options.buffers),
      options_(options) {
  overlay.visible = (!options.headless && !options.screen) || options.overlay;
}

bool UserControls::handle_keys(Graphics& graphics) {
  if (ImGui::GetIO().WantTextInput) input.keys.clear();
  const auto pressed = [&](char key) { return input.key(key).pressed; };
  if (input.key(Key::control).down) {
    if (pressed('s')) save_settings(graphics);
    if (pressed('p')) wants_screenshot = true;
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
  const bool leaves_gap =
      !options_.overlay && !options_.screen && (options_.wants_last_picture() || !options_.record.empty());
  const int left = overlay.visible && !leaves_gap && size.x > 2 * width ? width : 0;
  return {{left, 0}, {size.x - left, size.y}};
}

void UserControls::follow_budget(Device& device) {
  const MemoryOptions& given = options_.bridge.device.memory;
  const MemoryOptions& asked = device.memory_options();
  if (playback.frame == 0) {
    // What the program has set by now is its default, and a hard limit stays one.
    if (asked.budget != given.budget || !given.budget_may_rise) default_memory_.budget = asked.budget;
    if (asked.host_budget != given.host_budget) default_memory_.host_budget = asked.host_budget;
    if (asked.policy != given.policy) default_memory_.policy = asked.policy;
  }

  if (has_told_of_rise_ || !given.budget_may_rise || asked.budget != given.budget) return;
  const MemoryStats memory = device.stats();
  const Bytes wish = given.budget.resolve(memory.capacity).value_or(memory.budget);
  has_told_of_rise_ = memory.budget > wish;
  if (has_told_of_rise_) {
    confirm(fmt::format("raised the budget from {} to {}, since a frame cannot run in less",
                        format_bytes(wish), format_bytes(memory.budget)));
  }
}

void UserControls::confirm(std::string text) {
  options_.bridge.device.log.info(text);
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  overlay.notices.confirm(text + '.');
}

void UserControls::draw_overlay(Graphics& graphics) {
  parameters.clear_changes();
  std::vector<Camera*> orbit_cameras;
  for (const ViewportState* viewport : graphics.renderer.viewports().in_order()) {
    if (!viewport->views().empty() && !viewport->projection.flat)
      orbit_cameras.push_back(&cameras.get(viewport->camera));
  }
  const float scale = graphics.widgets.scale();
  const auto draw_view_controls = [&] {
    graphics.renderer.draw_transfer_editors(scale);
    if (options_.team) options_.team->draw_section();
  };
  const OverlayRequests requests = overlay.draw({.name = options_.name,
                                                 .bridge = graphics.bridge,
                                                 .view_timer = graphics.renderer.view_timer(),
                                                 .buffer_choices = buffers,
                                                 .parameters = parameters.all(),
                                                 .playback = playback,
                                                 .orbit_cameras = orbit_cameras,
                                                 .scale = scale,
                                                 .resolution = graphics.renderer.resolution(),
                                                 .build_failures = graphics.reloader.failures(),
                                                 .view_controls = draw_view_controls,
                                                 .own_panel = extension.panel});
  if (requests.save) save_settings(graphics);
  if (requests.reset) reset(graphics);
  if (requests.screenshot) wants_screenshot = true;
  buffers.apply(graphics.bridge.device());
}

void UserControls::reset(Graphics& graphics) {
  Device& device = graphics.bridge.device();
  parameters.reset();
  cameras.reset_all();
  graphics.renderer.reset_transfer_functions();
  buffers.reset(device);
  device.set_policy(default_memory_.policy);
  device.set_host_budget(default_memory_.host_budget);
  device.set_budget(default_memory_.budget);
  if (extension.reset) extension.reset();
  confirm("restored the defaults");
}

void UserControls::save_settings(Graphics& graphics) {
  AppOptions current = options_;
  const Device& device = graphics.bridge.device();
  MemoryOptions& memory = current.bridge.device.memory = device.memory_options();
  // A budget that has risen to the floor is saved as the overlay shows it.
  if (const MemoryStats stats = device.stats();
      memory.budget.resolve(stats.capacity).value_or(stats.budget) < stats.budget)
    memory.budget = whole_mib(stats.budget);
  current.buffers = buffers.settings();
  current.transfer_functions = graphics.renderer.transfer_edits();
  if (const Window* window = graphics.surface.window()) current.size = window->size();
  try {
    SavedSettings saved{.cameras = cameras.for_settings()};
    if (extension.save) extension.save(saved);
    write_settings(current, saved, parameters);
    confirm(fmt::format("saved the settings to '{}'", current.settings.string()));
  } catch (const Error& error) {
    options_.bridge.device.log.warning(error.what());
  }
}

}  // namespace tandem::engine
