// A ripple tank: two emitters interfere, and the mouse pokes the water.

#include <cmath>
#include <numeric>

#include <tandem/tandem.hpp>

namespace {

constexpr int width = 512;
constexpr int height = 384;
constexpr std::size_t cells = std::size_t{width} * height;

void simulate(tandem::App& app) {
  auto level = app.shared_buffer<float>("level", cells);
  auto speed = app.buffer<float>("speed", cells);
  auto row_energy = app.buffer<float>("row energy", height);
  auto program = app.program("waves.cl");

  auto strength = app.slider("emitters", 1.0f, 0.0f, 2.0f);
  auto wavelength = app.slider("wavelength", 24.0f, 10.0f, 60.0f);
  auto steps = app.slider("steps", 3, 1, 20);
  auto calm = app.button("calm");

  const tandem::Range grid(width, height);
  float phase = 0.0f;  // The emitters' phase, in turns.
  const auto advance = [&](int count) {
    for (int step = 0; step < count; ++step) {
      phase = std::fmod(phase + 0.5f / wavelength, 1.0f);  // Waves cross half a cell in a step.
      program["accelerate"].run(grid, level, speed, strength, phase);
      program["move"].run(grid, level, speed);
    }
  };
  advance(600);  // Start with waves to look at.

  for (tandem::Frame& frame : app.frames()) {
    const tandem::Pointer pointer = frame.pointer();
    if (pointer.left.down) {
      frame.claim_drag();  // The right button still pans.
      program["poke"].run(grid, level, glm::vec2(pointer.position));
    }
    if (calm) {
      level.fill(0.0f);
      speed.fill(0.0f);
    }
    if (frame.advancing()) advance(steps);

    program["measure"].run(height, level, speed, width, tandem::overwrite(row_energy));
    const std::vector<float> rows = row_energy.read();
    frame.plot("energy", std::accumulate(rows.begin(), rows.end(), 0.0));

    frame.draw(tandem::Field{.values = level,
                             .size = {width, height},
                             .map = tandem::Colormap::icefire,
                             .range = tandem::ValueRange{-1.0f, 1.0f},
                             .label = "level"});
    frame.draw(tandem::Axes{});
  }
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::run({.name = "waves", .harmless_setup = true}, argc, argv, simulate);
}
