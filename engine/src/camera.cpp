#include <tandem/engine/camera.hpp>

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace tandem {
namespace {

// The front and back planes follow the distance to the target, so depth is as precise at any zoom.
constexpr float front_share = 0.01f;
constexpr float back_multiple = 1e5f;
constexpr float flat_depth_multiple = 100.0f;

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
  const glm::vec3 half = (bounds.max - bounds.min) / 2.0f;
  if (mode == CameraMode::automatic) {
    mode = half.z == 0.0f && half != glm::vec3(0.0f) ? CameraMode::flat : CameraMode::orbit;
  }
  target = bounds.min + half;

  // The least distance from which every corner is inside the picture, with a margin for axes and labels.
  const float margin = mode == CameraMode::flat ? 1.2f : 1.12f;
  const glm::vec2 slope = glm::vec2(aspect, 1.0f) * half_height_per_distance(*this) / margin;
  const glm::mat3 to_eye = glm::transpose(camera_axes(*this));
  distance = 0.0f;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 sign((corner & 1) != 0 ? 1 : -1, (corner & 2) != 0 ? 1 : -1, (corner & 4) != 0 ? 1 : -1);
    const glm::vec3 point = to_eye * (sign * half);
    const float depth = mode == CameraMode::flat ? 0.0f : point.z;
    distance = std::max({distance, depth + std::abs(point.x) / slope.x, depth + std::abs(point.y) / slope.y});
  }
  if (mode != CameraMode::flat) distance /= fill;
  if (!std::isnormal(distance)) distance = 1.0f;
}

Projection::Projection(const Camera& camera, glm::ivec2 size_in_pixels)
    : size(size_in_pixels), perspective(camera.mode != CameraMode::flat) {
  const float distance = camera.distance > 0.0f ? camera.distance : 1.0f;
  const glm::mat3 axes = camera_axes(camera);
  eye = camera.target + distance * axes[2];
  view = glm::mat4(glm::transpose(axes));
  view[3] = glm::vec4(-(glm::transpose(axes) * eye), 1.0f);

  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
  const glm::vec2 half = glm::vec2(aspect, 1.0f) * half_height_per_distance(camera) * distance;
  if (perspective) {
    const glm::vec2 front = half * front_share;
    projection =
        glm::frustum(-front.x, front.x, -front.y, front.y, distance * front_share, distance * back_multiple);
  } else {
    const float reach = distance * flat_depth_multiple;
    projection = glm::ortho(-half.x, half.x, -half.y, half.y, distance - reach, distance + reach);
  }
  view_projection = projection * view;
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

float Projection::pixel_size(glm::vec3 point) const {
  const float w = (view_projection * glm::vec4(point, 1.0f)).w;
  return 2.0f * w / (projection[1][1] * static_cast<float>(size.y));
}

}  // namespace tandem
