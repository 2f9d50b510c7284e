#pragma once

#include <optional>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tandem/engine/geometry.hpp>

namespace tandem {

enum class CameraMode {
  automatic,  ///< `flat` if the first data drawn has no depth, otherwise `orbit`.
  orbit,      ///< In perspective. Dragging turns, the right button pans, the wheel zooms.
  flat,       ///< Straight down on the xy plane, without perspective. Dragging pans, the wheel zooms.
};

enum class UpAxis { y, z };

/// Where a viewport is seen from. Set any field at any time; the mouse changes them too.
struct Camera {
  CameraMode mode = CameraMode::automatic;
  UpAxis up = UpAxis::y;
  /// The point in the middle of the picture, around which the camera turns.
  glm::dvec3 target{0.0};
  /// From the target to the eye. While it is zero, the next frame sets it and `target` to show all the data.
  float distance = 0.0f;
  /// Degrees around the up axis. At zero, x points to the right.
  float yaw = 30.0f;
  /// Degrees above the horizon.
  float pitch = 25.0f;
  /// Degrees from the bottom of the picture to the top.
  float field_of_view = 40.0f;
  /// How much nearer `fit` goes than would show every corner. Above 1 suits data that leaves its corners
  /// empty.
  float fill = 1.0f;
  /// How far before and behind the target a flat camera sees, if that is over 100 times its distance. `fit`
  /// sets it.
  float depth = 0.0f;

  /// Aims at `bounds` from the present direction so that they fill a picture `aspect` times as wide as high.
  /// Throws `invalid_argument` if they are so large or small that `distance` cannot be a float.
  void fit(const Bounds& bounds, float aspect);

  bool operator==(const Camera&) const = default;
};

/// A camera's view through a viewport of some size. Pixels count from the viewport's top left corner, and
/// depths are in window space: 0 at the front plane, 1 at the back plane and where nothing is drawn.
struct Projection {
  Projection() = default;
  Projection(const Camera& camera, glm::ivec2 size_in_pixels);

  /// The ray through a position in the viewport; the middle of the first pixel is (0.5, 0.5).
  Ray ray(glm::vec2 pixel) const;
  /// The pixel and depth of a point; nothing if it lies outside the front and back planes.
  std::optional<glm::vec3> project(glm::vec3 point) const;

  bool operator==(const Projection&) const = default;

  glm::ivec2 size{1};
  bool perspective = true;
  glm::vec3 eye{0.0f};
  /// World space to eye space, where the camera looks along -z.
  glm::mat4 view{1.0f};
  /// Eye space to OpenGL's clip space.
  glm::mat4 projection{1.0f};
  glm::mat4 view_projection{1.0f};
};

}  // namespace tandem
