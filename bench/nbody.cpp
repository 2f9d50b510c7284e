// Compares the nbody sample's code with the device's arithmetic ceiling, and measures the cost of drawing it.

#include <fmt/format.h>

#include "benchmark.hpp"
#include "breakdown.hpp"
#include "collision.hpp"
#include "viewer_rig.hpp"

namespace tandem::bench {
namespace {

std::vector<Result> run_nbody(const Settings& settings) {
  constexpr double operations_per_pair = 20;
  constexpr float dt = 0.002f;
  const std::size_t count = settings.quick ? 2048 : 262144;
  const Repeats repeats = settings.quick ? Repeats{1, 3} : Repeats{5, 31};

  ViewerRig rig(settings, {}, ViewerRig::Timers::available);
  Device& device = rig.app().device();
  const nbody::Collision collision(rig.app(), count);
  const nbody::Gravity& gravity = collision.gravity();
  const double energy = nbody::Gravity::total(gravity.measure_energies());

  const Milliseconds alone = median_time(repeats, [&] {
    gravity.step(dt);
    device.finish();
  });
  const auto step_and_draw = [&](Frame& frame) {
    gravity.step(dt);
    collision.draw(frame);
  };
  const Milliseconds drawn = median_time(repeats, [&] { rig.draw(step_and_draw); });
  require_steady_frame(device, [&] { rig.draw(step_and_draw); });
  require(std::abs(nbody::Gravity::total(gravity.measure_energies()) / energy - 1) < 1e-3,
          "energy is conserved");

  const double ceiling = measure_arithmetic_ceiling(device, settings);
  const double pairs = static_cast<double>(count) * static_cast<double>(count);
  std::vector<Result> results = {
      {fmt::format("A step of {} bodies, at 20 operations a pull", count), "TFLOP/s",
       pairs * operations_per_pair / alone.count() / 1e9, "multiply-adds alone", ceiling},
      {"The same step, handed to GL and drawn", "ms", drawn.count(), "its kernels alone", alone.count()}};
  add_breakdown(results, rig, step_and_draw, repeats);
  require(count_covered(rig.last_picture(step_and_draw).pixels) > 1000, "the stars were drawn");
  return results;
}

const Registration nbody_benchmark({"nbody", run_nbody});

}  // namespace
}  // namespace tandem::bench
