#include "app/framing.hpp"

#include <algorithm>
#include <limits>

#include "scene/figure_drawing.hpp"
#include "util/camera_fit.hpp"

#include "scene/pixels_around.hpp"

namespace tandem::engine {
namespace {

/// How far the text of axes reaches beyond their box, at the top left and at the bottom right.
struct Overhang {
  /// Grows to hold the axes of a viewport as `camera` sees them.
  void hold(ViewportState& viewport, const LateAnnotations& late, const Camera& camera,
            const CanvasStyle& style) {
    viewport.look_through(camera);
    Canvas canvas(nullptr, viewport.rect, style);
    const std::optional<AxesExtent> axes = draw_axes(canvas, late, {});
    if (!axes) return;
    before = glm::max(before, axes->box.min - axes->with_text.min);
    after = glm::max(after, axes->with_text.max - axes->box.max);
  }

  glm::vec2 before{0.0f};
  glm::vec2 after{0.0f};
};

/// The part of a room that is for the data, as `fit_into_window` takes it.
ScreenRect window_in(const ScreenRect& room, const RoomClaim& claim, const Overhang& overhang, float scale) {
  // Without axes the margin is wider, for what sticks out of the bounds, such as spheres.
  const glm::vec2 padding = claim.has_axes ? glm::vec2(10.0f * scale) : 0.054f * room.size();
  const glm::vec2 before = overhang.before + padding;
  const glm::vec2 after = overhang.after + padding;
  // In a tiny picture, the data comes before the text.
  const glm::vec2 share = glm::min(0.75f * room.size() / (before + after), 1.0f);
  const glm::vec2 size = claim.size;
  return {(room.min + share * before - size / 2.0f) / size.y,
          (room.max - share * after - size / 2.0f) / size.y};
}

/// The parts of `rooms` that the obstacles leave. A room that would lose too much ignores them.
std::vector<ScreenRect> rooms_beside(const std::vector<ScreenRect>& rooms,
                                     std::span<const ScreenRect> obstacles) {
  std::vector<ScreenRect> all;
  for (const ScreenRect& room : rooms) {
    std::vector<ScreenRect> parts = free_parts(room, obstacles);
    if (parts.empty() || parts.front().area() < 0.5f * room.area()) parts.assign(1, room);
    all.insert(all.end(), parts.begin(), parts.end());
  }
  return all;
}

}  // namespace

Framing::Framing(std::span<ViewportState* const> viewports, std::span<const PlotContent> plots, float scale)
    : style_{.scale = scale} {
  std::vector<FigurePanel> panels;
  for (const ViewportState* viewport : viewports) {
    Canvas canvas(nullptr, viewport->rect, style_);
    for (const Annotation& item : viewport->items.annotations) {
      if (item.needs_room) item.draw(canvas);
    }
    panels.push_back({viewport, std::move(canvas.late())});
  }
  Canvas canvas(nullptr, {}, style_);
  lay_out_figure(canvas, panels, plots, 0.0f);

  for (std::size_t i = 0; i < panels.size(); ++i) {
    FigurePanel& panel = panels[i];
    const ViewportState& viewport = *viewports[i];
    if (viewport.views().empty()) continue;
    RoomClaim offer{viewport.name, viewport.rect.size, !panel.late.axes.empty()};
    const glm::vec2 corner = viewport.rect.corner;
    for (const ScreenRect& room : panel.rooms) offer.rooms.push_back(room.moved(-corner));
    // What is in the corners may lie over data, but not over the numbers of axes.
    std::vector<ScreenRect> in_corners;
    if (offer.has_axes) {
      const ScreenRect text = canvas.text_lines(viewport.corner_text, panel.inner.min - corner);
      in_corners = place_in_corners(panel.late.in_corners, offer.rooms.front(), text, scale);
      offer.rooms = rooms_beside(offer.rooms, std::span(&text, 1));
    }
    sights_.push_back({viewports[i], std::move(panel.late), std::move(offer), std::move(in_corners)});
  }
}

std::vector<RoomClaim> Framing::make_room(const std::string& name, Camera& camera, const Bounds& bounds,
                                          bool from_all_sides) const {
  std::vector<const Sight*> sights;
  std::vector<RoomClaim> claims;
  for (const Sight& sight : sights_) {
    if (sight.viewport->camera != name) continue;
    sights.push_back(&sight);
    claims.push_back(sight.offer);
    // Flat axes hold their triad and scale bar inside them.
    if (camera.mode != CameraMode::flat)
      claims.back().rooms = rooms_beside(sight.offer.rooms, sight.in_corners);
  }
  // The ticks, and so the room that they need, depend on the size of the box. A few rounds settle both.
  const int rounds = std::ranges::all_of(claims, &RoomClaim::is_plain) ? 0 : 4;
  std::vector<Overhang> overhangs(sights.size());
  for (RoomClaim& claim : claims) claim.taken = claim.rooms.front();
  for (int round = 0; round < rounds; ++round) {
    ScreenRect common = ScreenRect{}.grown(glm::vec2(std::numeric_limits<float>::max()));
    for (std::size_t i = 0; i < sights.size(); ++i) {
      // What the first round measures may be far too large, as the box has not yet been made smaller.
      if (round == 1) overhangs[i] = {};
      for (int degrees = 0; degrees < (from_all_sides ? 360 : 1); degrees += 5) {
        Camera turned = camera;
        turned.yaw += static_cast<float>(degrees);
        overhangs[i].hold(*sights[i]->viewport, sights[i]->late, turned, style_);
      }

      const auto window = [&](const ScreenRect& room) {
        return window_in(room, claims[i], overhangs[i], style_.scale);
      };
      claims[i].taken = std::ranges::min(claims[i].rooms, {}, [&](const ScreenRect& room) {
        Camera tried = camera;
        fit_into_window(tried, bounds, window(room), from_all_sides);
        return tried.distance;
      });
      common = common.within(window(claims[i].taken));
    }
    if (!common.is_empty()) fit_into_window(camera, bounds, common, from_all_sides);
  }
  for (std::size_t i = 0; i < sights.size(); ++i) {
    sights[i]->viewport->look_through(camera);
    const std::optional<ScreenRect> box = pixels_around(sights[i]->viewport->scene, bounds);
    if (box && !from_all_sides)
      claims[i].taken =
          claims[i].taken.within({box->min - overhangs[i].before, box->max + overhangs[i].after});
  }
  return claims;
}

bool Framing::honours(const std::string& name, std::span<const RoomClaim> claims) const {
  return std::ranges::all_of(sights_, [&](const Sight& sight) {
    if (sight.viewport->camera != name) return true;
    const RoomClaim& offer = sight.offer;
    const auto claim = std::ranges::find(claims, offer.viewport, &RoomClaim::viewport);
    if (claim == claims.end()) return offer.is_plain();
    if (claim->is_plain() && offer.is_plain()) return true;
    const auto holds_it = [&](const ScreenRect& room) { return room.contains(claim->taken); };
    return offer.size == claim->size && (claim->has_axes || !offer.has_axes) &&
           std::ranges::any_of(offer.rooms, holds_it);
  });
}

PixelRect region_for_viewports(const ViewportState& frame, std::span<const PlotContent> plots, float scale) {
  FigurePanel panel{&frame};
  for (const BarLayout& layout : frame.bar_layouts) panel.late.bars.push_back({.label = layout.label});
  lay_out_figure(Canvas(nullptr, {}, {.scale = scale}), std::span(&panel, 1), plots, 0.0f);
  if (panel.inner.size().x < 1.0f || panel.inner.size().y < 1.0f) return frame.rect;
  return {panel.inner.min, panel.inner.size()};
}

}  // namespace tandem::engine
