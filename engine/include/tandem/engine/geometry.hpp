#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace tandem {

/// An axis-aligned box, in world units.
struct Bounds {
  /// The corner with the lowest coordinates.
  glm::dvec3 min{0.0};
  /// The corner with the highest coordinates.
  glm::dvec3 max{0.0};

  /// Compares both corners.
  bool operator==(const Bounds&) const = default;
};

/// A half-line in world space.
struct Ray {
  /// The point where it starts.
  glm::vec3 origin{0.0f};
  /// Its direction, as a unit vector.
  glm::vec3 direction{0.0f, 0.0f, -1.0f};
};

/// An interval of values.
struct ValueRange {
  /// The lower end.
  double min = 0.0;
  /// The upper end.
  double max = 1.0;

  /// Compares both ends.
  bool operator==(const ValueRange&) const = default;
};

/// A rectangle, in fractions of the part of the window that lies beside the overlay.
struct Area {
  /// The left edge, from 0 to 1.
  float x = 0.0f;
  /// The top edge, from 0 at the top to 1 at the bottom.
  float y = 0.0f;
  /// The width, where 1 is the whole.
  float width = 1.0f;
  /// The height, where 1 is the whole.
  float height = 1.0f;
};

}  // namespace tandem
