#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace tandem {

/// A box along the axes, in world units.
struct Bounds {
  glm::dvec3 min{0.0};
  glm::dvec3 max{0.0};

  bool operator==(const Bounds&) const = default;
};

struct Ray {
  glm::vec3 origin{0.0f};
  /// Of length one.
  glm::vec3 direction{0.0f, 0.0f, -1.0f};
};

/// An interval of values.
struct ValueRange {
  double min = 0.0;
  double max = 1.0;

  bool operator==(const ValueRange&) const = default;
};

/// A part of the window beside the overlay, in fractions of that from the top left corner.
struct Area {
  float x = 0.0f;
  float y = 0.0f;
  float width = 1.0f;
  float height = 1.0f;
};

}  // namespace tandem
