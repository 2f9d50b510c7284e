// Two galaxies collide, with every star pulling on every other.

#include "collision.hpp"

namespace {

// An energy reading costs as much as a step.
constexpr std::uint64_t frames_per_reading = 16;

void collide(tandem::App& app) {
  // A step costs the square of the count, and an integrated GPU has a small part of a card's speed.
  const std::size_t on_gpu = app.device().info().shares_host_memory ? 32'768 : 131'072;
  const nbody::Collision collision(app, app.count("count", {.gpu = on_gpu, .cpu = 12'288}));
  const auto step = app.slider("step", 0.008f, 0.001f, 0.03f);
  const auto brightness = app.slider("brightness", 1.0f, 0.1f, 10.0f);
  const auto restart = app.button("restart");

  tandem::Readback<float> energies;
  for (tandem::Frame& frame : app.frames()) {
    if (restart) collision.restart();
    if (frame.advancing()) {
      collision.gravity().step(step);
      if (frame.index() % frames_per_reading == 0) {
        // The last reading arrived long ago, so taking it costs no wait.
        if (energies) frame.plot("energy", nbody::Gravity::total(energies));
        energies = collision.gravity().measure_energies();
      }
    }
    collision.draw(frame, brightness);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::run(
      {.name = "nbody", .summary = "Two galaxies collide under all-pairs gravity.", .harmless_setup = true},
      argc, argv, collide);
}
