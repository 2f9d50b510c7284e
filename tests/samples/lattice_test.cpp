#include <gmock/gmock.h>

#include <numbers>
#include <numeric>
#include <optional>

#include <support/test_driver.hpp>

#include "obstacle.hpp"

namespace tandem::test {

// Each test runs with a CPU's vectors of cells, and with a GPU's single cells.
class Flowing : public testing::TestWithParam<bool> {
 protected:
  Flowing() : driver({.discrete = GetParam()}) {}

  fluid::Lattice make(glm::ivec3 size) {
    return {device, device.program("lattice.cl", fluid::Lattice::program_options(device.info(), size)), size};
  }

  template <class At>
  static void start(fluid::Lattice& lattice, At velocity_and_density_at) {
    std::vector<glm::vec4> flow;
    const glm::ivec3 size = lattice.size();
    flow.reserve(lattice.cells());
    for (int i = 0; i < size.x * size.y * size.z; ++i) {
      flow.push_back(
          velocity_and_density_at(glm::vec3(i % size.x, i / size.x % size.y, i / size.x / size.y)));
    }
    lattice.flow().write(flow);
    lattice.set_flow();
  }

  static std::vector<glm::vec4> run(fluid::Lattice& lattice, const fluid::Physics& physics, int steps) {
    for (int step = 0; step < steps; ++step) lattice.step(physics);
    lattice.measure_flow(physics);
    return lattice.flow().read();
  }

  TestDriver driver;
  Device device;
};

TEST_P(Flowing, ATaylorGreenVortexDecaysAtTheAnalyticRateInEachPlane) {
  constexpr int side = 64;
  constexpr float k = 2 * std::numbers::pi_v<float> / side;
  const fluid::Physics physics{.viscosity = 0.03f, .smagorinsky = 0};
  fluid::Lattice lattice = make({side, side, side / 2});
  for (const auto& [a, b] : {std::pair{0, 1}, {1, 2}, {2, 0}}) {
    // One wave fits each side.
    const glm::vec3 wave(k, k, 2 * k);
    start(lattice, [&, a = a, b = b](glm::vec3 at) {
      glm::vec4 flow(0, 0, 0, 1);
      flow[a] = 0.01f * k / wave[a] * std::sin(wave[a] * at[a]) * std::cos(wave[b] * at[b]);
      flow[b] = -0.01f * k / wave[b] * std::cos(wave[a] * at[a]) * std::sin(wave[b] * at[b]);
      return flow;
    });
    const auto energy_after = [&](int steps) {
      double sum = 0;
      for (const glm::vec4 cell : run(lattice, physics, steps))
        sum += cell.x * cell.x + cell.y * cell.y + cell.z * cell.z;
      return sum;
    };
    const double early = energy_after(40);
    const double rate = std::log(early / energy_after(100)) / 100;
    EXPECT_NEAR(rate / (2 * physics.viscosity * (wave[a] * wave[a] + wave[b] * wave[b])), 1, 0.01)
        << "axes " << a << b;
  }
}

TEST_P(Flowing, AChannelHasThePoiseuilleProfileAndItsWallsTakeTheWholeForce) {
  constexpr int width = 32;
  const fluid::Physics physics{.viscosity = 0.15f, .smagorinsky = 0, .force = 4e-5f};
  fluid::Lattice lattice = make({8, width + 2, 1});
  lattice.kinds().fill(fluid::CellKind::solid, {0, 8});
  lattice.kinds().fill(fluid::CellKind::solid, {8 * (width + 1), 8});
  const std::vector<glm::vec4> flow = run(lattice, physics, 6000);
  for (int row = 1; row <= width; ++row) {
    const float y = static_cast<float>(row) - 0.5f;
    EXPECT_NEAR(flow[8 * row + 3].x / (physics.force / (2 * physics.viscosity) * y * (width - y)), 1, 0.01)
        << row;
  }
  EXPECT_NEAR(fluid::Lattice::drag(lattice.measure_drag()) / (physics.force * 8 * width), 1, 0.01);
}

TEST_P(Flowing, MassIsConservedAroundAnObstacleAtAHighReynoldsNumber) {
  fluid::Lattice lattice = make({32, 16, 16});
  start(lattice, [](glm::vec3 at) {
    return glm::vec4(0.1f, 0.03f * std::sin(at.x), 0.01f, 1.01f + 0.01f * std::cos(at.y));
  });
  for (const std::size_t row : {7 * 16 + 7, 7 * 16 + 8, 8 * 16 + 7, 8 * 16 + 8}) {
    lattice.kinds().fill(fluid::CellKind::solid, {32 * row + 10, 5});
  }
  const auto mass = [&] {
    const std::vector<float> populations = lattice.populations().read();
    return std::accumulate(populations.begin(), populations.end(), static_cast<double>(lattice.cells()));
  };
  const double before = mass();
  run(lattice, {.viscosity = 1e-5f}, 1000);
  EXPECT_NEAR(mass() / before, 1, 1e-7);
}

TEST_P(Flowing, AnObstacleThatMovesLeavesFluidBehind) {
  fluid::Lattice lattice = make({32, 16, 16});
  const fluid::Physics physics{.wind = 0.05f};
  const fluid::Obstacle ball(fluid::ball(), glm::vec3(5), 0);
  const std::size_t middle = 8 + 32 * (8 + 16 * 8);
  lattice.place_obstacle(ball.mask, glm::ivec3(8) - ball.mask.size / 2);
  EXPECT_EQ(run(lattice, physics, 301)[middle].x, 0);
  EXPECT_GT(fluid::Lattice::drag(lattice.measure_drag()), 0);
  lattice.place_obstacle(ball.mask, {100, 0, 0});
  EXPECT_NEAR(run(lattice, physics, 900)[middle].x, physics.wind, 1e-3);
  EXPECT_EQ(fluid::Lattice::drag(lattice.measure_drag()), 0);
}

INSTANTIATE_TEST_SUITE_P(OnEitherKindOfDevice, Flowing, testing::Bool());

}  // namespace tandem::test
