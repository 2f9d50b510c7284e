#include "scene/figure_drawing.hpp"

#include "scene/bar_drawing.hpp"

namespace tandem::engine {
namespace {

AxesExtent joined_extent(const std::optional<AxesExtent>& a, const AxesExtent& b) {
  return a ? AxesExtent{a->box.with(b.box), a->with_text.with(b.with_text), a->is_flat && b.is_flat} : b;
}

/// Draws a panel's axes and what is in its corners. Returns the axes' extent in the picture if they are flat,
/// and adds the text's rectangle to `obstacles`.
std::optional<AxesExtent> draw_inside_panel(Canvas& canvas, FigurePanel& panel,
                                            std::vector<ScreenRect>& obstacles) {
  const glm::vec2 corner = panel.viewport->rect.corner;
  std::vector<ScreenRect> rooms = panel.rooms;
  for (ScreenRect& room : rooms) room = room.moved(-corner);
  const std::optional<AxesExtent> axes = draw_axes(canvas, panel.late, rooms);
  panel.viewport->drawn_lines.clear();
  const ScreenRect text =
      canvas.text_lines(panel.late.corner_text, panel.inner.min - corner, &panel.viewport->drawn_lines);
  obstacles.push_back(text.moved(corner));
  const bool is_flat = axes && axes->is_flat;
  const std::vector<ScreenRect> places =
      place_in_corners(panel.late.in_corners, is_flat ? axes->box : rooms.front(), text, canvas.scale());
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!places[i].is_empty()) panel.late.in_corners[i].draw(canvas, places[i]);
  }
  if (!is_flat) return std::nullopt;
  return AxesExtent{axes->box.moved(corner), axes->with_text.moved(corner), true};
}

/// Draws a panel's bars and title on the canvas of the whole picture, and adds them to `obstacles`.
void draw_around_panel(Canvas& canvas, FigurePanel& panel, const std::optional<AxesExtent>& axes,
                       std::vector<ScreenRect>& obstacles) {
  if (axes) line_up_with_axes(canvas, panel, *axes, obstacles);
  for (const PlacedBar& placed : panel.bars) {
    canvas.clipped(placed.strip, [&] {
      draw_bar(canvas, placed.bar, placed.layout, placed.strip, placed.middle, placed.length);
    });
    if (!placed.layout.area) obstacles.push_back(placed.strip);
  }
  if (panel.title.empty()) return;
  const glm::vec2 half = canvas.measure(panel.title) / 2.0f + 2.0f * canvas.scale();
  const glm::vec2 middle(panel.title_strip.middle().x, panel.title_strip.max.y - half.y);
  canvas.panel(middle - half, middle + half);
  canvas.text(panel.title, middle, {0.5f, 0.5f}, canvas.ink());
  obstacles.push_back(panel.title_strip);
}

}  // namespace

std::optional<AxesExtent> draw_axes(Canvas& canvas, const LateAnnotations& late,
                                    std::span<const ScreenRect> rooms) {
  std::optional<AxesExtent> all;
  for (const LateAnnotations::DrawAxes& draw : late.axes) {
    if (const std::optional<AxesExtent> extent = draw(canvas, rooms)) all = joined_extent(all, *extent);
  }
  return all;
}

void draw_figure(ImDrawList& list, std::span<const ViewportState* const> viewports,
                 std::span<const PlotContent> plots, const CanvasStyle& style, float covered_width) {
  std::vector<FigurePanel> panels;
  for (const ViewportState* viewport : viewports) {
    Canvas canvas(&list, viewport->rect, style);
    canvas.late().corner_text = viewport->corner_text;
    for (const Annotation& item : viewport->items.annotations) item.draw(canvas);
    panels.push_back({viewport, std::move(canvas.late())});
  }
  const PixelRect& frame = viewports.front()->rect;
  Canvas whole(&list, {.size = frame.corner + frame.size}, style);
  const std::vector<ScreenRect> plot_rects = lay_out_figure(whole, panels, plots, covered_width);

  std::vector<ScreenRect> obstacles = plot_rects;
  std::vector<std::optional<AxesExtent>> axes;
  // The frame's bars and title line up with the axes of all panels together, if every panel has flat ones.
  std::optional<AxesExtent> all_axes;
  bool are_all_flat = true;
  for (FigurePanel& panel : panels) {
    Canvas canvas(&list, panel.viewport->rect, style);
    axes.push_back(draw_inside_panel(canvas, panel, obstacles));
    if (axes.back()) all_axes = joined_extent(all_axes, *axes.back());
    are_all_flat = are_all_flat && (axes.back() || panel.viewport->views().empty());
    for (const PlacedBar& placed : panel.bars) {
      if (placed.layout.area) obstacles.push_back(placed.strip);
    }
  }
  if (are_all_flat) axes.front() = all_axes;
  for (std::size_t i = panels.size(); i-- > 0;) draw_around_panel(whole, panels[i], axes[i], obstacles);
  for (std::size_t i = 0; i < plots.size(); ++i) draw_plot(whole, plots[i], plot_rects[i]);
}

}  // namespace tandem::engine
