#include "views/fields/field_plane.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "util/screen_box.hpp"

namespace tandem::engine {

FieldPlane::FieldPlane(const Field& field, const SceneSpace& scene)
    : cells_(field.size), pixels_(scene.projection.size), is_upright_(is_upright(field, scene.projection)) {
  const glm::dmat3x4 to_scene(glm::dvec4(field.x_step / scene.unit, 0),
                              glm::dvec4(field.y_step / scene.unit, 0),
                              glm::dvec4((field.origin - scene.origin) / scene.unit, 1));
  to_clip_ = glm::dmat4(scene.projection.projection) * glm::dmat4(scene.projection.view) * to_scene;

  // A row for each of the window's x, y and w.
  const glm::dmat4x3 rows = glm::transpose(window_matrix(scene.projection) * to_scene);
  const glm::dmat3 inverse = glm::inverse(glm::transpose(glm::dmat3(rows[0], rows[1], rows[3])));
  const glm::dvec2 reach = glm::dvec2(rows[3]) * cells_;
  const double nearest = rows[3].z + std::min(reach.x, 0.0) + std::min(reach.y, 0.0);
  const double farthest = rows[3].z + std::max(reach.x, 0.0) + std::max(reach.y, 0.0);
  from_window_ = inverse * std::abs(farthest);

  // The derivative of a place by a pixel is w times a factor that is linear in the place.
  for (int axis = 0; axis < 2; ++axis) {
    const auto factor = [&](double place) {
      return std::abs(inverse[0][axis] - place * inverse[0].z) +
             std::abs(inverse[1][axis] - place * inverse[1].z);
    };
    const double least = nearest * std::min({factor(0), factor(cells_[axis] / 2), factor(cells_[axis])});
    least_cells_per_pixel_[axis] = least > 0.0 && std::isfinite(least) ? least : 0.0;
  }
}

glm::mat4 FieldPlane::corners() const {
  // The least size is a little more than a pixel, because the rasterizer rounds corners.
  const glm::dvec2 margin =
      is_upright_ ? glm::max(1.02 * least_cells_per_pixel_ - cells_, 0.0) / 2.0 : glm::dvec2(0);
  glm::mat4 corners;
  for (int i = 0; i < 4; ++i)
    corners[i] = to_clip_ * glm::dvec3(glm::dvec2(i & 1, i >> 1) * (cells_ + 2.0 * margin) - margin, 1);
  return corners;
}

std::optional<glm::dvec2> FieldPlane::place_at(glm::dvec2 pixel) const {
  const glm::dvec3 found = from_window_ * glm::dvec3(pixel.x, pixels_.y - pixel.y, 1);
  const glm::dvec2 place = glm::dvec2(found) / found.z;
  const bool is_inside =
      found.z > 0.0 && place.x >= 0.0 && place.x < cells_.x && place.y >= 0.0 && place.y < cells_.y;
  return is_inside ? std::optional(place) : std::nullopt;
}

std::pair<glm::dvec2, glm::dvec2> FieldPlane::shown_places() const {
  glm::dvec2 low = cells_;
  glm::dvec2 high(0.0);
  for (int i = 0; i < 4; ++i) {
    const glm::dvec3 found = from_window_ * glm::dvec3(glm::dvec2(i & 1, i >> 1) * pixels_, 1);
    // A corner beyond the horizon, or a Field seen edge on, bounds nothing.
    if (found.z <= 0.0 || !std::isfinite(found.x + found.y + found.z)) return {glm::dvec2(0.0), cells_};
    const glm::dvec2 place = glm::clamp(glm::dvec2(found) / found.z, glm::dvec2(0.0), cells_);
    low = glm::min(low, place);
    high = glm::max(high, place);
  }
  return {low, high};
}

}  // namespace tandem::engine
