#include "scene/figure_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "scene/bar_drawing.hpp"

namespace tandem::engine {
namespace {

const BarLayout* layout_of_label(const ViewportState& viewport, const std::string& label) {
  const auto found = std::ranges::find(viewport.bar_layouts, label, &BarLayout::label);
  return found == viewport.bar_layouts.end() ? nullptr : &*found;
}

/// The bars that each panel shows, once the frame has taken over those whose label it places.
std::vector<std::vector<ColorBar>> bars_by_panel(std::span<const FigurePanel> panels) {
  std::vector<std::vector<ColorBar>> bars(panels.size());
  for (std::size_t i = 0; i < panels.size(); ++i) {
    for (const ColorBar& bar : panels[i].late.bars) {
      const bool is_taken_over = layout_of_label(*panels[i].viewport, bar.label) == nullptr &&
                                 layout_of_label(*panels.front().viewport, bar.label) != nullptr;
      bars[is_taken_over ? 0 : i].push_back(bar);
    }
  }
  for (std::vector<ColorBar>& list : bars) list = distinct_bars(list);
  return bars;
}

void place_title(const Canvas& canvas, FigurePanel& panel) {
  if (panel.viewport->title.empty()) return;
  panel.title = canvas.wrapped(panel.viewport->title, panel.inner.size().x - 16.0f * canvas.scale());
  panel.title_strip =
      panel.inner.cut(Edge::top, canvas.measure(panel.title).y + std::round(10.0f * canvas.scale()));
}

void place_bars(const Canvas& canvas, FigurePanel& panel, const std::vector<ColorBar>& bars) {
  const auto place = [&](const ColorBar& bar, Edge edge) {
    const BarLayout* const given = layout_of_label(*panel.viewport, bar.label);
    PlacedBar placed{bar, given != nullptr ? *given : BarLayout{}};
    BarLayout& layout = placed.layout;
    if (layout.hidden || layout.edge != edge) return;
    if (layout.area) {
      placed.strip = panel.viewport->rect.on_screen().part(*layout.area);
      const int across = placed.strip.size().x > placed.strip.size().y ? 1 : 0;
      if (axis_across(edge) != across) layout.edge = across == 0 ? Edge::right : Edge::bottom;
    } else {
      placed.strip =
          panel.inner.cut(edge, bar_depth(canvas, bar, layout, panel.inner.size()[1 - axis_across(edge)]));
    }
    const int along = 1 - axis_across(layout.edge);
    placed.middle = placed.strip.middle()[along];
    placed.length = usual_bar_length(canvas, layout, placed.strip.size()[along]);
    if (!placed.strip.is_empty()) panel.bars.push_back(std::move(placed));
  };
  // Strips are cut from the outside in, and bars should read from the left or from the top.
  for (const Edge edge : {Edge::bottom, Edge::top, Edge::right, Edge::left}) {
    for (std::size_t i = 0; i < bars.size(); ++i)
      place(bars[is_far_edge(edge) ? bars.size() - 1 - i : i], edge);
  }
}

/// Places the plots that have an area or an edge. Those at an edge take a strip off `inner`.
void place_described_plots(std::span<const PlotContent> plots, const ScreenRect& frame, ScreenRect& inner,
                           std::span<ScreenRect> rects) {
  for (const Edge edge : {Edge::right, Edge::left, Edge::bottom, Edge::top}) {
    std::vector<std::size_t> here;
    float size = 0.0f;
    for (std::size_t i = 0; i < plots.size(); ++i) {
      if (plots[i].description->area || plots[i].description->edge != edge) continue;
      here.push_back(i);
      size = std::max(size, plots[i].description->size);
    }
    const int across = axis_across(edge);
    ScreenRect strip = inner.cut(edge, std::round(size * frame.size()[across]));
    for (std::size_t i = 0; i < here.size(); ++i) {
      rects[here[i]] = strip.cut(across == 0 ? Edge::top : Edge::left,
                                 std::round(strip.size()[1 - across] / static_cast<float>(here.size() - i)));
    }
  }
  for (std::size_t i = 0; i < plots.size(); ++i) {
    if (plots[i].description->area) rects[i] = frame.part(*plots[i].description->area);
  }
}

/// Places the other plots in rows at the bottom right of `room`, as few as keep them readable. They shrink
/// until all fit. Returns the rectangle around them.
ScreenRect place_small_plots(std::span<const PlotContent> plots, const ScreenRect& room, float unit,
                             std::span<ScreenRect> rects) {
  std::vector<std::size_t> small;
  glm::vec2 usual = glm::vec2(277.0f, 147.0f) * unit;
  for (std::size_t i = 0; i < plots.size(); ++i) {
    if (plots[i].description->area || plots[i].description->edge) continue;
    small.push_back(i);
    // Titles and legends need more room.
    if (!plots[i].is_compact || plots[i].curves.size() > 1) usual = glm::vec2(360.0f, 230.0f) * unit;
  }
  const ScreenRect inside = room.grown(glm::vec2(-std::round(10.0f * unit)));
  if (small.empty() || inside.is_empty()) return {};

  glm::vec2 cell(0.0f);
  std::size_t columns = 1;
  float best = -1.0f;
  for (std::size_t rows = 1; rows <= small.size(); ++rows) {
    const std::size_t in_row = (small.size() + rows - 1) / rows;
    const glm::vec2 tried =
        glm::floor(glm::min(usual, inside.size() * glm::vec2(1.0f, 0.5f) / glm::vec2(in_row, rows)));
    const float readability = std::min({tried.x / (0.6f * usual.x), tried.y / (0.85f * usual.y), 1.0f});
    if (readability <= best) continue;
    best = readability;
    cell = tried;
    columns = in_row;
  }
  // In a wide picture, one column leaves the data more room than a row does.
  const float height_in_column = std::floor(inside.size().y / static_cast<float>(small.size()));
  if (inside.size().x > 1.5f * inside.size().y && inside.size().x > 2.5f * usual.x &&
      height_in_column >= 0.8f * usual.y) {
    cell = {usual.x, std::min(usual.y, height_in_column)};
    columns = 1;
  }
  const glm::vec2 start = inside.max - cell * glm::vec2(columns, (small.size() + columns - 1) / columns);
  for (std::size_t i = 0; i < small.size(); ++i) {
    const glm::vec2 corner = start + cell * glm::vec2(i % columns, i / columns);
    rects[small[i]] = ScreenRect{corner, corner + cell}.grown(glm::vec2(-3.5f * unit));
  }
  return {start, inside.max};
}

/// Whether a part is too small to show what is meant for the whole.
bool is_cramped(const ScreenRect& part, const ScreenRect& whole) {
  return part.size().x < 0.2f * whole.size().x || part.size().y < 0.2f * whole.size().y;
}

/// Starts the other panels with what the frame's strips leave of them. Panels of one size lose as much as the
/// one that loses most, so that they stay alike.
void keep_panels_off_strips(std::span<FigurePanel> panels, const ScreenRect& left_by_frame) {
  for (FigurePanel& panel : panels) panel.inner = panel.viewport->rect.on_screen();
  for (const FigurePanel& panel : panels) {
    const ScreenRect whole = panel.viewport->rect.on_screen();
    const ScreenRect kept = whole.within(left_by_frame);
    if (kept == whole || is_cramped(kept, whole)) continue;
    for (FigurePanel& other : panels) {
      const ScreenRect rect = other.viewport->rect.on_screen();
      const glm::vec2 difference = glm::abs(rect.size() - whole.size());
      if (difference.x <= 1.0f && difference.y <= 1.0f)
        other.inner = other.inner.within({rect.min + kept.min - whole.min, rect.max + kept.max - whole.max});
    }
  }
}

}  // namespace

std::vector<ScreenRect> lay_out_figure(const Canvas& canvas, std::span<FigurePanel> panels,
                                       std::span<const PlotContent> plots, float covered_width) {
  const std::vector<std::vector<ColorBar>> bars = bars_by_panel(panels);
  std::vector<ScreenRect> plot_rects(plots.size());
  FigurePanel& frame = panels.front();
  frame.inner = frame.viewport->rect.on_screen();
  std::vector<ScreenRect> obstacles;
  std::vector<ScreenRect> all_strips;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    FigurePanel& panel = panels[i];
    panel.inner.cut(Edge::left, std::max(covered_width - panel.inner.min.x, 0.0f));
    place_title(canvas, panel);
    if (i == 0) place_described_plots(plots, frame.viewport->rect.on_screen(), panel.inner, plot_rects);
    place_bars(canvas, panel, bars[i]);
    if (i == 0) keep_panels_off_strips(panels.subspan(1), frame.inner);
    for (const PlacedBar& placed : panel.bars) {
      all_strips.push_back(placed.strip);
      if (placed.layout.area) obstacles.push_back(placed.strip);
    }
  }
  for (std::size_t i = 0; i < plots.size(); ++i) {
    if (!plots[i].description->area) continue;
    obstacles.push_back(plot_rects[i]);
    all_strips.push_back(plot_rects[i]);
  }
  const std::vector<ScreenRect> beside_bars = free_parts(frame.inner, all_strips);
  obstacles.push_back(place_small_plots(plots, beside_bars.empty() ? frame.inner : beside_bars.front(),
                                        canvas.scale(), plot_rects));

  for (FigurePanel& panel : panels) {
    const ScreenRect whole = panel.viewport->rect.on_screen();
    panel.rooms = free_parts(panel.inner, obstacles);
    std::erase_if(panel.rooms, [&](const ScreenRect& room) { return is_cramped(room, whole); });
    if (panel.rooms.empty()) panel.rooms = {is_cramped(panel.inner, whole) ? whole : panel.inner};
  }
  return plot_rects;
}

std::vector<ScreenRect> place_in_corners(std::vector<LateAnnotations::InCorner>& items,
                                         const ScreenRect& area, const ScreenRect& text, float scale) {
  std::ranges::stable_sort(items, {}, [](const auto& item) { return std::tuple(item.size.y, item.size.x); });
  std::array<ScreenRect, 4> free{};
  free.fill(area.grown(glm::vec2(-8.0f * scale)));
  if (text.overlaps(area)) free.front().min.y = std::max(free.front().min.y, text.max.y);
  std::vector<ScreenRect> rects;
  for (const LateAnnotations::InCorner& item : items) {
    const bool is_top = item.corner == Corner::top_left || item.corner == Corner::top_right;
    ScreenRect row =
        free.at(static_cast<std::size_t>(item.corner)).cut(is_top ? Edge::top : Edge::bottom, item.size.y);
    const ScreenRect rect = row.cut(side_of(item.corner), item.size.x);
    const bool fits = rect.size().x > item.size.x - 0.5f && rect.size().y > item.size.y - 0.5f;
    rects.push_back(fits ? rect : ScreenRect{});
  }
  return rects;
}

void line_up_with_axes(const Canvas& canvas, FigurePanel& panel, const AxesExtent& axes,
                       std::span<const ScreenRect> obstacles) {
  ScreenRect taken = axes.with_text;
  // Moves a strip inward until it touches what is taken. What then matters of it is `length` long.
  const auto move_in = [&](ScreenRect& strip, Edge edge, float length) {
    const int across = axis_across(edge);
    glm::vec2 offset(0.0f);
    offset[across] = std::round(is_far_edge(edge) ? std::min(taken.max[across] - strip.min[across], 0.0f)
                                                  : std::max(taken.min[across] - strip.max[across], 0.0f));
    ScreenRect used = strip.moved(offset);
    used.min[1 - across] = axes.box.middle()[1 - across] - length / 2.0f;
    used.max[1 - across] = axes.box.middle()[1 - across] + length / 2.0f;
    if (std::ranges::none_of(obstacles, [&](const ScreenRect& other) { return other.overlaps(used); }))
      strip = strip.moved(offset);
    taken.min[across] = std::min(taken.min[across], strip.min[across]);
    taken.max[across] = std::max(taken.max[across], strip.max[across]);
  };
  for (std::size_t i = panel.bars.size(); i-- > 0;) {
    PlacedBar& placed = panel.bars[i];
    if (placed.layout.area) continue;
    const int along = 1 - axis_across(placed.layout.edge);
    placed.middle = axes.box.middle()[along];
    if (!placed.layout.length) placed.length = std::max(axes.box.size()[along], 120.0f * canvas.scale());
    const bool is_table = !placed.bar.categories.empty();
    move_in(placed.strip, placed.layout.edge,
            is_table ? 2.0f * placed.strip.size()[along] : placed.length + canvas.line_height());
  }
  if (panel.title.empty()) return;
  const float half = canvas.measure(panel.title).x / 2.0f + 8.0f * canvas.scale();
  ScreenRect& strip = panel.title_strip;
  move_in(strip, Edge::top, 2.0f * half);
  const float middle = std::max(std::min(axes.box.middle().x, strip.max.x - half), strip.min.x + half);
  strip = {{middle - half, strip.min.y}, {middle + half, strip.max.y}};
}

}  // namespace tandem::engine
