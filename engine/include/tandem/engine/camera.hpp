#pragma once

#include <optional>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tandem/engine/geometry.hpp>

namespace tandem {

/// How a camera projects the scene, and how the mouse moves it.
enum class CameraMode {
  automatic,  ///< `flat` if the first data drawn has no depth, otherwise `orbit`.
  orbit,      ///< From any direction. Dragging turns, the right button pans, the wheel zooms.
  flat,       ///< Straight down on the xy plane, without perspective. Dragging pans, the wheel zooms.
};

/// The world axis that points up in the picture.
enum class UpAxis { y, z };

/// The side from which Camera::look_from sees the scene. From the `front` and the `top`, x points to the
/// right. The `isometric` view is from the corner between the front, the right and the top.
enum class StandardView { front, back, left, right, top, bottom, isometric };

/// Says from where a viewport is seen. You may set any field at any time, and the mouse changes them too.
struct Camera {
  /// The kind of projection.
  CameraMode mode = CameraMode::automatic;
  /// The axis that points up, and around which an orbit camera turns.
  UpAxis up = UpAxis::y;
  /// The point around which the camera turns. It is in the middle of the picture, unless `shift` moves it.
  glm::dvec3 target{0.0};
  /// The distance from the target to the eye. While it is zero, the next frame sets it, `target` and `shift`
  /// so as to show all the data, with room for its axes, colour bars and plots.
  float distance = 0.0f;
  /// The angle around the up axis, in degrees. At zero, x points to the right.
  float yaw = 30.0f;
  /// The angle above the horizon, in degrees.
  float pitch = 25.0f;
  /// The angle from the bottom of the picture to the top, in degrees.
  float field_of_view = 40.0f;
  /// A zoom factor for `fit`. At 1, every corner of the bounds is visible. A higher value suits data that
  /// leaves those corners empty.
  float fill = 1.0f;
  /// How far in front of and behind the target a flat or parallel camera sees, if that is more than 100 times
  /// its distance. `fit` sets it.
  float depth = 0.0f;
  /// Takes the perspective out of an orbit camera. Things at the target's depth keep their size.
  bool parallel = false;
  /// How far to the right of and above the middle of the picture the target appears, in heights of the
  /// picture.
  glm::vec2 shift{0.0f};
  /// Makes y run down the picture of a flat camera, as an image's rows do. The camera then looks along +z.
  bool y_down = false;

  /// Makes this a flat camera under which a pixel of a viewport of `viewport_size` is `units` wide, and moves
  /// `target` by less than a pixel, so that the pixels' edges lie on multiples of that. With 1, each cell of
  /// a Field is a pixel.
  void set_pixel_size(double units, glm::ivec2 viewport_size);

  /// Makes this an orbit camera, and sets `yaw` and `pitch`. The views suit either `up`.
  void look_from(StandardView side);

  /// Aims at `bounds` from the current direction, so that they fill a picture that is `aspect` times as wide
  /// as it is high. Throws `invalid_argument` if they are so large or small that `distance` cannot be a
  /// float.
  void fit(const Bounds& bounds, float aspect);

  /// Compares all fields.
  bool operator==(const Camera&) const = default;
};

/// The matrices of a camera for a viewport of some size. Pixels count from the viewport's top left corner.
/// Depths are in window space, so they are 0 at the near plane, and 1 at the far plane and where nothing is
/// drawn.
struct Projection {
  Projection() = default;
  /// Computes the matrices for `camera`.
  Projection(const Camera& camera, glm::ivec2 size_in_pixels);

  /// Returns the ray through a position in the viewport. The centre of the first pixel is (0.5, 0.5).
  Ray ray(glm::vec2 pixel) const;
  /// Returns the pixel and depth of a point, or nothing if it does not lie between the near and far planes.
  std::optional<glm::vec3> project(glm::vec3 point) const;

  /// Compares all fields.
  bool operator==(const Projection&) const = default;

  /// The viewport's size in pixels.
  glm::ivec2 size{1};
  /// False for the orthographic projection of a flat or parallel camera.
  bool perspective = true;
  /// The camera's position in world space.
  glm::vec3 eye{0.0f};
  /// Transforms world space to eye space, where the camera looks along -z.
  glm::mat4 view{1.0f};
  /// Transforms eye space to OpenGL's clip space.
  glm::mat4 projection{1.0f};
  /// Transforms world space to clip space.
  glm::mat4 view_projection{1.0f};
  /// Whether the camera is flat, so that x runs along the rows of pixels and y along the columns.
  bool flat = false;
};

}  // namespace tandem
