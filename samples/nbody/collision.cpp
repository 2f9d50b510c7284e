#include "collision.hpp"

#include <cmath>

namespace nbody {
namespace {
constexpr float galaxy_softening = 0.04f;
}

// The buffers are created before the stars, so that a count that is too large for the device fails before it
// fills the host's memory.
Collision::Collision(tandem::App& app, std::size_t count)
    : bodies_(app.shared_buffer<glm::vec4>("bodies", count)),
      colors_(app.shared_buffer<glm::vec4>("colors", count)),
      sizes_(app.shared_buffer<float>("sizes", count)),
      gravity_(app.device(), app.program("gravity.cl", Gravity::program_options(app.device().info())),
               bodies_, count, galaxy_softening) {
  stars_ = colliding_galaxies(count, galaxy_softening);
  colors_.write(stars_.colors);
  sizes_.write(stars_.sizes);
  restart();
  app.camera() = {.distance = 4.6f, .yaw = 0, .pitch = 48};
}

void Collision::restart() const {
  bodies_.write(stars_.bodies);
  gravity_.velocities().write(stars_.velocities);
}

void Collision::draw(tandem::Frame& frame, float brightness) const {
  // The more stars there are, the smaller and fainter each is, so that the total light stays the same.
  const float crowding = static_cast<float>(bodies_.size()) / 12'288;
  frame.draw(tandem::Points{.positions = bodies_,
                            .radius = 0.028f * std::pow(crowding, -0.4f),
                            .radii = sizes_,
                            .color = colors_,
                            .style = tandem::PointStyle::glow,
                            .brightness = 1.3f * brightness * std::pow(crowding, -0.2f)});
}

}  // namespace nbody
