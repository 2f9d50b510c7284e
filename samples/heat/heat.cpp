// A torch moves through a block of metal. The block is a slab grid, so it may be many times larger than the
// GPU, and a run can be saved and resumed. Under `mpirun`, the ranks share the block and its picture.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <tandem/cluster/cluster.hpp>

namespace {

constexpr float room_temperature = 20.0f;

/// The torch's centre and radius in cells. It goes along a trefoil knot, and gets round as its trail fades.
glm::ivec4 torch_at(std::uint64_t step, std::size_t side) {
  const auto cells = static_cast<double>(side);
  const double angle = 2 * std::numbers::pi * static_cast<double>(step) / (cells * cells / 40);
  const glm::dvec3 knot(std::sin(angle) + 2 * std::sin(2 * angle), std::cos(angle) - 2 * std::cos(2 * angle),
                        2 * std::sin(3 * angle));
  return {(knot / 8.0 + 0.5) * cells, side / 20 + 1};
}

/// FNV-1a over the words of the field, read a few megabytes at a time.
std::uint64_t checksum_of(const tandem::Storable& field) {
  std::uint64_t hash = 0xCBF29CE484222325;
  field.for_each_piece([&](tandem::Bytes offset, std::span<std::byte> piece) {
    field.read(offset, piece);
    for (std::size_t i = 0; i < piece.size(); i += sizeof(float)) {
      hash ^= std::bit_cast<std::uint32_t>(std::array{piece[i], piece[i + 1], piece[i + 2], piece[i + 3]});
      hash *= 0x100000001B3;
    }
  });
  return hash;
}

void simulate(tandem::App& app) {
  const std::optional<std::string> resume = app.argument("--resume");
  const std::optional<std::string> save = app.argument("--save");
  if (save && tandem::cluster::rank(app) == 0) tandem::check_checkpoint_path(*save);
  if (resume) tandem::cluster::restore_checkpoint(app, *resume);  // This brings back the side.
  const std::size_t side = app.count("side", {.gpu = 384, .cpu = 96});
  auto steps = app.slider("steps", 16, 1, 1024);

  tandem::cluster::SlabGrid block(app, {.size = {side, side, side}});
  const auto heat = block.add<float>(
      "heat", [](std::size_t, std::span<float> cells) { std::ranges::fill(cells, room_temperature); });
  if (resume) tandem::cluster::restore_checkpoint(app, *resume, {{"block", block}});
  const tandem::Kernel conduct = app.program("heat.cl")["conduct"];
  const auto step = [&](const tandem::Slab& slab) {
    conduct.run(slab.range(), slab[heat], slab.next(heat), slab.first, torch_at(slab.step, side));
  };

  app.camera() = {.yaw = 25.0f, .pitch = 20.0f};
  for (tandem::Frame& frame : app.frames()) {
    if (frame.advancing()) block.advance(steps, step);
    frame.draw(tandem::Volume{.data = block.part(heat),
                              .range = tandem::ValueRange{room_temperature, 1200.0f},
                              .density = 30.0f,
                              .shading = 0.0f,
                              .label = "temperature / °C"});
    frame.draw(tandem::Axes{});
    frame.text(fmt::format("step {}", block.steps()));
  }
  if (save) tandem::cluster::save_checkpoint(app, *save, {{"block", block}});
  block.with_whole(
      heat, [](const tandem::Storable& field) { fmt::print("checksum {:016x}\n", checksum_of(field)); });
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::cluster::run(
      {.name = "heat",
       .summary = "A torch in a block of metal, which may be far larger than the GPU.",
       .arguments = {{"--save", "Write a checkpoint at the end", "FILE"},
                     {"--resume", "Start from a checkpoint", "FILE"}},
       .harmless_setup = true},
      argc, argv, simulate);
}
