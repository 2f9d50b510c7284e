#pragma once

// Things in the picture that the user drags.

#include <cstdint>
#include <optional>

#include <tandem/compute/history.hpp>
#include <tandem/engine/app.hpp>

namespace tandem {

/// Where a handle's points may lie, and how it looks.
struct HandleOptions {
  /// The handle stays within its x and y.
  std::optional<Bounds> limits;
  /// If it is positive, points move by multiples of this. With 1, a rectangle on the edges of cells stays on
  /// them.
  double step = 0.0;
  /// The colour of its lines.
  Color color = Color::hex(0xFFD54A);
};

/// Two points in the plane z = 0, which a rectangle or a line lies between.
class Handle {
 public:
  /// @{
  /// One of the points, in world coordinates. You may set them at any time.
  glm::dvec2 from{0.0};
  glm::dvec2 to{0.0};
  /// @}
  /// Its limits and its look.
  HandleOptions options;

  /// A handle between these points.
  Handle(glm::dvec2 first, glm::dvec2 second, const HandleOptions& given = {})
      : from(first), to(second), options(given) {}

 protected:
  /// Which of the x and y of `from`, and then of `to`, a drag moves.
  using Grip = glm::bvec4;
  /// Finds the grip at a point, given how far from a line the pointer may be.
  using FindGrip = Grip (*)(const Handle& handle, glm::dvec2 point, double reach);

  /// Follows the pointer, and returns whether a point has moved.
  bool follow(Viewport& viewport, FindGrip find_grip);

 private:
  Grip grip_{false};
  glm::dvec2 grabbed_at_{0.0};
  glm::dvec4 grabbed_points_{0.0};
};

/// A rectangle that the user moves by its inside, and resizes by its edges and corners.
class RectangleHandle : public Handle {
 public:
  using Handle::Handle;

  /// Lets it follow the pointer, and draws it. Returns whether it has changed. Of handles that overlap, the
  /// first to be updated in the frame gets the drag. It neither uses nor waits for the device.
  bool update(Viewport& viewport);
  /// The rectangle, as a region for measurements.
  Bounds bounds() const;
};

/// A line that the user moves by its middle, and turns and stretches by its ends.
class LineHandle : public Handle {
 public:
  using Handle::Handle;

  /// As RectangleHandle::update.
  bool update(Viewport& viewport);
};

/// A slider that scrubs through a History. At 1 it follows the newest moment. Anywhere else it stays on the
/// moment that the user chose, while the history moves on.
class HistorySlider {
 public:
  /// Declares the slider, whose value is not saved.
  explicit HistorySlider(App& app, std::string name = "timeline")
      : slider_(app.slider(
            std::move(name), 1.0f, 0.0f, 1.0f,
            {.help = "Scrubs through the history. At 1 it shows the present.", .is_saved = false})) {}

  /// Returns the moment to show, and prefetches those that a scrub will reach next.
  template <class Moment>
  const Moment& moment(History<Moment>& history) {
    if (slider_.changed()) held_ = slider_ < 1.0f ? history.number_at(slider_) : not_held;
    if (held_ == not_held) return history.visit(history.number_at(slider_));
    slider_.set(static_cast<float>(history.share_of(held_)));
    return history.visit(held_);
  }

 private:
  static constexpr std::uint64_t not_held = ~std::uint64_t{0};

  Parameter<float> slider_;
  std::uint64_t held_ = not_held;
};

}  // namespace tandem
