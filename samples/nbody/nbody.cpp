// Two galaxies collide, with every star pulling on every other.

#include <cmath>

#include <tandem/tandem.hpp>

#include "galaxies.hpp"
#include "gravity.hpp"

namespace {

constexpr float softening = 0.04f;
// An energy reading costs as much as a step.
constexpr std::uint64_t frames_per_reading = 16;

void collide(tandem::App& app) {
  const std::size_t count = app.count("count", {.gpu = 131'072, .cpu = 12'288});
  const auto step = app.slider("step", 0.008f, 0.001f, 0.03f);
  const auto brightness = app.slider("brightness", 1.0f, 0.1f, 10.0f);
  const auto restart = app.button("restart");

  const auto bodies = app.shared_buffer<glm::vec4>("bodies", count);
  const auto colors = app.shared_buffer<glm::vec4>("colors", count);
  const auto sizes = app.shared_buffer<float>("sizes", count);
  const nbody::Gravity gravity(app.device(), app.program("gravity.cl", nbody::Gravity::program_options()),
                               bodies, count, softening);
  const nbody::Stars stars = nbody::colliding_galaxies(count, softening);
  colors.write(stars.colors);
  sizes.write(stars.sizes);
  app.camera().distance = app.camera().distance == 0 ? 4.4f : app.camera().distance;
  app.camera().yaw = 0;
  app.camera().pitch = 48;

  // More stars are smaller and fainter, so that any count gives the same light.
  const float fineness = std::cbrt(static_cast<float>(count) / 12'288);
  tandem::Readback<float> energies;
  for (tandem::Frame& frame : app.frames()) {
    if (frame.index() == 0 || restart) {
      bodies.write(stars.bodies);
      gravity.velocities().write(stars.velocities);
    }
    if (frame.advancing()) {
      gravity.step(step);
      // The last reading arrived long ago, so taking it costs no wait.
      if (frame.index() % frames_per_reading == 0) {
        if (energies) frame.plot("energy", nbody::Gravity::total(energies));
        energies = gravity.measure_energies();
      }
    }
    frame.draw(tandem::Points{.positions = bodies,
                              .radius = 0.028f / fineness,
                              .radii = sizes,
                              .color = colors,
                              .style = tandem::PointStyle::glow,
                              .brightness = brightness / fineness});
  }
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::run({.name = "nbody", .summary = "Two galaxies collide under all-pairs gravity."}, argc,
                     argv, collide);
}
