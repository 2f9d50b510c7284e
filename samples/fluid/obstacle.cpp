#include "obstacle.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/vector_relational.hpp>

namespace fluid {
namespace {

std::pair<glm::vec3, glm::vec3> extent_of(const Triangles& triangles) {
  std::pair extent(triangles.front(), triangles.front());
  for (const glm::vec3 corner : triangles)
    extent = {glm::min(extent.first, corner), glm::max(extent.second, corner)};
  return extent;
}

std::size_t index_in(glm::ivec3 size, glm::ivec3 at) {
  return at.x + static_cast<std::size_t>(size.x) * (at.y + static_cast<std::size_t>(size.y) * at.z);
}

// Marks the cells that the triangles pass through, by sampling each triangle three times per cell.
void mark_surface(const Triangles& triangles, Mask& mask) {
  const auto samples_between = [](glm::vec3 a, glm::vec3 b) {
    return 1 + static_cast<int>(3 * glm::distance(a, b));
  };
  const auto between = [](glm::vec3 a, glm::vec3 b, int step, int steps) {
    return glm::mix(a, b, static_cast<float>(step) / static_cast<float>(steps));
  };
  for (std::size_t first = 0; first < triangles.size(); first += 3) {
    const glm::vec3* corner = &triangles[first];
    const int rows = std::max(samples_between(corner[0], corner[1]), samples_between(corner[0], corner[2]));
    for (int row = 0; row <= rows; ++row) {
      const glm::vec3 from = between(corner[0], corner[1], row, rows);
      const glm::vec3 to = between(corner[0], corner[2], row, rows);
      for (int steps = samples_between(from, to), step = 0; step <= steps; ++step) {
        mask.solid[index_in(mask.size, glm::ivec3(between(from, to, step, steps)))] = 1;
      }
    }
  }
}

// Flood-fills from the mask's empty margin. Every cell that is not reached is inside.
void fill_inside(Mask& mask) {
  std::vector<std::uint8_t> unreached(mask.solid.size(), 1);
  std::vector<glm::ivec3> frontier = {glm::ivec3(0)};
  while (!frontier.empty()) {
    const glm::ivec3 at = frontier.back();
    frontier.pop_back();
    if (glm::clamp(at, glm::ivec3(0), mask.size - 1) != at) continue;
    const std::size_t index = index_in(mask.size, at);
    if (mask.solid[index] != 0 || std::exchange(unreached[index], 0) == 0) continue;
    for (const glm::ivec3 step : {glm::ivec3(1, 0, 0), glm::ivec3(0, 1, 0), glm::ivec3(0, 0, 1)}) {
      frontier.insert(frontier.end(), {at + step, at - step});
    }
  }
  mask.solid = std::move(unreached);
}

}  // namespace

Obstacle::Obstacle(const Triangles& shape, glm::vec3 room, float pitch) {
  const auto [low, high] = extent_of(shape);
  const glm::dvec3 fit = glm::dvec3(high - low) / glm::dvec3(room);
  const double scale = 1 / std::max({fit.x, fit.y, fit.z});
  const glm::mat3 turn(glm::rotate(glm::mat4(1), glm::radians(-pitch), {0, 0, 1}));
  for (const glm::vec3 corner : shape)
    triangles.push_back(turn * glm::vec3(glm::dvec3(corner - low) * scale));

  const auto [turned_low, turned_high] = extent_of(triangles);
  mask.size = glm::ivec3(turned_high - turned_low) + 4;
  const glm::vec3 shift = (glm::vec3(mask.size) - turned_low - turned_high) / 2.0f;
  for (glm::vec3& corner : triangles) corner += shift;
  mask.solid.resize(index_in(mask.size, {0, 0, mask.size.z}));
  mark_surface(triangles, mask);
  fill_inside(mask);

  for (std::size_t row = 0; row < mask.solid.size(); row += mask.size.x) {
    frontal_area += std::ranges::max(std::span(mask.solid).subspan(row, mask.size.x));
  }
}

}  // namespace fluid
