#include "app/graphics.hpp"

namespace tandem::engine {

Surface::Surface(const AppOptions& options) {
  // Devices come first, as some drivers find none once there is a GL context.
  const DeviceInfo device = choose_device(list_devices(), options.bridge.device.device);
  if (options.headless) {
    headless.emplace(device.uuid);
  } else {
    window.emplace(WindowOptions{.title = options.name,
                                 .size = options.size.value_or(default_size),
                                 .scale_to_monitor = !options.size,
                                 .resizable = options.record.empty(),
                                 .vsync = options.vsync,
                                 .is_interactive = options.is_interactive()});
  }
}

Graphics::Graphics(const AppOptions& options)
    : surface(options),
      bridge(options.bridge),
      renderer(bridge),
      interface(bridge, renderer.toolkit(), surface.window ? &*surface.window : nullptr) {
  renderer.transfer_edits() = options.transfer_functions;
  if (surface.window) window_charge = bridge.reserve("window", 0);
}

}  // namespace tandem::engine
