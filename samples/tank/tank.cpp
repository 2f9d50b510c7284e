// A column of beads collapses in a glass tank: translucency, a log scale, ambient occlusion and a plot of
// three series.

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <tandem/tandem.hpp>

namespace {

constexpr glm::vec3 tank(2.0f, 1.2f, 0.7f);

/// The tank's walls and floor, and its edges. Bit n of a corner's index says whether it is at the far end of
/// axis n.
std::pair<tandem::Mesh, tandem::Lines> glass(tandem::App& app) {
  std::vector<glm::vec3> corners(8);
  std::vector<std::uint32_t> triangles;
  std::vector<std::uint32_t> edges;
  for (std::uint32_t i = 0; i < 8; ++i) {
    corners[i] = tank * glm::vec3(i & 1U, i >> 1 & 1U, i >> 2);
    for (const std::uint32_t axis : {1U, 2U, 4U}) {
      if ((i & axis) == 0) edges.insert(edges.end(), {i, i | axis});
    }
  }
  for (const glm::uvec3 face : {glm::uvec3(0, 2, 4), {1, 2, 4}, {0, 1, 4}, {0, 1, 2}, {4, 1, 2}}) {
    const std::uint32_t opposite = face.x + face.y + face.z;
    triangles.insert(triangles.end(), {face.x, face.x + face.y, opposite, face.x, opposite, face.x + face.z});
  }
  const auto upload = [&]<class T>(const char* name, const std::vector<T>& elements) {
    auto buffer = app.shared_buffer<T>(name, elements.size());
    buffer.write(elements);
    return buffer;
  };
  const tandem::Array positions = upload("tank corners", corners);
  return {{.positions = positions,
           .indices = upload("tank walls", triangles),
           .color = tandem::Color{0.55f, 0.8f, 0.95f, 0.04f}},
          {.positions = positions,
           .indices = upload("tank edges", edges),
           .color = tandem::Color::hex(0x8FB8CC)}};
}

void simulate(tandem::App& app) {
  const std::size_t count = app.count("count", {.gpu = 100'000, .cpu = 6'000});
  auto damping = app.slider("damping", 0.15f, 0.0f, 0.4f);
  auto restart = app.button("restart");

  // At this size, the column fills most of the tank's height.
  const float radius = std::cbrt(0.2f * tank.x * tank.y * tank.z / static_cast<float>(count)) / 2.1f;
  auto program = app.program(
      "beads.cl",
      {.defines = {{"RADIUS", fmt::format("{:e}f", radius)},
                   {"TANK", fmt::format("((float3)({:e}f, {:e}f, {:e}f))", tank.x, tank.y, tank.z)}}});
  const glm::vec<3, std::size_t> cells(tank / (2.0f * radius) + 1.0f);
  auto positions = app.shared_buffer<glm::vec4>("positions", count);
  auto energies = app.shared_buffer<glm::vec2>("energies", count);
  auto velocities = app.buffer<glm::vec4>("velocities", count);
  auto next_velocities = app.buffer<glm::vec4>("next velocities", count);
  auto counts = app.buffer<int>("beads in each cell", cells.x * cells.y * cells.z);
  auto members = app.buffer<int>("members of each cell", 8 * counts.size());
  const auto [walls, edges] = glass(app);
  app.camera() = {.yaw = 22.0f, .pitch = 18.0f, .field_of_view = 28.0f};

  double seconds = 0.0;
  for (tandem::Frame& frame : app.frames()) {
    if (frame.index() == 0 || restart) program["stack"].run(count, positions, velocities);
    const float dt = radius / 40.0f;
    for (int step = 0; step < 20 && frame.advancing(); ++step, seconds += dt) {
      counts.fill(0);
      program["move"].run(count, positions, velocities, counts, members, dt);
      program["push"].run(count, positions, velocities, counts, members, next_velocities, energies, damping,
                          dt);
      std::swap(velocities, next_velocities);
    }

    const std::vector<glm::vec2> each = energies.read();
    const glm::dvec2 mean = std::accumulate(each.begin(), each.end(), glm::dvec2(0.0),
                                            [](glm::dvec2 sum, glm::dvec2 one) { return sum + one; }) /
                            static_cast<double>(count);
    frame.describe_plot(
        {.name = "energy", .x = {.title = "t / s"}, .y = {.title = "J / kg"}, .edge = tandem::Edge::bottom});
    frame.plot("energy", "kinetic", seconds, mean.x);
    frame.plot("energy", "potential", seconds, mean.y);
    frame.plot("energy", "total", seconds, mean.x + mean.y);

    frame.draw(walls, {.pickable = false});
    frame.draw(edges);
    frame.draw(tandem::Points{.positions = positions,
                              .radius = radius,
                              .color = tandem::ColorBy{.values = tandem::component(energies, 0),
                                                       .map = tandem::Colormap::plasma,
                                                       .range = {{1e-2, 10.0}},
                                                       .label = "kinetic energy / J kg⁻¹",
                                                       .scale = tandem::Scale::log}});
    frame.draw(tandem::AmbientOcclusion{});
  }
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::run({.name = "tank", .harmless_setup = true}, argc, argv, simulate);
}
