#include "scene/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <tandem/core/error.hpp>

#include "util/ticks.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t most_moments = 1200;
constexpr std::size_t most_series = 256;

}  // namespace

void Plots::forget_unused(std::uint64_t frame) {
  std::erase_if(series_, [&](const Series& series) { return series.last_frame + most_moments < frame; });
}

void Plots::add(std::string_view name, std::uint64_t frame, double time, double value) {
  auto series = std::ranges::find(series_, name, &Series::name);
  if (series == series_.end()) {
    if (series_.size() == most_series) {
      const auto stalest = std::ranges::min_element(series_, {}, &Series::last_frame);
      if (stalest->last_frame == frame) {
        throw Error(ErrorCode::invalid_argument, std::string(name),
                    fmt::format("cannot plot '{}': a frame has at most {} plots.", name, most_series));
      }
      series_.erase(stalest);
    }
    series = series_.insert(series_.end(), {std::string(name)});
  }
  series->last_frame = frame;
  std::deque<Moment>& moments = series->moments;
  if (moments.empty() || moments.back().time != time) moments.push_back({.time = time});
  if (moments.size() > most_moments) moments.pop_front();
  Moment& moment = moments.back();
  moment.last = value;
  moment.is_finite = moment.is_finite && std::isfinite(value);
  if (!std::isfinite(value)) return;
  moment.low = std::min(moment.low, value);
  moment.high = std::max(moment.high, value);
}

void Plots::draw(Canvas& canvas, std::span<const PixelRect> bars) const {
  constexpr std::array<std::uint32_t, 4> colors{0xF2A33C, 0x4FA8E8, 0x4CC38A, 0xD879C8};
  const glm::vec2 size =
      glm::min(glm::vec2(270.0f, 140.0f) * canvas.scale(), canvas.size() * glm::vec2(0.5f, 0.4f));
  const float gap = 14.0f * canvas.scale();
  glm::vec2 corner = canvas.size() - gap;
  const auto is_in_the_way = [&](const PixelRect& bar) {
    return glm::all(glm::lessThan(glm::vec2(bar.corner), corner)) &&
           glm::all(glm::greaterThan(glm::vec2(bar.corner + bar.size), corner - size));
  };
  for (std::size_t i = 0; i < series_.size(); ++i) {
    for (auto bar = bars.begin(); (bar = std::ranges::find_if(bars, is_in_the_way)) != bars.end();)
      corner.x = static_cast<float>(bar->corner.x) - gap / 2.0f;
    if (corner.x <= 0.0f) return;
    // A plot that the picture's left edge would cut off is made narrower instead.
    const glm::vec2 start(std::max(corner.x - size.x, 0.0f), corner.y - size.y);
    draw_series(series_[i], canvas, start, corner, Color::hex(colors.at(i % colors.size())));
    corner.y -= size.y + gap / 2.0f;
    if (corner.y - size.y < canvas.size().y / 2.0f)
      corner = {corner.x - size.x - gap / 2.0f, canvas.size().y - gap};
  }
}

void Plots::draw_series(const Series& series, Canvas& canvas, glm::vec2 min, glm::vec2 max, Color color) {
  const float padding = 7.0f * canvas.scale();
  const float font = canvas.measure("").y;
  canvas.panel(min, max);
  canvas.text(series.name, min + padding, {0.0f, 0.0f}, canvas.ink());
  canvas.text(fmt::format("{:.6g}", series.moments.back().last), {max.x - padding, min.y + padding},
              {1.0f, 0.0f}, color);

  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const Moment& moment : series.moments) {
    low = std::min(low, moment.low);
    high = std::max(high, moment.high);
  }
  const std::vector<Tick> levels = ticks_between(low, high, 4);
  float numbers = 0.0f;
  for (const Tick& level : levels) numbers = std::max(numbers, canvas.measure(level.text).x);
  const glm::vec2 origin(min.x + 2.0f * padding + numbers, max.y - 1.5f * padding - font);
  const glm::vec2 span = glm::vec2(max.x - 2.0f * padding, min.y + padding + 1.7f * font) - origin;
  if (span.x <= 0.0f || span.y >= 0.0f) return;

  for (const Tick& level : levels) {
    const glm::vec2 start = origin + glm::vec2(0.0f, level.share * span.y);
    canvas.line(start, start + glm::vec2(span.x, 0.0f), canvas.ink(0.14f));
    canvas.text(level.text, start - glm::vec2(padding, 0.0f), {1.0f, 0.5f}, canvas.ink(0.65f));
  }
  const double first = series.moments.front().time;
  const double last = series.moments.back().time;
  for (const Tick& moment : ticks_between(first, last, 3)) {
    canvas.text(moment.text + " s", origin + glm::vec2(moment.share * span.x, padding),
                {0.5f + 0.3f * moment.share, 0.0f}, canvas.ink(0.65f));
  }

  const auto place = [&](double time, double value) {
    const glm::dvec2 share(last > first ? (time - first) / (last - first) : 0.5,
                           high > low ? (value - low) / (high - low) : 0.5);
    return origin + glm::vec2(share) * span;
  };
  // A bar spans the samples of each time, and a line joins the last sample of each. A sample that is not
  // finite leaves a gap in the line.
  const glm::vec2 cap(0.0f, 0.75f * canvas.scale());
  const Moment* before = nullptr;
  for (const Moment& moment : series.moments) {
    if (moment.low <= moment.high)
      canvas.polyline({place(moment.time, moment.low) + cap, place(moment.time, moment.high) - cap}, color);
    if (before != nullptr && moment.is_finite)
      canvas.polyline({place(before->time, before->last), place(moment.time, moment.last)}, color);
    before = std::isfinite(moment.last) ? &moment : nullptr;
  }
}

}  // namespace tandem::engine
