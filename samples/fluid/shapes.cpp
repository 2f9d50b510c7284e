#include "shapes.hpp"

#include <cmath>
#include <glm/gtc/constants.hpp>

#include <tandem/io/stl.hpp>

namespace fluid {
namespace {

// Makes a surface of revolution around the x axis. `point` gives the profile's x and radius for an angle from
// 0 to `sweep`.
template <class Point>
Triangles revolve(float sweep, Point point) {
  constexpr int steps = 64;
  Triangles triangles;
  for (int i = 0; i < steps; ++i) {
    for (int j = 0; j < steps; ++j) {
      for (const auto& [di, dj] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
        const float turn = glm::two_pi<float>() * static_cast<float>(j + dj) / steps;
        const auto [x, radius] = point(sweep * static_cast<float>(i + di) / steps);
        triangles.emplace_back(x, radius * std::cos(turn), radius * std::sin(turn));
      }
    }
  }
  return triangles;
}

}  // namespace

Triangles delta_wing() {
  const glm::vec3 nose(-1, 0, 0);
  const glm::vec3 tail(0.8f, 0, 0);
  Triangles triangles;
  for (const glm::vec3 ridge : {glm::vec3(0.35f, 0.06f, 0), glm::vec3(0.35f, -0.06f, 0)}) {
    for (const glm::vec3 tip : {glm::vec3(1, 0, 0.72f), glm::vec3(1, 0, -0.72f)}) {
      triangles.insert(triangles.end(), {nose, tip, ridge, ridge, tip, tail});
    }
  }
  return triangles;
}

Triangles ball() {
  return revolve(glm::pi<float>(), [](float angle) { return std::pair(std::cos(angle), std::sin(angle)); });
}

Triangles ring() {
  return revolve(glm::two_pi<float>(),
                 [](float angle) { return std::pair(0.22f * std::cos(angle), 1 + 0.22f * std::sin(angle)); });
}

Triangles read_obstacle(const std::filesystem::path& path) {
  Triangles corners = tandem::read_stl(path);
  for (glm::vec3& corner : corners) corner = {corner.x, corner.z, -corner.y};
  return corners;
}

}  // namespace fluid
