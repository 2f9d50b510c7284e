#include "app/machine_settings.hpp"

#include <array>

namespace tandem::engine {

std::span<const MachineSetting> machine_settings() {
  using Text = const std::string&;
  static constexpr std::array<MachineSetting, 6> settings{{
      {"budget", "--budget", "SIZE", "Device memory for rendering and compute: 512M, 1.5GiB, 60% or auto",
       [](AppOptions& o, Text text) { o.bridge.device.memory.budget = Budget::parse(text); },
       [](const AppOptions& o) { return o.bridge.device.memory.budget.to_string(); }},
      {"host_budget", "--host-budget", "SIZE", "Host memory for evicted data",
       [](AppOptions& o, Text text) { o.bridge.device.memory.host_budget = Budget::parse(text); },
       [](const AppOptions& o) { return o.bridge.device.memory.host_budget.to_string(); }},
      {"spill_dir", "--spill-dir", "DIR", "Where evicted data goes beyond that",
       [](AppOptions& o, Text text) { o.bridge.device.memory.spill_directory = text; },
       [](const AppOptions& o) { return o.bridge.device.memory.spill_directory.string(); }},
      {"policy", "--policy", "NAME", "Eviction policy: forecast or lru",
       [](AppOptions& o, Text text) { o.bridge.device.memory.policy = parse_policy(text); },
       [](const AppOptions& o) { return std::string(to_string(o.bridge.device.memory.policy)); }},
      {"device", "--device", "INDEX|NAME", "The OpenCL device; tandem-probe lists them",
       [](AppOptions& o, Text text) { o.bridge.device.device = text; },
       [](const AppOptions& o) { return o.bridge.device.device; }},
      {"transport", "--transport", "NAME", "auto, gl-sharing, external-memory or host-copy",
       [](AppOptions& o, Text text) { o.bridge.transport = parse_transport(text); },
       [](const AppOptions& o) {
         return std::string(o.bridge.transport ? to_string(*o.bridge.transport) : "auto");
       }},
  }};
  return settings;
}

}  // namespace tandem::engine
