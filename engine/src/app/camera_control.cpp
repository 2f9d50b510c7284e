#include "app/camera_control.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tandem/engine/scene_space.hpp>

namespace tandem::engine {

glm::dvec3 point_at_target_depth(const Camera& camera, glm::ivec2 viewport_size, glm::vec2 pixel) {
  const SceneSpace scene(camera, viewport_size);
  const Ray ray = scene.projection.ray(pixel);
  const glm::vec3 backward = glm::transpose(scene.projection.view)[2];
  const float along =
      glm::dot(scene.from_world(camera.target) - ray.origin, backward) / glm::dot(ray.direction, backward);
  return scene.to_world(ray.origin + along * ray.direction);
}

void steer(Camera& camera, const Pointer& pointer, glm::ivec2 viewport_size, bool prefer_pan) {
  if (!pointer.active || camera.distance <= 0.0f) return;
  const glm::dvec3 held_point = point_at_target_depth(camera, viewport_size, pointer.pixel);
  const auto held = [](const ButtonState& button) { return button.down || button.released; };

  if (held(pointer.left) && !prefer_pan && camera.mode != CameraMode::flat) {
    const glm::vec2 degrees = pointer.motion * 200.0f / static_cast<float>(viewport_size.y);
    camera.yaw = std::remainder(camera.yaw - degrees.x, 360.0f);
    camera.pitch = std::clamp(camera.pitch + degrees.y, -90.0f, 90.0f);
  } else if (held(pointer.left) || held(pointer.right) || held(pointer.middle)) {
    camera.target +=
        point_at_target_depth(camera, viewport_size, pointer.pixel - pointer.motion) - held_point;
  }

  // The zoom is centred on the point under the pointer. It stops before doubles lose the difference between
  // the eye and the target.
  const float factor = std::pow(0.88f, pointer.scroll);
  const float distance = camera.distance * factor;
  if (pointer.scroll != 0.0f && distance > std::max(1e-13 * glm::length(camera.target), 1e-37) &&
      distance < 1e38f) {
    camera.distance = distance;
    camera.target = held_point + (camera.target - held_point) * double{factor};
  }
}

}  // namespace tandem::engine
