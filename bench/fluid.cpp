// Compares the fluid sample's code with the device's copy rate, and measures the cost of drawing it and of
// scrubbing its history.

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <random>

#include "benchmark.hpp"
#include "breakdown.hpp"
#include "scene.hpp"
#include "viewer_rig.hpp"

namespace tandem::bench {
namespace {

// Simulates a shear wave, which decays at a known rate on a lattice of any size.
Result time_lattice(const Settings& settings, int side) {
  constexpr Bytes bytes_per_cell = 153;
  constexpr int steps = 10;
  constexpr float amplitude = 0.05f;
  const Repeats repeats = settings.quick ? Repeats{1, 3} : Repeats{3, 11};
  const fluid::Physics physics{.viscosity = 0.1f};
  const glm::ivec3 size(side);
  const std::size_t layer = static_cast<std::size_t>(side) * side;
  const float wavenumber = 2 * std::numbers::pi_v<float> / static_cast<float>(side);

  Device device({.device = settings.device});
  const double ceiling = measure_copy_ceiling(device, settings);
  fluid::Lattice lattice(
      device, device.program("lattice.cl", fluid::Lattice::program_options(device.info(), size)), size);
  for (int z = 0; z < side; ++z) {
    lattice.flow().fill({amplitude * std::cos(wavenumber * static_cast<float>(z)), 0, 0, 1},
                        {z * layer, layer});
  }
  lattice.set_flow();
  const Milliseconds time = median_time(repeats, [&] {
    for (int step = 0; step < steps; ++step) lattice.step(physics);
    device.finish();
  });

  lattice.measure_flow(physics);
  const float decay = std::log(amplitude / lattice.flow().read_async({0, 1}).get()[0].x);
  const float expected = physics.viscosity * wavenumber * wavenumber *
                         static_cast<float>(steps * (repeats.warm_up + repeats.measured));
  require(std::abs(decay / expected - 1) < 0.05f, "the wave decayed at the rate of its viscosity");
  const double million_cells = static_cast<double>(lattice.cells()) * steps / time.count() / 1e3;
  return {fmt::format("{} cubed, at 153 bytes a cell ({:.0f} million cells a second)", side, million_cells),
          "GB/s", gigabytes_per_second(bytes_per_cell * lattice.cells() * steps, time), "device copy",
          ceiling};
}

// The sample's tunnel, run until a wake has formed.
struct RunningTunnel {
  RunningTunnel(const Settings& settings, App& app, Bytes history)
      : tunnel(app, {.size = settings.quick ? glm::ivec3(64, 24, 24) : glm::ivec3(384, 160, 160),
                     .motes = settings.quick ? 2000U : 96000U,
                     .history = history}),
        scene(app, tunnel) {
    tunnel.set_obstacle(fluid::delta_wing(), 28, {0.24f, 0.55f, 0.5f});
    tunnel.set_reynolds_number(50000);
    for (int step = 0; step < 10 * tunnel.size().x; step += 16) tunnel.advance(16);
  }

  void step() {
    tunnel.advance(1);
    tunnel.record();
  }

  fluid::Tunnel tunnel;
  fluid::Scene scene;
};

void time_drawing(const Settings& settings, std::vector<Result>& results) {
  const Repeats repeats = settings.quick ? Repeats{1, 1} : Repeats{10, 61};
  ViewerRig rig(settings, {}, ViewerRig::Timers::available);
  Device& device = rig.app().device();
  RunningTunnel running(settings, rig.app(), 0);
  const auto compute = [&] {
    running.step();
    running.scene.load(running.tunnel.history().newest());
  };
  const Milliseconds alone = median_time(repeats, [&] {
    compute();
    device.finish();
  });
  const std::array<std::pair<const char*, fluid::Look>, 2> looks = {{
      {"A step of the tunnel, its smoke handed to GL and drawn", {.vortices = false, .slice = false}},
      {"The same with the obstacle, the slice and the ray-cast vortices", {.slice_position = 0.25f}},
  }};
  for (const auto& [name, look] : looks) {
    const auto body = [&, &shown = look](Frame& picture) {
      compute();
      if (shown.vortices) running.scene.draw_obstacle(picture);
      running.scene.draw_flow(picture, shown);
    };
    const auto frame = [&] { rig.draw(body); };
    results.push_back({name, "ms", median_time(repeats, frame).count(), "its kernels alone", alone.count()});
    // On a CPU the volume view reads a checksum, to learn whether it may go on refining.
    if (device.info().kind != DeviceKind::cpu || !look.vortices)
      require_steady_frame(device, frame, look.slice ? 56 : 0);
    if (look.vortices) add_breakdown(results, rig, body, repeats);
  }
}

// The tunnel keeps running and recording while each frame shows a moment chosen at random.
Result time_scrubbing(const Settings& settings) {
  ViewerRig rig(settings);
  Device& device = rig.app().device();
  const Bytes budget = settings.quick ? 16 * mib : 2 * gib;
  RunningTunnel running(settings, rig.app(), 8 * budget);
  device.set_host_budget(9 * budget);
  device.set_budget(budget);

  std::mt19937 random(1);
  const auto time_frames = [&](bool scrubs) {
    const auto body = [&](Frame& frame) {
      running.step();
      auto& history = running.tunnel.history();
      running.scene.load(
          history.visit(history.number_at(scrubs ? std::uniform_real_distribution()(random) : 1.0)));
      running.scene.draw_obstacle(frame);
      running.scene.draw_flow(frame, {.slice_position = 0.25f});
    };
    return percentile(time_each(settings.quick ? Repeats{1, 3} : Repeats{10, 400}, [&] { rig.draw(body); }),
                      0.99);
  };
  while (!running.tunnel.history().is_full()) running.step();
  const Milliseconds present = time_frames(false);
  const std::uint64_t restores = device.stats().restores;
  const Milliseconds scrubbing = time_frames(true);
  require(device.stats().restores > restores && device.stats().disk == 0, "the moments came from the host");
  return {fmt::format("Scrubbing {} of history under a budget of {}, p99", format_bytes(8 * budget),
                      format_bytes(device.stats().budget)),
          "ms", scrubbing.count(), "showing the present", present.count()};
}

std::vector<Result> run_fluid(const Settings& settings) {
  std::vector<Result> results = {time_lattice(settings, settings.quick ? 32 : 256),
                                 time_lattice(settings, settings.quick ? 64 : 512)};
  time_drawing(settings, results);
  results.push_back(time_scrubbing(settings));
  return results;
}

const Registration fluid_benchmark({"fluid", run_fluid});

}  // namespace
}  // namespace tandem::bench
