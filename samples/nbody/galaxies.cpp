#include "galaxies.hpp"

#include <array>
#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <random>

namespace nbody {
namespace {

// A galaxy is a thin exponential disc inside a heavy Plummer sphere, which keeps the disc from clumping.
constexpr float disc_mass = 0.22f;
constexpr float disc_scale = 0.27f;
constexpr float disc_edge = 1.15f;
constexpr float halo_scale = 0.42f;
constexpr std::size_t one_in_halo = 4;

struct Star {
  glm::vec3 position;
  glm::vec3 velocity;
  glm::vec4 color;
  float size;
};

class StarMaker {
 public:
  explicit StarMaker(float softening) : softening_(softening) {}

  // Radii and speeds follow the Plummer sphere's own distribution, so the halo is in equilibrium.
  Star in_halo() {
    const float radius = halo_scale / std::sqrt(std::pow(0.93f * uniform(), -2.0f / 3) - 1);
    float share = 0;  // of the escape speed, by rejection
    do {
      share = uniform();
    } while (0.1f * uniform() > share * share * std::pow(1 - share * share, 3.5f));
    const float escape = std::sqrt(2 / std::hypot(radius, halo_scale));
    return {radius * direction(), share * escape * direction(), {1.0f, 0.82f, 0.62f, 0.3f}, 0.2f};
  }

  Star in_disc(glm::vec3 arm_color) {
    float radius = 0;
    do {
      radius = -disc_scale * std::log(uniform() * uniform());
    } while (radius > disc_edge);
    // Young blue stars trace two logarithmic arms; the older ones lie anywhere.
    const bool in_arm = uniform() < 0.7f * glm::smoothstep(0.08f, 0.3f, radius);
    const float arm = (uniform() < 0.5f ? 0 : glm::pi<float>()) + 2.9f * std::log(radius) + 0.26f * normal();
    const float angle = in_arm ? arm : glm::two_pi<float>() * uniform();
    const glm::vec3 outward(std::cos(angle), 0, std::sin(angle));
    const float speed = orbital_speed(radius);

    Star star{.position = radius * outward + glm::vec3(0, 0.015f * normal(), 0),
              .velocity = speed * (glm::vec3(outward.z, 0, -outward.x) + 0.08f * normal() * direction())};
    const glm::vec3 old =
        glm::mix(glm::vec3(1.0f, 0.76f, 0.45f), glm::vec3(0.75f, 0.75f, 1.0f), std::min(1.5f * radius, 1.0f));
    const bool is_nebula = in_arm && uniform() < 0.04f;
    const glm::vec3 hue = is_nebula ? glm::vec3(1.0f, 0.35f, 0.55f) : in_arm ? arm_color : old;
    // A few sharp points stand out of a haze of broad, faint ones.
    const bool is_sharp = is_nebula || uniform() < 0.5f;
    star.color = {hue, is_sharp ? 1.0f : 0.022f};
    star.size = is_sharp ? 0.2f + (is_nebula ? 0.5f : 0.25f) * uniform() : 3.6f;
    return star;
  }

 private:
  // The standard distributions are not used, because they differ between libraries and so would change the
  // picture.
  float uniform() { return (static_cast<float>(random_() >> 9) + 0.5f) / (1 << 23); }
  float normal() {
    const float size = std::sqrt(-2 * std::log(uniform()));
    return size * std::cos(glm::two_pi<float>() * uniform());
  }
  glm::vec3 direction() { return glm::normalize(glm::vec3{normal(), normal(), normal()}); }

  float orbital_speed(float radius) const {
    const float within = 1 - (1 + radius / disc_scale) * std::exp(-radius / disc_scale);
    const auto pull = [&](float mass, float core) {
      return mass * radius * radius / std::pow(std::hypot(radius, core), 3.0f);
    };
    return std::sqrt(pull(1 - disc_mass, std::hypot(halo_scale, softening_)) +
                     pull(disc_mass * within, softening_));
  }

  std::mt19937 random_{2026};
  float softening_;
};

}  // namespace

Stars colliding_galaxies(std::size_t count, float softening) {
  struct Galaxy {
    glm::vec3 position;
    glm::vec3 velocity;
    glm::mat3 tilt;
    glm::vec3 arm_color;
  };
  const auto tilt = [](float angle, glm::vec3 axis) {
    return glm::mat3(glm::rotate(glm::mat4(1), angle, axis));
  };
  const std::array<Galaxy, 2> galaxies = {{
      {{-1.25f, 0, -0.3f}, {0.25f, 0, 0.36f}, tilt(0.2f, {1, 0, 0.4f}), {0.45f, 0.66f, 1.0f}},
      {{1.25f, 0, 0.3f}, {-0.25f, 0, -0.36f}, tilt(0.75f, {-0.3f, 0, 1}), {0.5f, 0.85f, 1.0f}},
  }};

  StarMaker maker(softening);
  Stars stars;
  const float per_galaxy = static_cast<float>(count) / 2;
  for (std::size_t i = 0; i < count; ++i) {
    const Galaxy& galaxy = galaxies[i % 2];
    const bool in_halo = i / 2 % one_in_halo == one_in_halo - 1;
    const Star star = in_halo ? maker.in_halo() : maker.in_disc(galaxy.arm_color);
    const float mass = (in_halo ? 1 - disc_mass : disc_mass / (one_in_halo - 1)) * one_in_halo / per_galaxy;
    stars.bodies.emplace_back(galaxy.position + galaxy.tilt * star.position, mass);
    stars.velocities.emplace_back(galaxy.velocity + galaxy.tilt * star.velocity, 0);
    stars.colors.push_back(star.color);
    stars.sizes.push_back(star.size);
  }
  return stars;
}

}  // namespace nbody
