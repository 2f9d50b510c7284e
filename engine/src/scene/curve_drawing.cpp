#include "scene/curve_drawing.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <glm/geometric.hpp>

namespace tandem::engine {
namespace {

bool is_finite_pixel(glm::dvec2 pixel) { return std::isfinite(pixel.x) && std::isfinite(pixel.y); }

/// Draws a line through points that it is given one by one. Consecutive points within one column of pixels
/// are reduced to the first, the highest, the lowest and the last.
class CurvePen {
 public:
  CurvePen(Canvas& canvas, const ScreenRect& rect, const SeriesStyle& style)
      : canvas_(canvas),
        color_(*style.color),
        width_(style.width * canvas.scale()),
        rect_(rect.grown(glm::vec2(width_))) {
    if (style.stroke == Stroke::dashed) pattern_ = glm::vec2(4.0f, 7.0f) * width_;
    if (style.stroke == Stroke::dotted) pattern_ = glm::vec2(0.8f, 3.0f) * width_;
    pattern_.y = pattern_.y == 0.0f ? 0.0f : std::max(pattern_.y, 2.0f);
  }

  void line_to(glm::dvec2 point) {
    if (column_ && std::floor(point.x) == std::floor(column_->first.x)) {
      column_->last = point;
      if (point.y < column_->top.y) column_->top = point;
      if (point.y > column_->bottom.y) column_->bottom = point;
      return;
    }
    if (column_) {
      const glm::dvec2 from = column_->last;
      lift();
      segment(from, point);
    }
    column_ = {point, point, point, point};
  }

  /// Ends the line, so that the next point starts another.
  void lift() {
    if (!column_) return;
    auto [first, top, bottom, last] = *column_;
    if (last.y < first.y) std::swap(top, bottom);
    segment(first, top);
    segment(top, bottom);
    segment(bottom, last);
    column_.reset();
  }

  /// Draws the part of a straight piece that lies within the rectangle.
  void segment(glm::dvec2 from, glm::dvec2 to) {
    for (int axis = 0; axis < 2; ++axis) {
      const double low = rect_.min[axis];
      const double high = rect_.max[axis];
      if (std::max(from[axis], to[axis]) < low || std::min(from[axis], to[axis]) > high) return;
      const auto pull_in = [&](glm::dvec2& end, glm::dvec2 other) {
        const double inside = std::clamp(end[axis], low, high);
        if (inside != end[axis])
          end = other + (end - other) * ((inside - other[axis]) / (end[axis] - other[axis]));
        end[axis] = inside;
      };
      pull_in(from, to);
      pull_in(to, from);
    }
    const auto length = static_cast<float>(glm::distance(from, to));
    if (!std::isnormal(length)) return;
    const glm::vec2 along = glm::vec2(to - from) / length;
    // Each piece is a little longer than its share, which closes the gaps at bends.
    const auto piece = [&](float start, float end) {
      canvas_.stroke(glm::vec2(from) + along * (start - 0.25f * width_),
                     glm::vec2(from) + along * (end + 0.25f * width_), width_, color_);
    };
    if (pattern_.y == 0.0f) return piece(0.0f, length);
    for (int dash = 0; static_cast<float>(dash) * pattern_.y - phase_ < length; ++dash) {
      const float start = static_cast<float>(dash) * pattern_.y - phase_;
      if (start + pattern_.x > 0.0f) piece(std::max(start, 0.0f), std::min(start + pattern_.x, length));
    }
    phase_ = std::fmod(phase_ + length, pattern_.y);
  }

 private:
  struct Column {
    glm::dvec2 first, top, bottom, last;
  };

  Canvas& canvas_;
  Color color_;
  float width_;
  ScreenRect rect_;
  /// The length of a dash and the distance from one to the next, or zeros for a solid line.
  glm::vec2 pattern_{0.0f};
  float phase_ = 0.0f;
  std::optional<Column> column_;
};

/// Draws discs, but at most one for each pixel.
class MarkerPen {
 public:
  MarkerPen(Canvas& canvas, const ScreenRect& rect, Color color)
      : canvas_(canvas),
        rect_(rect.grown(glm::vec2(1.0f))),
        color_(color),
        size_(rect_.size() + 1.0f),
        is_taken_(static_cast<std::size_t>(size_.x) * size_.y) {}

  void mark(glm::dvec2 point, float radius) {
    if (!is_finite_pixel(point) || glm::clamp(point, glm::dvec2(rect_.min), glm::dvec2(rect_.max)) != point)
      return;
    const glm::ivec2 pixel = glm::min(glm::ivec2(point - glm::dvec2(rect_.min)), size_ - 1);
    const std::size_t index = static_cast<std::size_t>(pixel.y) * size_.x + pixel.x;
    if (!is_taken_[index]) canvas_.disc(point, radius, color_);
    is_taken_[index] = true;
  }

 private:
  Canvas& canvas_;
  ScreenRect rect_;
  Color color_;
  glm::ivec2 size_;
  std::vector<bool> is_taken_;
};

// Each column of pixels is filled once, to the farthest of its bars, so that no bar is too thin to see and
// translucent ones do not darken each other.
void draw_series_bars(Canvas& canvas, const PlotFrame& frame, std::span<const PlotPoint> points,
                      Color color) {
  const auto row_of = [&](double value) {
    const double row = frame.pixel_of(0.0, value).y;
    return static_cast<float>(std::isfinite(row) ? std::clamp<double>(row, frame.rect.min.y, frame.rect.max.y)
                                                 : frame.rect.max.y);
  };
  const float base = row_of(0.0);
  std::vector<glm::vec2> columns(static_cast<std::size_t>(frame.rect.size().x), glm::vec2(base));
  const auto count = static_cast<double>(columns.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const ValueRange edges = bar_edges(points, i);
    const auto [left, right] = std::minmax({frame.pixel_of(edges.min, 1.0).x - frame.rect.min.x,
                                            frame.pixel_of(edges.max, 1.0).x - frame.rect.min.x});
    if (!std::isfinite(left + right) || points[i].low > points[i].high || right < 0.0 || left >= count)
      continue;
    const double first = std::clamp(std::round(left), 0.0, count - 1.0);
    const double end = std::clamp(std::round(right), first + 1.0, count);
    for (auto column = static_cast<std::size_t>(first); column < static_cast<std::size_t>(end); ++column) {
      for (const float row : {row_of(points[i].low), row_of(points[i].high)}) {
        // A bar that is not zero is at least a pixel high.
        const float end_row = row < base   ? std::min(row, base - 1.0f)
                              : row > base ? std::max(row, base + 1.0f)
                                           : row;
        columns[column] = {std::min(columns[column].x, end_row), std::max(columns[column].y, end_row)};
      }
    }
  }
  for (auto first = columns.begin(); first != columns.end();) {
    const auto end = std::find_if(first, columns.end(), [&](glm::vec2 column) { return column != *first; });
    const auto x_of = [&](auto column) {
      return frame.rect.min.x + static_cast<float>(column - columns.begin());
    };
    if (first->x != first->y)
      canvas.fill({{x_of(first), std::round(first->x)}, {x_of(end), std::round(first->y)}}, color);
    first = end;
  }
}

}  // namespace

ValueRange bar_edges(std::span<const PlotPoint> points, std::size_t index) {
  const double x = points[index].x;
  if (points.size() == 1) return {x - 0.5, x + 0.5};
  const double before = index > 0 ? x - points[index - 1].x : points[1].x - x;
  const double after = index + 1 < points.size() ? points[index + 1].x - x : before;
  return {x - before / 2.0, x + after / 2.0};
}

glm::dvec2 PlotFrame::pixel_of(double at, double value) const {
  const auto share = [](const NumberLine& line, double number) {
    const double place = line.scale.forward(number);
    return std::isfinite(place) ? std::clamp(line.share_of(number), -1e100, 1e100) : place;
  };
  return {rect.min.x + share(x, at) * rect.size().x, rect.max.y - share(y, value) * rect.size().y};
}

void draw_curve(Canvas& canvas, const PlotFrame& frame, std::span<const PlotPoint> points,
                const SeriesStyle& style) {
  if (style.stroke == Stroke::bars) return draw_series_bars(canvas, frame, points, *style.color);
  const float width = style.width * canvas.scale();
  CurvePen line(canvas, frame.rect, style);
  CurvePen spread(canvas, frame.rect, {.color = style.color, .width = style.width});
  MarkerPen markers(canvas, frame.rect, *style.color);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const PlotPoint& point = points[i];
    const glm::dvec2 pixel = frame.pixel_of(point.x, point.y);
    if (point.low < point.high || (point.low == point.high && !point.is_finite)) {
      const glm::dvec2 high = frame.pixel_of(point.x, point.high);
      const glm::dvec2 low = frame.pixel_of(point.x, point.low);
      markers.mark(high, width / 2.0f);
      // On a log scale, samples of zero or less lie beyond the low end.
      if (is_finite_pixel(high))
        spread.segment(high, {low.x, std::isfinite(low.y) ? low.y : frame.rect.max.y});
    }
    if (style.stroke == Stroke::markers) {
      markers.mark(pixel, 1.5f * width);
      continue;
    }
    if (!point.is_finite || !is_finite_pixel(pixel)) line.lift();
    if (!is_finite_pixel(pixel)) continue;
    line.line_to(pixel);
    // A point between two gaps has no line to show it.
    const auto is_gap = [&](std::size_t other) {
      return other >= points.size() || !is_finite_pixel(frame.pixel_of(points[other].x, points[other].y));
    };
    if (is_gap(i - 1) && is_gap(i + 1)) markers.mark(pixel, width);
  }
  line.lift();
}

}  // namespace tandem::engine
