#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <tandem/engine/options.hpp>

namespace tandem::engine {

/// Holds the cameras by name, and aims each one when it is first used.
class Cameras {
 public:
  Cameras(std::map<std::string, CameraSettings> settings, bool turntable)
      : settings_(std::move(settings)), turntable_(turntable) {}

  Camera& get(const std::string& name) { return cameras_[name]; }
  const std::map<std::string, Camera>& all() const { return cameras_; }

  /// Returns a copy that holds only this camera and its settings.
  Cameras copy_of(const std::string& name);

  /// Prepares a camera for drawing. It applies the camera's settings the first time, and fits it to `bounds`
  /// if it has no distance yet.
  void aim(const std::string& name, float aspect, const std::function<std::optional<Bounds>()>& bounds);
  /// Resets each camera to how the program had set it when it was first used for drawing.
  void reset_all();
  void turn(float degrees);

 private:
  std::map<std::string, Camera> cameras_;
  std::map<std::string, Camera> initial_;
  std::map<std::string, CameraSettings> settings_;
  bool turntable_;
};

}  // namespace tandem::engine
