#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/figure_layout.hpp"

namespace tandem::engine {

/// What a camera that has aimed itself needs of one viewport, in that viewport's pixels.
struct RoomClaim {
  /// Whether it has the whole viewport to itself, so that `Camera::fit` alone suffices.
  bool is_plain() const { return !has_axes && rooms == std::vector{ScreenRect{{}, size}}; }

  std::string viewport;
  glm::ivec2 size{0};
  bool has_axes = false;
  /// The rectangles that were free.
  std::vector<ScreenRect> rooms;
  /// What the data takes up, with the numbers and titles of its axes.
  ScreenRect taken;
};

/// Measures what a frame's annotations leave free, and fits cameras into that. Dear ImGui's current context
/// must have Tandem's font at this scale.
class Framing {
 public:
  /// The viewports' items must stay as they are while this lives. The first viewport is the frame's own.
  Framing(std::span<ViewportState* const> viewports, std::span<const PlotContent> plots, float scale);

  /// Moves a camera that `Camera::fit` has aimed at `bounds`, so that nothing covers them and no text of
  /// their axes is cut off, in any viewport that uses it. This leaves those viewports looking through it.
  std::vector<RoomClaim> make_room(const std::string& name, Camera& camera, const Bounds& bounds,
                                   bool from_all_sides) const;
  /// Whether a camera that has made these claims can stay as it is.
  bool honours(const std::string& name, std::span<const RoomClaim> claims) const;

 private:
  struct Sight {
    ViewportState* viewport;
    LateAnnotations late;
    /// Its `taken` is not set.
    RoomClaim offer;
    /// The places of triads and scale bars, if there are axes.
    std::vector<ScreenRect> in_corners;
  };

  CanvasStyle style_;
  /// The viewports that have views.
  std::vector<Sight> sights_;
};

/// The part of the frame that is left by its title, and by the bars and plots that it has placed at its
/// edges.
PixelRect region_for_viewports(const ViewportState& frame, std::span<const PlotContent> plots, float scale);

}  // namespace tandem::engine
