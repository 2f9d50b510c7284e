#include "tunnel.hpp"

namespace fluid {

Tunnel::Tunnel(tandem::App& app, const TunnelOptions& options)
    : device_(app.device()),
      options_(options),
      program_(app.program("tunnel.cl", Lattice::program_options(device_.info(), options.size))),
      lattice_(device_, app.program("lattice.cl", Lattice::program_options(device_.info(), options.size)),
               options.size),
      motes_(app.buffer<glm::vec4>("motes", options.motes)),
      history_(1 + options.history /
                       (lattice_.cells() * sizeof(glm::u8vec2) + options.motes * sizeof(glm::u16vec4))) {
  lattice_.flow().fill({wind, 0, 0, 1});
  lattice_.set_flow();
}

void Tunnel::set_obstacle(const Triangles& shape, float pitch, glm::vec3 place) {
  obstacle_.emplace(shape, glm::vec3(0.8f, 0.4f, 0.6f) * static_cast<float>(size().y), pitch);
  move_obstacle(place);
}

void Tunnel::move_obstacle(glm::vec3 place) {
  const glm::ivec3 corner = glm::ivec3(place * glm::vec3(size())) - obstacle_->mask.size / 2;
  middle_ = glm::vec3(corner) + glm::vec3(obstacle_->mask.size) / 2.0f;
  lattice_.place_obstacle(obstacle_->mask, corner);

  // This needs a new buffer, because the history still refers to the old one.
  std::vector<glm::vec4> corners;
  for (const glm::vec3 point : obstacle_->triangles) corners.emplace_back(point + glm::vec3(corner), 1);
  triangles_ = device_.buffer<glm::vec4>("obstacle", corners.size());
  triangles_.write(corners);
}

void Tunnel::set_reynolds_number(float number) {
  physics_.viscosity = wind * static_cast<float>(size().y) / number;
}

void Tunnel::advance(int steps) {
  for (int i = 0; i < steps; ++i) lattice_.step(physics_);
  lattice_.measure_flow(physics_);

  const glm::vec3 cells(size());
  const glm::vec2 rake = glm::vec2(obstacle_->mask.size.z, obstacle_->mask.size.y) * glm::vec2(0.9f, 0.7f);
  const float life = 1.25f * cells.x / wind;
  program_["blow_smoke"].run(motes_.size(), motes_, lattice_.flow(),
                             glm::vec4(2, middle_.y + 0.1f * rake.y, middle_.z, 0), rake, glm::ivec2(14, 2),
                             static_cast<float>(steps), static_cast<float>(steps) / life, step_ == 0);
  step_ += steps;
}

void Tunnel::record() {
  // A full history reuses its oldest buffers. The planner then sees a ring, and makes room for them ahead of
  // need.
  const std::string name = "history[" + std::to_string(history_.size()) + "]";
  Moment moment = history_.is_full()
                      ? history_.oldest()
                      : Moment{.field = device_.buffer<glm::u8vec2>(name + ".field", lattice_.cells()),
                               .smoke = device_.buffer<glm::u16vec4>(name + ".smoke", motes_.size())};
  moment.step = step_;
  moment.obstacle = triangles_;
  // A finer lattice resolves thinner, faster vortices. This scale makes them look equally strong at any size.
  const float full_swirl = 1.2f * wind / std::cbrt(static_cast<float>(size().y));
  const tandem::Range cells = tandem::Range(size().x, size().y, size().z).padded_to_groups_of(32, 4);
  program_["record_field"].run(cells, lattice_.flow(), full_swirl, full_speed * wind,
                               tandem::overwrite(moment.field));
  program_["record_smoke"].run(motes_.size(), motes_, tandem::overwrite(moment.smoke));
  history_.push(std::move(moment));
}

// The delay is fixed, rather than taking whichever result is ready, so that the plot does not depend on
// timing.
std::optional<double> Tunnel::take_drag_coefficient() {
  drags_.push_back(lattice_.measure_drag());
  if (drags_.size() <= 2) return std::nullopt;
  const double force = Lattice::drag(drags_.front());
  drags_.pop_front();
  return force / (0.5 * wind * wind * static_cast<double>(obstacle_->frontal_area));
}

}  // namespace fluid
