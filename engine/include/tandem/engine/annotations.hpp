#pragma once

#include <optional>
#include <string>

#include <tandem/engine/color.hpp>
#include <tandem/engine/geometry.hpp>

// The views that explain a picture, and show no data of their own.

namespace tandem {

/// A box with ticks and numbers along three edges, or along two in a flat viewport.
struct Axes {
  /// The box. By default, it fits around the viewport's other views.
  std::optional<Bounds> bounds;
  /// The title of the x axis.
  std::string x = "x";
  /// The title of the y axis.
  std::string y = "y";
  /// The title of the z axis, which a flat viewport leaves out.
  std::string z = "z";
};

/// Text centred just above a point. Nothing hides it.
struct Label {
  /// UTF-8, which is drawn as it is given.
  std::string text;
  /// The point, in world coordinates.
  glm::dvec3 position{0.0};
  /// By default, one that stands out from the background.
  std::optional<Color> color;
};

}  // namespace tandem
