// Shows eviction at work. Every tile is a buffer that a kernel changes in each frame. A render target grows
// and shrinks under the same budget, so tiles are evicted and restored. At the end, every byte is checked.

#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>

#include "board.hpp"

namespace pressure {
namespace {

using tandem::Bytes;
using tandem::mib;

constexpr tandem::ByDevice default_data{.gpu = 384 * mib, .cpu = 96 * mib};
constexpr Bytes largest_target = 128 * mib;
constexpr double seconds_per_swell = 6;

// A GL texture of the program's own, charged to the ledger before it is allocated.
class RenderTarget {
 public:
  explicit RenderTarget(tandem::App& app) : charge_(app.bridge().reserve("render target", 0)) {}
  ~RenderTarget() { glDeleteTextures(1, &texture_); }

  Bytes bytes() const { return charge_.bytes(); }

  void resize(Bytes bytes) {
    constexpr Bytes row_bytes = 4096 * sizeof(glm::vec4);
    const Bytes rows = bytes / row_bytes;
    if (rows * row_bytes == charge_.bytes()) return;
    glDeleteTextures(1, &texture_);
    texture_ = 0;
    charge_.resize(rows * row_bytes);
    if (rows == 0) return;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture_);
    glTextureStorage2D(texture_, 1, GL_RGBA32F, 4096, static_cast<GLsizei>(rows));
    // Clearing makes the driver really take the memory.
    glClearTexImage(texture_, 0, GL_RGBA, GL_FLOAT, nullptr);
  }

 private:
  tandem::Reservation charge_;
  GLuint texture_ = 0;
};

// With the default budgets, most devices would hold all the data and there would be no eviction to see.
void tighten_default_budgets(tandem::Device& device, Bytes data) {
  if (data != default_data.gpu && data != default_data.cpu) return;
  const tandem::MemoryOptions asked = device.memory_options();
  if (!asked.budget.is_automatic()) return;
  device.set_budget(data / 6 * 7);
  // The host can take every tile, since spilling them in each frame would wear the disk.
  if (asked.host_budget.is_automatic()) device.set_host_budget(data / 6 * 7);
}

void run(tandem::App& app) {
  const Bytes data = app.size("data", default_data, {.help = "The size of all the tiles together."});
  const auto swell =
      app.checkbox("swell", true, {.help = "Grows and shrinks a render target, which evicts tiles."});
  Tiles tiles(app, data);
  Board board(app, tiles);
  RenderTarget target(app);
  tighten_default_budgets(app.device(), data);

  for (tandem::Frame& frame : app.frames()) {
    // The render target grows in sixteen steps, to two thirds of the budget that lies above the floor.
    const tandem::MemoryStats memory = app.device().stats();
    const Bytes room =
        memory.budget - std::min(memory.budget, memory.floor - std::min(memory.floor, target.bytes()));
    const double wave = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * frame.time() / seconds_per_swell);
    const bool grows =
        swell && frame.index() != 0;  // the picture's own targets are charged at the first frame's end
    target.resize(
        grows ? std::min(largest_target, room / 3 * 2) / 16 * static_cast<Bytes>(std::lround(16 * wave)) : 0);

    if (frame.advancing()) tiles.step();
    board.draw(frame, app.device().stats());
  }
  tiles.verify();
  std::puts("verified");
}

}  // namespace
}  // namespace pressure

int main(int argc, char** argv) {
  return tandem::run({.name = "pressure",
                      .summary = "Buffers make way for render targets and come back, with nothing lost.",
                      .harmless_setup = true},
                     argc, argv, pressure::run);
}
