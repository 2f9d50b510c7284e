#include "scene.hpp"

namespace fluid {

Scene::Scene(tandem::App& app, const Tunnel& tunnel)
    : tunnel_(tunnel),
      swirl_(app.buffer<float>(
          "swirl", static_cast<std::size_t>(tunnel.size().x) * tunnel.size().y * tunnel.size().z)),
      speed_(app.buffer<float>("speed", swirl_.size())),
      smoke_(app.shared_buffer<glm::vec4>("smoke", tunnel.options().motes)),
      smoke_colors_(app.shared_buffer<glm::u8vec4>("smoke colours", smoke_.size())) {
  const glm::vec3 size(tunnel.size());
  app.camera() = {
      .target = size * glm::vec3(0.47f, 0.47f, 0.5f), .distance = 0.98f * size.x, .yaw = -28, .pitch = 27};
}

void Scene::load(const Moment& moment) {
  using tandem::overwrite;
  const tandem::Program& program = tunnel_.program();
  program["show_field"].run(swirl_.size(), moment.field, Tunnel::full_speed, overwrite(swirl_),
                            overwrite(speed_));
  program["show_smoke"].run(smoke_.size(), moment.smoke, tandem::Color::hex(0xCFE6FF), overwrite(smoke_),
                            overwrite(smoke_colors_));
  obstacle_ = moment.obstacle;
}

void Scene::draw_obstacle(tandem::Frame& frame) const {
  frame.draw(tandem::Mesh{.positions = obstacle_, .color = tandem::Color::hex(0xD5DAE3)});
}

void Scene::draw_flow(tandem::Frame& frame, const Look& look) const {
  if (look.smoke) {
    frame.draw(tandem::Points{.positions = smoke_,
                              .radius = 0.003f * static_cast<float>(tunnel_.size().y),
                              .color = smoke_colors_,
                              .style = tandem::PointStyle::glow,
                              .brightness = 16000.0f / static_cast<float>(smoke_.size())});
  }
  if (look.slice) {
    frame.draw(tandem::Slice{.data = tandem::Grid{speed_, tunnel_.size()},
                             .position = look.slice_position,
                             .map = tandem::Colormap::icefire,
                             .range = tandem::ValueRange{0.2f, Tunnel::full_speed},
                             .label = "speed / wind"});
  }
  if (look.vortices) {
    frame.draw(tandem::Volume{.data = tandem::Grid{swirl_, tunnel_.size()},
                              .map = tandem::Colormap::inferno,
                              .range = tandem::ValueRange{-0.1f, 1},
                              .opacity = {{0.24f, 0.0f}, {0.32f, 0.25f}, {0.6f, 1.0f}},
                              .density = 150});
  }
}

}  // namespace fluid
