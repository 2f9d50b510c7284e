#pragma once

#include <tandem/tandem.hpp>

#include "galaxies.hpp"
#include "gravity.hpp"

namespace nbody {

/// Simulates and draws the two galaxies.
class Collision {
 public:
  Collision(tandem::App& app, std::size_t count);

  const Gravity& gravity() const { return gravity_; }
  /// Puts every star back where it began.
  void restart() const;
  void draw(tandem::Frame& frame, float brightness = 1) const;

 private:
  Stars stars_;
  tandem::SharedBuffer<glm::vec4> bodies_;
  tandem::SharedBuffer<glm::vec4> colors_;
  tandem::SharedBuffer<float> sizes_;
  Gravity gravity_;
};

}  // namespace nbody
