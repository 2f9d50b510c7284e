#include "app/camera_control.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace tandem::engine {

glm::vec3 point_at_target_depth(const Camera& camera, const Projection& projection, glm::vec2 pixel) {
  const Ray ray = projection.ray(pixel);
  const glm::vec3 backward(projection.view[0][2], projection.view[1][2], projection.view[2][2]);
  return ray.origin +
         ray.direction * (glm::dot(camera.target - ray.origin, backward) / glm::dot(ray.direction, backward));
}

void steer(Camera& camera, const Pointer& pointer, glm::ivec2 viewport_size, bool prefer_pan) {
  if (!pointer.active || camera.distance <= 0.0f) return;
  const Projection projection(camera, viewport_size);
  const glm::vec3 held_point = point_at_target_depth(camera, projection, pointer.pixel);
  const auto held = [](const ButtonState& button) { return button.down || button.released; };

  if (held(pointer.left) && !prefer_pan && camera.mode != CameraMode::flat) {
    const glm::vec2 degrees = pointer.motion * 200.0f / static_cast<float>(viewport_size.y);
    camera.yaw = std::remainder(camera.yaw - degrees.x, 360.0f);
    camera.pitch = std::clamp(camera.pitch + degrees.y, -90.0f, 90.0f);
  } else if (held(pointer.left) || held(pointer.right) || held(pointer.middle)) {
    camera.target += point_at_target_depth(camera, projection, pointer.pixel - pointer.motion) - held_point;
  }

  // Zoom about the point under the pointer, and stop where floats could no longer tell eye from target.
  const float factor = std::pow(0.88f, pointer.scroll);
  const float distance = camera.distance * factor;
  if (pointer.scroll != 0.0f && distance > std::max(1e-6f * glm::length(camera.target), 1e-18f) &&
      distance < 1e18f) {
    camera.distance = distance;
    camera.target = held_point + (camera.target - held_point) * factor;
  }
}

}  // namespace tandem::engine
