#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <tandem/engine/options.hpp>

namespace tandem::engine {

/// The cameras by name, and how each gets its first aim.
class Cameras {
 public:
  Cameras(std::map<std::string, CameraSettings> settings, bool turntable)
      : settings_(std::move(settings)), turntable_(turntable) {}

  Camera& get(const std::string& name) { return cameras_[name]; }
  const std::map<std::string, Camera>& all() const { return cameras_; }

  /// One camera with its settings, apart from the others.
  Cameras copy_of(const std::string& name);

  /// Readies a camera for drawing: applies its settings the first time, and frames `bounds` if it is not
  /// aimed.
  void aim(const std::string& name, float aspect, const std::function<std::optional<Bounds>()>& bounds);
  /// Puts each back as the program had it when it was first drawn with.
  void go_home();
  void turn(float degrees);

 private:
  std::map<std::string, Camera> cameras_;
  std::map<std::string, Camera> homes_;
  std::map<std::string, CameraSettings> settings_;
  bool turntable_;
};

}  // namespace tandem::engine
