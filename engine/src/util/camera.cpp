#include <tandem/engine/camera.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <tandem/core/detail/make_error.hpp>

namespace tandem {
namespace {

// The front and back planes follow the distance to the target, so depth is as precise at any zoom.
constexpr double front_share = 0.01;
constexpr double back_multiple = 1e5;
constexpr double flat_depth_multiple = 100.0;

/// The camera's right, up and backward directions as columns.
glm::mat3 camera_axes(const Camera& camera) {
  if (camera.mode == CameraMode::flat) return glm::mat3(1.0f);
  const float yaw = glm::radians(camera.yaw);
  const float pitch = glm::radians(camera.pitch);
  const glm::vec3 pole = camera.up == UpAxis::y ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
  const glm::vec3 front = camera.up == UpAxis::y ? glm::vec3(0, 0, 1) : glm::vec3(0, -1, 0);
  const glm::vec3 level = std::cos(yaw) * front + std::sin(yaw) * glm::vec3(1, 0, 0);
  const glm::vec3 backward = std::cos(pitch) * level + std::sin(pitch) * pole;
  const glm::vec3 right = glm::cross(pole, level);
  return {right, glm::cross(backward, right), backward};
}

float half_height_per_distance(const Camera& camera) {
  return std::tan(glm::radians(std::clamp(camera.field_of_view, 1.0f, 170.0f)) / 2.0f);
}

}  // namespace

void Camera::fit(const Bounds& bounds, float aspect) {
  const glm::dvec3 half = bounds.max / 2.0 - bounds.min / 2.0;
  if (mode == CameraMode::automatic) {
    mode = half.z == 0.0 && half != glm::dvec3(0.0) ? CameraMode::flat : CameraMode::orbit;
  }

  // The least distance from which every corner is inside the picture, with a margin for axes and labels.
  const float margin = mode == CameraMode::flat ? 1.2f : 1.12f;
  const glm::dvec2 slope = glm::vec2(aspect, 1.0f) * half_height_per_distance(*this) / margin;
  const glm::dmat3 to_eye = glm::transpose(camera_axes(*this));
  double least = 0.0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 sign((corner & 1) != 0 ? 1 : -1, (corner & 2) != 0 ? 1 : -1, (corner & 4) != 0 ? 1 : -1);
    const glm::dvec3 point = to_eye * (sign * half);
    const double nearer = mode == CameraMode::flat ? 0.0 : point.z;
    least = std::max({least, nearer + std::abs(point.x) / slope.x, nearer + std::abs(point.y) / slope.y});
  }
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
  depth = static_cast<float>(std::min(2.0 * half.z, double{std::numeric_limits<float>::max()}));
}

// This works in doubles, because the product of the planes' distances may be too large or too small for a
// float.
Projection::Projection(const Camera& camera, glm::ivec2 size_in_pixels)
    : size(size_in_pixels), perspective(camera.mode != CameraMode::flat) {
  const double distance = camera.distance > 0.0f ? camera.distance : 1.0f;
  const glm::dmat3 axes = camera_axes(camera);
  const glm::dvec3 exact_eye = camera.target + distance * axes[2];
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
