#include <tandem/engine/camera.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "util/camera_fit.hpp"

namespace tandem {
namespace {

// The front and back planes follow the distance to the target, so depth is as precise at any zoom.
constexpr double front_share = 0.01;
constexpr double back_multiple = 1e5;
constexpr double flat_depth_multiple = 100.0;

/// The cosine and the sine. Both are exact at right angles, so that a standard view sees faces exactly
/// edge-on.
glm::vec2 direction_at(float degrees) {
  const glm::vec2 direction(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
  return std::fmod(degrees, 90.0f) == 0.0f ? glm::round(direction) : direction;
}

bool has_perspective(const Camera& camera) { return camera.mode != CameraMode::flat && !camera.parallel; }

/// The camera's right, up and backward directions as columns.
glm::mat3 camera_axes(const Camera& camera) {
  if (camera.mode == CameraMode::flat)
    return camera.y_down ? glm::mat3(1, 0, 0, 0, -1, 0, 0, 0, -1) : glm::mat3(1.0f);
  const glm::vec2 yaw = direction_at(camera.yaw);
  const glm::vec2 pitch = direction_at(camera.pitch);
  const glm::vec3 pole = camera.up == UpAxis::y ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
  const glm::vec3 front = camera.up == UpAxis::y ? glm::vec3(0, 0, 1) : glm::vec3(0, -1, 0);
  const glm::vec3 level = yaw.x * front + yaw.y * glm::vec3(1, 0, 0);
  const glm::vec3 backward = pitch.x * level + pitch.y * pole;
  const glm::vec3 right = glm::cross(pole, level);
  return {right, glm::cross(backward, right), backward};
}

float half_height_per_distance(const Camera& camera) {
  return std::tan(glm::radians(std::clamp(camera.field_of_view, 1.0f, 170.0f)) / 2.0f);
}

/// The corners of a box from its middle, along the camera's axes. Without perspective their depth has no
/// effect on the picture, and is zero.
std::array<glm::dvec3, 8> corners_seen(const Camera& camera, const Bounds& bounds) {
  const glm::dvec3 half = bounds.max / 2.0 - bounds.min / 2.0;
  const glm::dmat3 to_eye = glm::transpose(camera_axes(camera));
  std::array<glm::dvec3, 8> corners{};
  for (int i = 0; i < 8; ++i) {
    corners.at(i) = to_eye * glm::mix(-half, half, glm::bvec3(i & 1, i & 2, i & 4));
    if (!has_perspective(camera)) corners.at(i).z = 0.0;
  }
  return corners;
}

}  // namespace

void Camera::look_from(StandardView side) {
  // The isometric pitch is the angle between a cube's diagonal and its base.
  const std::array<glm::vec2, 7> angles{
      {{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}, {45, 35.26439f}}};
  mode = CameraMode::orbit;
  yaw = angles.at(static_cast<std::size_t>(side)).x;
  pitch = angles.at(static_cast<std::size_t>(side)).y;
}

void Camera::set_pixel_size(double units, glm::ivec2 viewport_size) {
  mode = CameraMode::flat;
  const glm::dvec2 half = glm::dvec2(viewport_size) * (units / 2.0);
  distance = static_cast<float>(half.y / half_height_per_distance(*this));
  const glm::dvec2 aside = glm::dvec2(shift) * (-2.0 * half.y) * glm::dvec2(1.0, y_down ? -1.0 : 1.0);
  const glm::dvec2 edge = glm::dvec2(target) + aside - half;
  target += glm::dvec3(glm::round(edge / units) * units - edge, 0.0);
}

void Camera::fit(const Bounds& bounds, float aspect) {
  const glm::dvec3 half = bounds.max / 2.0 - bounds.min / 2.0;
  if (mode == CameraMode::automatic) {
    mode = half.z == 0.0 && half != glm::dvec3(0.0) ? CameraMode::flat : CameraMode::orbit;
  }

  // The least distance from which every corner is inside the picture, with a margin for axes and labels.
  const float margin = mode == CameraMode::flat ? 1.2f : 1.12f;
  const glm::dvec2 slope = glm::vec2(aspect, 1.0f) * half_height_per_distance(*this) / margin;
  double least = 0.0;
  for (const glm::dvec3 point : corners_seen(*this, bounds))
    least = std::max({least, point.z + std::abs(point.x) / slope.x, point.z + std::abs(point.y) / slope.y});
  if (mode != CameraMode::flat) least /= fill;
  if (least == 0.0) least = 1.0;
  if (!std::isnormal(static_cast<float>(least))) {
    throw make_error(ErrorCode::invalid_argument, "Camera",
                     "a camera cannot frame a scene that is {:.3g} across. Use a unit in which its size is "
                     "between 1e-37 and 1e37.",
                     2.0 * std::max({half.x, half.y, half.z}));
  }
  target = bounds.min + half;
  distance = static_cast<float>(least);
  shift = glm::vec2(0.0f);
  const double reach = mode == CameraMode::flat ? half.z : glm::length(half);
  depth = static_cast<float>(std::min(2.0 * reach, double{std::numeric_limits<float>::max()}));
}

void engine::fit_into_window(Camera& camera, const Bounds& bounds, const ScreenRect& window,
                             bool from_all_sides) {
  // The slopes of the planes through the eye and the window's edges.
  const double height_per_distance = 2.0 * half_height_per_distance(camera);
  const glm::dvec2 low = glm::dvec2(window.min.x, -window.max.y) * height_per_distance;
  const glm::dvec2 high = glm::dvec2(window.max.x, -window.min.y) * height_per_distance;

  // Where those planes cross the target's depth when they just touch the box.
  glm::dvec2 least(std::numeric_limits<double>::infinity());
  glm::dvec2 most = -least;
  for (int degrees = 0; degrees < (from_all_sides ? 360 : 1); degrees += 10) {
    Camera turned = camera;
    turned.yaw += static_cast<float>(degrees);
    for (const glm::dvec3 point : corners_seen(turned, bounds)) {
      least = glm::min(least, glm::dvec2(point) + low * point.z);
      most = glm::max(most, glm::dvec2(point) + high * point.z);
    }
  }
  const glm::dvec2 needed = (most - least) / (high - low);
  double distance = std::max(needed.x, needed.y) / (camera.mode == CameraMode::flat ? 1.0f : camera.fill);
  if (!std::isnormal(static_cast<float>(distance))) distance = camera.distance;
  camera.distance = static_cast<float>(distance);
  camera.shift = (low + high - (least + most) / distance) / (2.0 * height_per_distance);
}

// This works in doubles, because the product of the planes' distances may be too large or too small for a
// float.
Projection::Projection(const Camera& camera, glm::ivec2 size_in_pixels)
    : size(size_in_pixels), perspective(has_perspective(camera)), flat(camera.mode == CameraMode::flat) {
  const double distance = camera.distance > 0.0f ? camera.distance : 1.0f;
  const glm::dmat3 axes = camera_axes(camera);
  // The shift moves the eye sideways, so that the projection stays symmetric.
  const glm::dvec2 aside = glm::dvec2(camera.shift) * (-2.0 * half_height_per_distance(camera));
  const glm::dvec3 exact_eye = camera.target + distance * (axes * glm::dvec3(aside, 1.0));
  glm::dmat4 to_eye(glm::transpose(axes));
  to_eye[3] = glm::dvec4(-(glm::transpose(axes) * exact_eye), 1.0);

  const double aspect = static_cast<double>(size.x) / size.y;
  const glm::dvec2 half = glm::dvec2(aspect, 1.0) * (half_height_per_distance(camera) * distance);
  const glm::dvec2 front = half * front_share;
  const double reach = std::max(distance * flat_depth_multiple, double{camera.depth});
  const glm::dmat4 to_clip =
      perspective ? glm::frustum(-front.x, front.x, -front.y, front.y, distance * front_share,
                                 distance * back_multiple)
                  : glm::ortho(-half.x, half.x, -half.y, half.y, distance - reach, distance + reach);
  eye = exact_eye;
  view = to_eye;
  projection = to_clip;
  view_projection = to_clip * to_eye;
}

Ray Projection::ray(glm::vec2 pixel) const {
  const glm::vec2 device = (2.0f * pixel / glm::vec2(size) - 1.0f) * glm::vec2(1.0f, -1.0f);
  const glm::vec2 across = device / glm::vec2(projection[0][0], projection[1][1]);
  const glm::mat3 to_world = glm::transpose(glm::mat3(view));
  if (perspective) return {eye, glm::normalize(to_world * glm::vec3(across, -1.0f))};
  return {eye + to_world * glm::vec3(across, 0.0f), -to_world[2]};
}

std::optional<glm::vec3> Projection::project(glm::vec3 point) const {
  const glm::vec4 clip = view_projection * glm::vec4(point, 1.0f);
  const bool is_between_planes = clip.w > 0.0f && std::abs(clip.z) <= clip.w;
  if (!is_between_planes) return std::nullopt;
  const glm::vec3 unit = glm::vec3(clip.x, -clip.y, clip.z) / (2.0f * clip.w) + 0.5f;
  return unit * glm::vec3(size, 1.0f);
}

}  // namespace tandem
