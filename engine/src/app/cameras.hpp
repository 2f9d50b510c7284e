#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <tandem/engine/options.hpp>
#include <tandem/io/detail/point_clusters.hpp>

#include "app/framing.hpp"

namespace tandem::engine {

/// Holds the cameras by name, and aims each one when it is first used.
class Cameras {
 public:
  Cameras(std::map<std::string, CameraSettings> settings, bool turntable)
      : settings_(std::move(settings)), turntable_(turntable) {}

  Camera& get(const std::string& name) { return cameras_[name]; }
  const std::map<std::string, Camera>& all() const { return cameras_; }
  /// All of them, in the coordinates that settings have.
  std::map<std::string, Camera> for_settings() const;
  /// Makes a camera's settings count from a cloud's middle, so that one saved view suits any file, wherever
  /// its points lie. It has no effect once the camera has a cloud, or has been drawn with.
  void count_settings_from(const std::string& name, const ClusterSpace& cloud);

  /// Returns a copy that holds only this camera and its settings.
  Cameras copy_of(const std::string& name);

  /// Prepares a camera for drawing. It applies the camera's settings the first time, and fits it to `bounds`
  /// if it has no distance yet. Only then does it call `framing`, to leave room for annotations.
  void aim(const std::string& name, float aspect, const std::function<std::optional<Bounds>()>& bounds,
           const std::function<const Framing&()>& framing = {});
  /// Fits a camera that has aimed itself to the same bounds again, if annotations now cover them and nobody
  /// has moved it since. Returns whether it has changed.
  bool keep_clear(const std::string& name, float aspect, const std::function<const Framing&()>& framing);
  /// Resets each camera to how the program had set it when it was first used for drawing.
  void reset_all();
  void turn(float degrees);

 private:
  /// How a camera has aimed itself.
  struct SelfAim {
    Bounds bounds;
    Camera result;
    std::vector<RoomClaim> claims;
  };

  void fit(Camera& camera, const Bounds& bounds, float aspect) const;

  std::map<std::string, Camera> cameras_;
  std::map<std::string, Camera> initial_;
  std::map<std::string, SelfAim> self_aims_;
  std::map<std::string, CameraSettings> settings_;
  std::map<std::string, ClusterSpace> settings_spaces_;
  bool turntable_;
};

}  // namespace tandem::engine
