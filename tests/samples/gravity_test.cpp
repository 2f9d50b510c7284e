#include <gmock/gmock.h>

#include <glm/glm.hpp>
#include <numbers>

#include "galaxies.hpp"
#include "gravity.hpp"

namespace tandem::test {

struct Cosmos {
  Cosmos(const std::vector<glm::vec4>& start, const std::vector<glm::vec4>& velocities, float softening)
      : bodies(device.buffer<glm::vec4>("bodies", start.size())),
        gravity(device, device.program("gravity.cl", nbody::Gravity::program_options(device.info())), bodies,
                start.size(), softening) {
    bodies.write(start);
    gravity.velocities().write(velocities);
  }

  double energy() const { return nbody::Gravity::total(gravity.measure_energies()); }

  Device device;
  Buffer<glm::vec4> bodies;
  nbody::Gravity gravity;
};

// Masses 3 and 1 on an ellipse with a semi-major axis of 1 and an eccentricity of 0.5, from its far end.
TEST(Gravity, TwoBodiesKeepKeplersPeriodAndEnergy) {
  const float speed = std::sqrt(4 * (2 / 1.5f - 1));
  const Cosmos cosmos({{-0.375f, 0, 0, 3}, {1.125f, 0, 0, 1}},
                      {{0, -speed / 4, 0, 0}, {0, speed * 3 / 4, 0, 0}}, 0.005f);
  EXPECT_NEAR(cosmos.energy(), -1.5, 1e-3);

  constexpr float dt = 0.004f;
  double time = 0;
  float before = 0;
  for (int step = 0; step < 1000 && time == 0; ++step) {
    cosmos.gravity.step(dt);
    const float height = cosmos.bodies.read()[1].y;
    if (before < 0 && height >= 0) time = dt * (step + before / (before - height));
    before = height;
  }
  EXPECT_NEAR(time, std::numbers::pi, 1e-3 * std::numbers::pi);
  EXPECT_NEAR(cosmos.energy(), -1.5, 1e-3);
}

// Part of one block; an odd and an even number of blocks, whose last is not full; and, on a small CPU, more
// than one launch.
TEST(Gravity, EveryBodyFeelsEveryOther) {
  for (const std::size_t count : {100, 1331, 2000, 6000}) {
    const nbody::Stars stars = nbody::colliding_galaxies(count, 0.04f);
    const Cosmos cosmos(stars.bodies, std::vector<glm::vec4>(count), 0.04f);
    const double energy = cosmos.energy();
    cosmos.gravity.step(1);
    const std::vector<glm::vec4> gained = cosmos.gravity.velocities().read();
    double potential = 0;
    for (std::size_t i = 0; i < count; ++i) {
      glm::dvec3 pull(0);
      for (std::size_t j = 0; j < count; ++j) {
        const glm::dvec3 way(stars.bodies[j] - stars.bodies[i]);
        const double distance = std::sqrt(glm::dot(way, way) + 0.04 * 0.04);
        pull += way * (stars.bodies[j].w / (distance * distance * distance));
        if (j < i) potential -= stars.bodies[i].w * (stars.bodies[j].w / distance);
      }
      ASSERT_LT(glm::distance(glm::dvec3(gained[i]), pull), 1e-4 * glm::length(pull)) << i << " of " << count;
    }
    EXPECT_NEAR(energy / potential, 1, 1e-5) << count;
  }
}

TEST(Gravity, EnergyStaysWithinATenthOfAPercentThroughTheCollision) {
  const nbody::Stars stars = nbody::colliding_galaxies(1024, 0.04f);
  const Cosmos cosmos(stars.bodies, stars.velocities, 0.04f);
  const double start = cosmos.energy();
  for (int reading = 0; reading < 15; ++reading) {
    for (int step = 0; step < 100; ++step) cosmos.gravity.step(0.008f);
    EXPECT_NEAR(cosmos.energy() / start, 1, 1e-3);
  }
}

TEST(Gravity, IsBitIdenticalUnderMemoryPressure) {
  const nbody::Stars stars = nbody::colliding_galaxies(1024, 0.04f);
  const Cosmos ample(stars.bodies, stars.velocities, 0.04f);
  Cosmos pressed(stars.bodies, stars.velocities, 0.04f);
  pressed.device.set_budget(0);
  for (int step = 0; step < 10; ++step) {
    ample.gravity.step(0.008f);
    pressed.gravity.step(0.008f);
  }
  EXPECT_GE(pressed.device.stats().evictions, 10U);
  EXPECT_TRUE(pressed.bodies.read() == ample.bodies.read());
}

}  // namespace tandem::test
