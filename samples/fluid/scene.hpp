#pragma once

#include "tunnel.hpp"

namespace fluid {

struct Look {
  bool vortices = true;
  bool smoke = true;
  bool slice = true;
  /// From 0 at the back wall to 1 at the front.
  float slice_position = 0.5f;
};

/// Draws any moment of a tunnel's history. The present is simply the latest moment.
class Scene {
 public:
  Scene(tandem::App& app, const Tunnel& tunnel);

  /// Expands the moment for drawing. It is restored first, if it had been evicted.
  void load(const Moment& moment);
  void draw_obstacle(tandem::Frame& frame) const;
  void draw_flow(tandem::Frame& frame, const Look& look) const;

 private:
  const Tunnel& tunnel_;
  tandem::Buffer<float> swirl_;
  tandem::Buffer<float> speed_;
  tandem::SharedBuffer<glm::vec4> smoke_;
  tandem::SharedBuffer<glm::u8vec4> smoke_colors_;
  tandem::Buffer<glm::vec4> obstacle_;
};

}  // namespace fluid
