#include "scene/plot_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "scene/curve_drawing.hpp"

namespace tandem::engine {
namespace {

constexpr double plot_infinity = std::numeric_limits<double>::infinity();

constexpr std::size_t series_colors = 8;

SeriesStyle uncolored_style_of(const PlotContent& plot, std::size_t curve) {
  const std::vector<SeriesStyle>& styles = plot.description->series;
  const auto given = std::ranges::find(styles, plot.curves[curve].name, &SeriesStyle::name);
  if (given != styles.end()) return *given;
  // Once the colours have run out, they come again with another kind of line.
  return {.stroke =
              plot.curves[curve].stroke == Stroke::bars ? Stroke::bars : Stroke(curve / series_colors % 3)};
}

SeriesStyle style_of(const Canvas& canvas, const PlotContent& plot, std::size_t curve) {
  constexpr std::array<std::uint32_t, series_colors> on_dark{0xF2A33C, 0x4FA8E8, 0x4CC38A, 0xD879C8,
                                                             0xEFE35C, 0xF0705E, 0x9D8CF5, 0xB8BEC9};
  constexpr std::array<std::uint32_t, series_colors> on_pale{0xD55E00, 0x0072B2, 0x009E73, 0xB8509A,
                                                             0xB89400, 0xB3202C, 0x6A51C9, 0x555B66};
  SeriesStyle style = uncolored_style_of(plot, curve);
  if (!style.color)
    style.color =
        Color::hex((canvas.is_dark() ? on_dark : on_pale).at((plot.first_color + curve) % on_dark.size()));
  return style;
}

/// Finds the range of the values that have a place on an axis.
class RangeFinder {
 public:
  explicit RangeFinder(const PlotAxis& axis) : axis_(axis) {}

  void add(double value) {
    if (!std::isfinite(value) || (axis_.scale.kind == Scale::Kind::log && value <= 0.0)) return;
    found_ = {std::min(found_.min, value), std::max(found_.max, value)};
  }

  /// Makes room for bars, which stand on zero. On a log scale they stand a little below the least value.
  void add_base() {
    const bool is_log = axis_.scale.kind == Scale::Kind::log;
    add(is_log ? found_.min / 2.0 : 0.0);
    has_base_ = is_log || found_.min == 0.0;
  }

  /// `margin` is the share of the range to add at each end.
  NumberLine line(double margin) const {
    const Scale& scale = axis_.scale;
    if (axis_.range) return {*axis_.range, scale};
    if (found_.min > found_.max) return {{scale.inverse(0.0), scale.inverse(1.0)}, scale};
    const double extra = margin * (scale.forward(found_.max) - scale.forward(found_.min));
    const ValueRange wider{scale.inverse(scale.forward(found_.min) - (has_base_ ? 0.0 : extra)),
                           scale.inverse(scale.forward(found_.max) + extra)};
    const bool is_usable = extra > 0.0 && std::isfinite(scale.forward(wider.max) - scale.forward(wider.min));
    return {is_usable ? wider : found_, scale};
  }

 private:
  const PlotAxis& axis_;
  ValueRange found_{plot_infinity, -plot_infinity};
  bool has_base_ = false;
};

/// The values along the axes. An automatic y range holds the points that the x range shows.
PlotFrame frame_for(const PlotContent& plot) {
  const Plot& description = *plot.description;
  RangeFinder x(description.x);
  RangeFinder y(description.y);
  const auto [first, last] = description.x.range
                                 ? std::minmax({description.x.range->min, description.x.range->max})
                                 : std::pair(-plot_infinity, plot_infinity);
  for (const PlotCurve& curve : plot.curves) {
    for (const PlotPoint& point : curve.points) {
      x.add(point.x);
      if (point.x < first || point.x > last || !std::isfinite(description.x.scale.forward(point.x))) continue;
      for (const double value : {point.low, point.high, point.y}) y.add(value);
    }
  }
  bool has_bars = false;
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    const std::span<const PlotPoint> points = plot.curves[i].points;
    if (points.empty() || uncolored_style_of(plot, i).stroke != Stroke::bars) continue;
    has_bars = true;
    x.add(bar_edges(points, 0).min);
    x.add(bar_edges(points, points.size() - 1).max);
  }
  if (has_bars) y.add_base();
  const bool has_markers = std::ranges::count(description.series, Stroke::markers, &SeriesStyle::stroke) != 0;
  return {.x = x.line(has_markers ? 0.03 : 0.0), .y = y.line(0.05)};
}

void draw_plot_heading(Canvas& canvas, const PlotContent& plot, const ScreenRect& row, float middle) {
  const std::string& title = plot.description->title ? *plot.description->title : plot.description->name;
  if (!plot.is_compact) {
    const float half = canvas.measure(title).x / 2.0f;
    canvas.text(title, {std::max(std::min(middle, row.max.x - half), row.min.x + half), row.min.y},
                {0.5f, 0.0f}, canvas.ink());
    return;
  }
  canvas.text(title, row.min, {0.0f, 0.0f}, canvas.ink());
  if (plot.curves.size() != 1 || plot.curves.front().points.empty() ||
      plot.curves.front().stroke == Stroke::bars)
    return;
  // The latest value gives up digits, and then its place, before it would run into the title.
  for (const int digits : {6, 3}) {
    const std::string latest =
        typeset_number(fmt::format("{:.{}g}", plot.curves.front().points.back().y, digits));
    if (canvas.measure(fmt::format("{}  {}", title, latest)).x > row.size().x) continue;
    return canvas.text(latest, {row.max.x, row.min.y}, {1.0f, 0.0f}, *style_of(canvas, plot, 0).color);
  }
}

/// The legend runs in rows above the axes, where it covers no curve.
class PlotLegend {
 public:
  PlotLegend(const Canvas& canvas, const PlotContent& plot, float width) : sample_(22.0f * canvas.scale()) {
    const float row = canvas.line_height() + 2.0f * canvas.scale();
    glm::vec2 next(0.0f);
    for (std::size_t i = 0; i < plot.curves.size(); ++i) {
      if (plot.curves[i].name.empty()) continue;
      const float needed = 1.25f * sample_ + canvas.measure(plot.curves[i].name).x;
      if (next.x > 0.0f && next.x + needed > width) next = {0.0f, next.y + row};
      entries_.emplace_back(i, next);
      size_ = glm::max(size_, next + glm::vec2(needed, row));
      next.x += needed + 0.6f * sample_;
    }
  }

  glm::vec2 size() const { return size_; }

  void draw(Canvas& canvas, const PlotContent& plot, glm::vec2 corner) const {
    for (const auto& [curve, offset] : entries_) {
      const glm::vec2 start = corner + offset;
      const SeriesStyle style = style_of(canvas, plot, curve);
      const PlotFrame frame{.rect = {start, start + glm::vec2(sample_, canvas.line_height())}};
      const std::array<PlotPoint, 3> points{{{0.5, 0.5}, {0.0, 0.5}, {1.0, 0.5}}};
      draw_curve(canvas, frame,
                 style.stroke == Stroke::markers || style.stroke == Stroke::bars
                     ? std::span(points).subspan(0, 1)
                     : std::span(points).subspan(1),
                 style);
      canvas.text(plot.curves[curve].name, start + glm::vec2(1.25f * sample_, 0.0f), {0.0f, 0.0f},
                  canvas.ink());
    }
  }

 private:
  float sample_;
  glm::vec2 size_{0.0f};
  std::vector<std::pair<std::size_t, glm::vec2>> entries_;
};

/// Draws the ticks, numbers and grid lines of one axis. A number that would leave `within` is moved into it.
void draw_plot_ticks(Canvas& canvas, const PlotContent& plot, const ScreenRect& frame, int axis,
                     const std::vector<Tick>& ticks, const ScreenRect& within) {
  const glm::vec2 outward = axis == 0 ? glm::vec2(0, 1) : glm::vec2(-1, 0);
  const glm::vec2 span = frame.size() * glm::vec2(1, -1);
  const Color ink = canvas.ink(plot.is_compact ? 0.7f : 1.0f);
  for (const Tick& tick : ticks) {
    glm::vec2 at(frame.min.x, frame.max.y);
    at[axis] += std::clamp(tick.share, 0.0f, 1.0f) * span[axis];
    glm::vec2 opposite = at;
    opposite[1 - axis] += span[1 - axis];
    if (plot.description->grid && !tick.text.empty()) canvas.line(at, opposite, canvas.ink(0.14f));
    if (!plot.is_compact)
      canvas.line(at, at + outward * canvas.scale() * (tick.text.empty() ? 2.0f : 4.0f), ink);
    at.x = axis == 0 ? std::min(at.x, within.max.x - canvas.measure(tick.text).x / 2.0f) : at.x;
    canvas.text(tick.text, at + 7.0f * canvas.scale() * outward, 0.5f - 0.5f * outward, ink);
  }
}

void draw_plot_within(Canvas& canvas, const PlotContent& plot, const ScreenRect& rect) {
  const Plot& description = *plot.description;
  const float unit = canvas.scale();
  const float line = canvas.line_height();
  const ScreenRect inside = rect.grown(glm::vec2(-7.0f * unit));
  PlotFrame frame = frame_for(plot);
  frame.rect = inside;

  // The rows above and below the axes are taken off first, as the y ticks depend on the height that is left.
  const std::string& title = description.title ? *description.title : description.name;
  const ScreenRect heading =
      frame.rect.cut(Edge::top, title.empty() ? 0.0f : canvas.measure(title).y + 3.0f * unit);
  const PlotLegend legend(canvas, plot, inside.size().x);
  const ScreenRect legend_row = frame.rect.cut(Edge::top, legend.size().y);
  frame.rect.cut(Edge::top, 0.3f * line);
  const bool names_time = plot.is_over_time && description.x.title.empty();
  const std::string x_title = names_time && !plot.is_compact ? "time / s" : description.x.title;
  const ScreenRect x_title_row =
      frame.rect.cut(Edge::bottom, x_title.empty() ? 0.0f : canvas.measure(x_title).y + 3.0f * unit);
  frame.rect.cut(Edge::bottom, line + 5.0f * unit);

  const std::vector<Tick> levels =
      axis_ticks(frame.y, description.y.ticks, {0.0f, frame.rect.size().y}, unit);
  const std::string y_title = canvas.wrapped(description.y.title, inside.size().y);
  const bool is_upright = canvas.is_better_upright(y_title);
  const float y_title_width = canvas.measure(y_title)[is_upright ? 1 : 0];
  const ScreenRect y_title_column =
      frame.rect.cut(Edge::left, y_title.empty() ? 0.0f : y_title_width + 5.0f * unit);
  float numbers = 0.0f;
  for (const Tick& level : levels) numbers = std::max(numbers, canvas.measure(level.text).x);
  frame.rect.cut(Edge::left, numbers + 7.0f * unit);
  frame.rect.cut(Edge::right, (plot.is_compact ? 7.0f : 12.0f) * unit);
  frame.rect = {glm::round(frame.rect.min), glm::round(frame.rect.max)};

  const glm::vec2 middle = frame.rect.middle();
  draw_plot_heading(canvas, plot, heading, middle.x);
  if (frame.rect.is_empty()) return;
  legend.draw(
      canvas, plot,
      {std::min(middle.x - legend.size().x / 2.0f, std::max(inside.max.x - legend.size().x, inside.min.x)),
       legend_row.min.y});
  canvas.text(x_title, {middle.x, x_title_row.max.y}, {0.5f, 1.0f}, canvas.ink());
  const float half_title = canvas.measure(y_title).x / 2.0f;
  const glm::vec2 beside(y_title_column.min.x + y_title_width / 2.0f,
                         std::max(std::min(middle.y, inside.max.y - half_title), inside.min.y + half_title));
  is_upright ? canvas.upright_text(y_title, beside, canvas.ink())
             : canvas.text(y_title, beside, {0.5f, 0.5f}, canvas.ink());

  // A compact plot has the unit after each number, so its numbers need more room.
  const bool has_units = names_time && plot.is_compact;
  std::vector<Tick> marks = axis_ticks(frame.x, description.x.ticks,
                                       {frame.rect.size().x * (has_units ? 0.65f : 1.0f), 0.0f}, unit);
  for (Tick& mark : marks) mark.text += has_units && !mark.text.empty() ? " s" : "";
  draw_plot_ticks(canvas, plot, frame.rect, 0, marks, rect.grown(glm::vec2(-unit)));
  draw_plot_ticks(canvas, plot, frame.rect, 1, levels, rect);
  canvas.clipped(frame.rect.grown(glm::vec2(unit)), [&] {
    for (std::size_t i = 0; i < plot.curves.size(); ++i)
      draw_curve(canvas, frame, plot.curves[i].points, style_of(canvas, plot, i));
  });
  if (!plot.is_compact) canvas.outline(frame.rect, canvas.ink());
}

}  // namespace

PlotPoint::PlotPoint(double at, double value) : x(at), y(value), low(plot_infinity), high(-plot_infinity) {
  add(value);
}

void PlotPoint::add(double value) {
  y = value;
  is_finite = is_finite && std::isfinite(value);
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

void draw_plot(Canvas& canvas, const PlotContent& plot, const ScreenRect& rect) {
  if (rect.is_empty()) return;
  canvas.panel(rect.min, rect.max);
  canvas.clipped(rect, [&] { draw_plot_within(canvas, plot, rect); });
}

}  // namespace tandem::engine
