#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene.hpp"

namespace tandem::viewer {

/// A distance between two points of the world.
struct Measurement {
  glm::dvec3 from{0.0};
  glm::dvec3 to{0.0};

  double length(const SceneUnit& unit) const;
  /// The length with its unit.
  std::string text(const SceneUnit& unit) const;
};

/// What the pointer does to any file: reading values, picking, measuring, and choosing the point to orbit
/// about. Picks and measurements are also printed.
class PointerTools {
 public:
  /// Call it once the files have drawn.
  void handle_input(Stage& stage, const SceneUnit& unit);
  /// Draws the pick and the measurements.
  void draw(Stage& stage, const SceneUnit& unit) const;
  /// Adds what is only for whoever holds the mouse, and so stays out of figures.
  void draw_hints(Stage& stage) const;
  bool is_measuring() const { return is_measuring_; }
  /// Also forgets the pick, and a measurement that has only one end.
  void set_measuring(bool is_on);

  std::vector<Measurement> measurements;
  std::optional<Reading> picked;

 private:
  void click(const std::optional<Reading>& reading, const SceneUnit& unit);

  bool is_measuring_ = false;
  std::optional<Reading> hovered_;
  std::optional<glm::dvec3> first_end_;
};

}  // namespace tandem::viewer
