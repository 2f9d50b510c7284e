#pragma once

#include <optional>
#include <utility>

#include <glm/mat3x3.hpp>
#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>

#include <tandem/engine/views.hpp>

#include <tandem/engine/scene_space.hpp>

namespace tandem::engine {

/// The geometry of a Field in a viewport. A "place" is a position on the Field, in cells from its origin.
class FieldPlane {
 public:
  FieldPlane(const Field& field, const SceneSpace& scene);

  /// Whether the cells' edges run along those of the pixels.
  static bool is_upright(const Field& field, const Projection& projection) {
    return projection.flat && field.x_step.y == 0.0 && field.y_step.x == 0.0;
  }

  /// The corners in clip space, as columns in the order of a triangle strip. An upright Field is made at
  /// least a pixel wide and high, so that it cannot fall between two rows of them.
  glm::mat4 corners() const;
  /// From a pixel, counted from the bottom left, to a place in homogeneous coordinates. The third of those is
  /// 1 or more on the Field, and 0 on its plane's horizon.
  const glm::dmat3& from_window() const { return from_window_; }
  /// The place under a pixel, counted from the top left, if that is on the Field.
  std::optional<glm::dvec2> place_at(glm::dvec2 pixel) const;
  /// The least and the greatest places of a rectangle on the Field that holds all that the viewport shows of
  /// it.
  std::pair<glm::dvec2, glm::dvec2> shown_places() const;
  /// How many cells a pixel spans along each of the Field's axes, where that is least.
  glm::dvec2 least_cells_per_pixel() const { return least_cells_per_pixel_; }

 private:
  glm::dvec2 cells_;
  glm::dvec2 pixels_;
  bool is_upright_;
  glm::dmat3x4 to_clip_;
  glm::dmat3 from_window_;
  glm::dvec2 least_cells_per_pixel_;
};

}  // namespace tandem::engine
