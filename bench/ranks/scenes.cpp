#include "scenes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

namespace tandem::bench {
namespace {

/// Fog that fills the unit cube, so that every ray through it has something to combine.
Volume fog_of(App& app, int rank, int ranks, int side) {
  const VoxelBox own{{0, 0, side * rank / ranks}, {side, side, side * (rank + 1) / ranks}};
  const int first = std::max(own.min.z - 2, 0);
  const glm::ivec3 size(side, side, std::min(own.max.z + 2, side) - first);
  std::vector<float> values;
  values.reserve(static_cast<std::size_t>(side) * side * size.z);
  for (int i = 0; i < side * side * size.z; ++i)
    values.push_back(glm::length(glm::vec3(i % side, i / side % side, i / side / side + first)) /
                     static_cast<float>(side));
  const Buffer<float> buffer = app.buffer<float>("fog", values.size());
  buffer.write(values);
  return {.data = Grid{.values = buffer,
                       .size = size,
                       .spacing = glm::dvec3(1.0 / side),
                       .part = GridPart{glm::ivec3(side), {0, 0, first}, own}},
          .range = ValueRange{-1, 2},
          .density = 3.0f,
          .shading = 0.0f};
}

Mesh mesh_of(App& app, const std::vector<glm::vec3>& corners, Color color) {
  const SharedBuffer<glm::vec3> buffer = app.shared_buffer<glm::vec3>("corners", corners.size());
  buffer.write(corners);
  return {.positions = buffer, .color = color};
}

/// Rings of the ball that fits the unit cube.
std::vector<glm::vec3> ball_corners(int rank, int ranks) {
  constexpr int around = 64;
  constexpr int rings = 8;
  std::vector<glm::vec3> corners;
  for (int quad = 0; quad < rings * around; ++quad) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const int ring = rank * rings + quad / around + corner / 2;
      const double z = static_cast<double>(ring) / (rings * ranks);
      const double angle = 2 * std::numbers::pi * ((quad + corner % 2) % around) / around;
      const double radius = std::sqrt(z * (1 - z));
      corners.emplace_back(0.5 + radius * std::cos(angle), 0.5 + radius * std::sin(angle), z);
    }
  }
  return corners;
}

}  // namespace

std::vector<RankScene> rank_scenes(App& app, int rank, int ranks, int side) {
  app.camera() = {.mode = CameraMode::orbit, .target = glm::dvec3(0.5), .distance = 2.6f};
  const Volume fog = fog_of(app, rank, ranks, side);
  const Mesh ball = mesh_of(app, ball_corners(rank, ranks), Color::hex(0x55CC77));
  const float z = static_cast<float>(rank) / static_cast<float>(ranks);
  const Mesh wall = mesh_of(app, {{-300, -100, z}, {300, -100, z}, {0, 300, z}}, Color::hex(0xCC7755));
  Mesh pane = wall;
  pane.color = Color{0.3f, 0.5f, 0.9f, 0.3f};
  return {{"A volume", [fog](Frame& frame) { frame.draw(fog); }},
          {"A mesh", [ball](Frame& frame) { frame.draw(ball); }},
          {"Both",
           [fog, ball](Frame& frame) {
             frame.draw(fog);
             frame.draw(ball);
           }},
          {"Every rank covers every pixel, opaquely", [wall](Frame& frame) { frame.draw(wall); }},
          {"The same, translucently", [pane](Frame& frame) { frame.draw(pane); }}};
}

}  // namespace tandem::bench
