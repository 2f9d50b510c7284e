#pragma once

#include <optional>
#include <string>

#include <tandem/engine/color.hpp>
#include <tandem/engine/geometry.hpp>
#include <tandem/engine/layout.hpp>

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
  /// @{
  /// The numbers along one axis.
  Ticks x_ticks;
  Ticks y_ticks;
  Ticks z_ticks;
  /// @}
  /// Adds lines at the ticks: over the data in a flat viewport, and otherwise on the box's far faces.
  bool grid = false;
};

/// Three arrows in a corner, which show the directions of the world's axes.
struct Triad {
  /// The corner of the space that colour bars and plots leave, or of flat Axes.
  Corner corner = Corner::bottom_left;
  /// The length of an arrow, in pixels at a scale of 1.
  float length = 36.0f;
  /// @{
  /// The text at the tip of one arrow.
  std::string x = "x";
  std::string y = "y";
  std::string z = "z";
  /// @}
};

/// A bar of a known length in a corner. In perspective it is true at the depth of the camera's target.
struct ScaleBar {
  /// The text after the number, such as "mm".
  std::string unit;
  /// How many of `unit` make one unit of the world: 1000 for "mm" in a scene that is in metres.
  double per_world_unit = 1.0;
  /// The length in `unit`. By default it is a round number that follows the zoom.
  std::optional<double> length;
  /// The corner of the space that colour bars and plots leave, or of flat Axes.
  Corner corner = Corner::bottom_right;
  /// By default, one that stands out from the background.
  std::optional<Color> color;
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

/// A cross whose middle is exactly at a point. Nothing hides it.
struct Marker {
  /// The point, in world coordinates.
  glm::dvec3 position{0.0};
  /// By default, one that stands out from the background.
  std::optional<Color> color;
  /// The length of each arm, in pixels at a scale of 1.
  float size = 7.0f;
};

/// A straight line between two points, such as a measurement or an edge of a box. Nothing hides it, and it
/// takes no part in framing.
struct Segment {
  /// @{
  /// One end, in world coordinates.
  glm::dvec3 from{0.0};
  glm::dvec3 to{0.0};
  /// @}
  /// By default, one that stands out from the background.
  std::optional<Color> color;
  /// In pixels at a scale of 1.
  float width = 1.5f;
};

}  // namespace tandem
