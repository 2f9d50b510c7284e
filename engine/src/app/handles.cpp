#include <tandem/engine/handles.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

namespace tandem {
namespace {

/// Where a pixel's ray meets the plane z = 0.
glm::dvec2 point_in_plane(Viewport& viewport, glm::vec2 pixel) {
  const glm::dvec3 direction = Projection(viewport.camera(), viewport.size()).ray(pixel).direction;
  const glm::dvec3 point = viewport.position_at(pixel);
  return point - direction * (point.z / direction.z);
}

glm::bvec4 grip_of_rectangle(const Handle& handle, glm::dvec2 point, double reach) {
  const glm::dvec2 low = glm::min(handle.from, handle.to);
  const glm::dvec2 high = glm::max(handle.from, handle.to);
  if (glm::clamp(point, low - reach, high + reach) != point) return glm::bvec4(false);
  glm::bvec4 grip(false);
  for (int axis = 0; axis < 2; ++axis) {
    const double to_first = std::abs(point[axis] - handle.from[axis]);
    const double to_second = std::abs(point[axis] - handle.to[axis]);
    // The middle of even the smallest rectangle moves it.
    const bool is_inside = point[axis] > low[axis] && point[axis] < high[axis];
    if (std::min(to_first, to_second) <= (is_inside ? std::min(reach, (high - low)[axis] / 4.0) : reach))
      grip[to_first < to_second ? axis : axis + 2] = true;
  }
  return glm::any(grip) ? grip : glm::bvec4(true);
}

glm::bvec4 grip_of_line(const Handle& handle, glm::dvec2 point, double reach) {
  const double to_first = glm::distance(point, handle.from);
  const double to_second = glm::distance(point, handle.to);
  if (std::min(to_first, to_second) <= 1.5 * reach)
    return {glm::bvec2(to_first < to_second), glm::bvec2(to_first >= to_second)};
  const glm::dvec2 along = handle.to - handle.from;
  const double share = std::clamp(glm::dot(point - handle.from, along) / glm::dot(along, along), 0.0, 1.0);
  return glm::bvec4(glm::distance(point, handle.from + share * along) <= reach);
}

void draw_handle_edge(Viewport& viewport, const Handle& handle, glm::dvec2 from, glm::dvec2 to) {
  viewport.draw(Segment{.from = {from, 0.0}, .to = {to, 0.0}, .color = handle.options.color});
  viewport.draw(Marker{.position = {from, 0.0}, .color = handle.options.color, .size = 4.0f});
}

}  // namespace

bool Handle::follow(Viewport& viewport, FindGrip find_grip) {
  const Pointer pointer = viewport.pointer();
  if (!pointer.left.down && !pointer.left.released) {
    grip_ = Grip(false);
    return false;
  }
  if (pointer.left.pressed) {
    const float reach = 6.0f * std::max(1.0f, static_cast<float>(viewport.size().y) / 800.0f);
    grabbed_at_ = point_in_plane(viewport, pointer.press_pixel);
    grabbed_points_ = {from, to};
    grip_ = find_grip(
        *this, grabbed_at_,
        glm::distance(grabbed_at_, point_in_plane(viewport, pointer.press_pixel + glm::vec2(reach, 0.0f))));
    if (glm::any(grip_) && !viewport.claim_drag()) grip_ = Grip(false);
  }
  glm::dvec2 moved = point_in_plane(viewport, pointer.pixel) - grabbed_at_;
  if (!glm::any(grip_) || !std::isfinite(moved.x + moved.y)) return false;

  if (options.step > 0.0) moved = glm::round(moved / options.step) * options.step;
  for (int i = 0; i < 4 && options.limits; ++i) {
    const int axis = i % 2;
    if (grip_[i])
      moved[axis] = glm::clamp(moved[axis], options.limits->min[axis] - grabbed_points_[i],
                               options.limits->max[axis] - grabbed_points_[i]);
  }
  const glm::dvec4 before(from, to);
  const glm::dvec4 after = glm::mix(before, grabbed_points_ + glm::dvec4(moved, moved), grip_);
  from = {after.x, after.y};
  to = {after.z, after.w};
  return after != before;
}

bool RectangleHandle::update(Viewport& viewport) {
  const bool has_changed = follow(viewport, grip_of_rectangle);
  const std::array<glm::dvec2, 4> corners{from, {to.x, from.y}, to, {from.x, to.y}};
  for (std::size_t i = 0; i < corners.size(); ++i)
    draw_handle_edge(viewport, *this, corners.at(i), corners.at((i + 1) % 4));
  return has_changed;
}

Bounds RectangleHandle::bounds() const { return {{glm::min(from, to), 0.0}, {glm::max(from, to), 0.0}}; }

bool LineHandle::update(Viewport& viewport) {
  const bool has_changed = follow(viewport, grip_of_line);
  draw_handle_edge(viewport, *this, from, to);
  viewport.draw(Marker{.position = {to, 0.0}, .color = options.color, .size = 4.0f});
  return has_changed;
}

}  // namespace tandem
