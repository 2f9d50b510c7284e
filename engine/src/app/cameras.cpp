#include "app/cameras.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <tandem/core/error.hpp>

namespace tandem::engine {

Cameras Cameras::copy_of(const std::string& name) {
  const auto [first, last] = settings_.equal_range(name);
  Cameras copy({first, last}, turntable_);
  copy.get(name) = get(name);
  return copy;
}

std::map<std::string, Camera> Cameras::for_settings() const {
  std::map<std::string, Camera> all = cameras_;
  for (const auto& [name, space] : settings_spaces_) {
    Camera& camera = all[name];
    camera.target = (camera.target - space.origin) / space.unit;
    camera.distance = static_cast<float>(camera.distance / space.unit);
  }
  return all;
}

void Cameras::count_settings_from(const std::string& name, const ClusterSpace& cloud) {
  if (initial_.contains(name) || !settings_spaces_.try_emplace(name, cloud).second) return;
  CameraSettings& settings = settings_[name];
  if (settings.target) settings.target = cloud.to_world(*settings.target);
  if (settings.distance) settings.distance = static_cast<float>(*settings.distance * cloud.unit);
}

void Cameras::aim(const std::string& name, float aspect, const std::function<std::optional<Bounds>()>& bounds,
                  const std::function<const Framing&()>& framing) {
  Camera& camera = get(name);
  initial_.try_emplace(name, camera);
  const CameraSettings settings = settings_[name];
  camera.mode = settings.mode.value_or(camera.mode);
  camera.yaw = settings.yaw.value_or(camera.yaw);
  camera.pitch = settings.pitch.value_or(camera.pitch);
  camera.field_of_view = settings.field_of_view.value_or(camera.field_of_view);
  camera.parallel = settings.parallel.value_or(camera.parallel);

  const glm::dvec3 target = camera.distance <= 0.0f ? glm::dvec3(0.0) : camera.target;
  if (!std::isfinite(target.x + target.y + target.z + camera.distance + camera.yaw + camera.pitch +
                     camera.field_of_view + camera.shift.x + camera.shift.y)) {
    throw Error(ErrorCode::invalid_argument, "Camera",
                "a camera's target, shift, distance and angles must be finite.");
  }
  if (camera.distance <= 0.0f) {
    const std::optional<Bounds> box = bounds();
    if (!box) return;
    fit(camera, *box, aspect);
    if (framing && !settings.target && !settings.distance && !settings.shift) {
      std::vector<RoomClaim> claims = framing().make_room(name, camera, *box, turntable_);
      self_aims_[name] = {*box, camera, std::move(claims)};
    }
  }
  camera.target = settings.target.value_or(camera.target);
  camera.distance = settings.distance.value_or(camera.distance);
  camera.shift = settings.shift.value_or(camera.shift);
  settings_.erase(name);
}

void Cameras::fit(Camera& camera, const Bounds& bounds, float aspect) const {
  camera.fit(bounds, aspect);
  // On a turntable the data must fit from every side.
  for (int degrees = 0; turntable_ && degrees < 360; degrees += 10) {
    Camera turned = camera;
    turned.yaw += static_cast<float>(degrees);
    turned.fit(bounds, aspect);
    camera.distance = std::max(camera.distance, turned.distance);
  }
}

bool Cameras::keep_clear(const std::string& name, float aspect,
                         const std::function<const Framing&()>& framing) {
  const auto found = self_aims_.find(name);
  if (found == self_aims_.end()) return false;
  SelfAim& aim = found->second;
  Camera& camera = get(name);
  const auto place_of = [](const Camera& of) { return std::tuple(of.target, of.distance, of.shift); };
  if (place_of(camera) != place_of(aim.result)) {
    self_aims_.erase(found);
    return false;
  }
  if (framing().honours(name, aim.claims)) return false;
  fit(camera, aim.bounds, aspect);
  aim.claims = framing().make_room(name, camera, aim.bounds, turntable_);
  return place_of(std::exchange(aim.result, camera)) != place_of(camera);
}

void Cameras::reset_all() {
  for (const auto& [name, camera] : initial_) cameras_[name] = camera;
}

void Cameras::turn(float degrees) {
  for (auto& [name, camera] : cameras_) camera.yaw += degrees;
}

}  // namespace tandem::engine
