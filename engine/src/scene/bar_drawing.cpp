#include "scene/bar_drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include <tandem/core/detail/make_error.hpp>

#include "gpu/extremes.hpp"
#include "util/axis_ticks.hpp"

namespace tandem::engine {
namespace {

// These are in pixels at a scale of 1.
constexpr float bar_padding = 8.0f;
constexpr float bar_tick = 4.0f;
constexpr float bar_text_gap = 7.0f;
constexpr float usual_number_width = 56.0f;

Color bar_color_at(const ColorBar& bar, float position) {
  if (bar.colors.empty()) return sample(bar.map, position);
  const float place = position * static_cast<float>(bar.colors.size() - 1);
  const Color low = bar.colors[static_cast<std::size_t>(place)];
  const Color high = bar.colors[static_cast<std::size_t>(std::ceil(place))];
  const float share = place - std::floor(place);
  return {std::lerp(low.red, high.red, share), std::lerp(low.green, high.green, share),
          std::lerp(low.blue, high.blue, share)};
}

/// All that a bar shows, but for its extent.
auto bar_contents(const ColorBar& bar) {
  std::vector<std::uint32_t> colors;
  colors.reserve(258 + bar.colors.size());
  for (const std::optional<Color>& end : {bar.under, bar.over}) colors.push_back(end ? end->packed() : 0);
  for (const Color color : bar.colors) colors.push_back(color.packed());
  for (int i = 0; bar.colors.empty() && i < 256; ++i)
    colors.push_back(sample(bar.map, static_cast<float>(i) / 255.0f).packed());
  return std::tuple(bar.label, bar.range.min, bar.range.max, bar.scale.kind, bar.scale.threshold,
                    bar.categories, std::move(colors));
}

/// One end of a bar. It is pointed if values lie beyond it, or if such values have a colour of their own.
struct BarEnd {
  BarEnd(const ColorBar& bar, bool is_top) {
    const double end = is_top ? bar.range.max : bar.range.min;
    const double other = is_top ? bar.range.min : bar.range.max;
    const std::optional<Color>& own = is_top ? bar.over : bar.under;
    color = own.value_or(bar_color_at(bar, is_top ? 1.0f : 0.0f));
    if (bar.extent) {
      const double value = end > other ? bar.extent->max : bar.extent->min;
      // A value of 0.3f must not count as lying beyond an end of 0.3.
      if (NumberLine{{other, end}, bar.scale}.share_of(value) > 1.0 + 1e-4)
        text = (end > other ? "max " : "min ") + typeset_number(text_apart_from(value, end));
    }
    is_pointed = own || !text.empty();
  }

  bool is_pointed = false;
  Color color;
  /// Names the farthest value beyond the end, if there is one.
  std::string text;
};

/// A bar of continuous colours. Its numbers and then its label lie on the side that is away from the data.
class Ramp {
 public:
  Ramp(const Canvas& canvas, const ColorBar& bar, const BarLayout& layout, float length)
      : bar_(bar),
        across_(axis_across(layout.edge)),
        outward_(is_far_edge(layout.edge) ? 1.0f : -1.0f),
        unit_(canvas.scale()),
        thickness_(std::max(std::round(layout.thickness * unit_), 1.0f)),
        tip_(std::round(1.1f * canvas.line_height())),
        ends_{BarEnd(bar, false), BarEnd(bar, true)},
        label_(canvas.wrapped(bar.label, std::max(length, 160.0f * unit_))),
        label_depth_(canvas.measure(label_).y) {
    body_ = {0.0f, std::round(length)};
    for (int i = 0; i < 2; ++i) {
      const BarEnd& end = ends_.at(i);
      if (end.is_pointed) body_[i] += i == 0 ? tip_ : -tip_;
      if (across_ == 0) marks_depth_ = std::max(marks_depth_, canvas.measure(end.text).x);
      // The text at a lying bar's end is in line with the colours.
      if (across_ == 1 && !end.text.empty())
        beyond_ = std::max(beyond_, canvas.measure(end.text).x + bar_text_gap * unit_);
    }
    glm::vec2 span(0.0f);
    span[1 - across_] = body_[1] - body_[0];
    ticks_ = axis_ticks({bar.range, bar.scale}, layout.ticks, span, unit_);
    for (const Tick& tick : ticks_) {
      if (tick.text.empty()) continue;
      numbers_depth_ = std::max(numbers_depth_, canvas.measure(tick.text)[across_]);
      beyond_ = std::max(beyond_, canvas.measure(tick.text)[1 - across_] / 2.0f);
    }
  }

  /// The depth from the inner side of the colours, if numbers take at least `least_numbers`.
  float depth(float least_numbers) const {
    return thickness_ + bar_text_gap * unit_ +
           std::max(std::max(numbers_depth_, least_numbers) + 5.0f * unit_ + label_depth_, marks_depth_);
  }
  /// How far text reaches beyond the bar's ends.
  float overhang() const { return beyond_; }

  /// `start` is the inner corner at the end of the range's `min`.
  void draw(Canvas& canvas, glm::vec2 start) const {
    const auto at = [&](float along, float out) {
      return start + (across_ == 0 ? glm::vec2(outward_ * out, -along) : glm::vec2(along, outward_ * out));
    };
    const auto between = [](glm::vec2 a, glm::vec2 b) { return ScreenRect{glm::min(a, b), glm::max(a, b)}; };
    const auto rows = static_cast<int>(body_[1] - body_[0]);
    if (rows < 2) return;
    for (int row = 0; row < rows; ++row) {
      const float along = body_[0] + static_cast<float>(row);
      canvas.fill(between(at(along, 0.0f), at(along + 1.0f, thickness_)),
                  bar_color_at(bar_, static_cast<float>(row) / static_cast<float>(rows - 1)));
    }

    // The outline lies just outside the colours, and shows a bar whose colour is that of the background.
    const float rim = std::max(std::round(unit_), 1.0f) / 2.0f;
    const Color ink = canvas.ink();
    const float numbers = thickness_ + bar_text_gap * unit_;
    const glm::vec2 anchor = 0.5f - 0.5f * (at(0.0f, 1.0f) - start);
    for (const float out : {-rim, thickness_ + rim})
      canvas.line(at(body_[0] - rim, out), at(body_[1] + rim, out), ink);
    for (int i = 0; i < 2; ++i) {
      const BarEnd& end = ends_.at(i);
      const float onward = i == 0 ? -1.0f : 1.0f;
      const float apex = body_[i] + onward * (end.is_pointed ? tip_ : rim);
      if (end.is_pointed)
        canvas.triangle(at(body_[i], 0.0f), at(body_[i], thickness_), at(apex, thickness_ / 2.0f), end.color);
      for (const float out : {-rim, thickness_ + rim})
        canvas.line(at(body_[i] + onward * rim, out), at(apex, thickness_ / 2.0f), ink);
      if (across_ == 0) canvas.text(end.text, at(apex, numbers), anchor, ink);
      if (across_ == 1)
        canvas.text(end.text, at(apex + onward * bar_text_gap * unit_, thickness_ / 2.0f),
                    {0.5f - 0.5f * onward, 0.5f}, ink);
    }
    for (const Tick& tick : ticks_) {
      const float along = std::lerp(body_[0] - rim, body_[1] + rim, std::clamp(tick.share, 0.0f, 1.0f));
      const float length = (tick.text.empty() ? 0.5f : 1.0f) * bar_tick * unit_;
      canvas.line(at(along, thickness_ + rim), at(along, thickness_ + rim + length), ink);
      canvas.text(tick.text, at(along, numbers), anchor, ink);
    }
    const glm::vec2 middle =
        at((body_[0] + body_[1]) / 2.0f, numbers + numbers_depth_ + 5.0f * unit_ + label_depth_ / 2.0f);
    // Even a short label is turned, or it would read as the unit of the number beside it.
    across_ == 0 ? canvas.upright_text(label_, middle, ink) : canvas.text(label_, middle, {0.5f, 0.5f}, ink);
  }

 private:
  const ColorBar& bar_;
  int across_;
  float outward_;
  float unit_;
  float thickness_;
  float tip_;
  std::array<BarEnd, 2> ends_;
  std::string label_;
  float label_depth_;
  /// Where the colours start and end, along the bar.
  glm::vec2 body_{0.0f};
  std::vector<Tick> ticks_;
  float numbers_depth_ = 0.0f;
  float marks_depth_ = 0.0f;
  float beyond_ = 0.0f;
};

/// A bar of categories: its label, above a table of swatches and names that is at most `length` long.
class SwatchTable {
 public:
  SwatchTable(const Canvas& canvas, const ColorBar& bar, Edge edge, float length)
      : bar_(bar), is_upright_(axis_across(edge) == 0), row_(std::round(1.3f * canvas.line_height())) {
    for (const std::string& name : bar.categories) cell_ = glm::max(cell_, canvas.measure(name));
    cell_ += glm::vec2(row_ + bar_padding * canvas.scale(), row_ - canvas.line_height());
    heading_ = canvas.measure(bar.label) + glm::vec2(0.0f, row_ - canvas.line_height());
    const auto count = static_cast<float>(bar.categories.size());
    const float fitting = is_upright_ ? (length - heading_.y) / cell_.y : length / cell_.x;
    const float lines = std::ceil(count / std::max(std::floor(fitting), 1.0f));
    in_line_ = std::ceil(count / lines);
    table_ = cell_ * (is_upright_ ? glm::vec2(lines, in_line_) : glm::vec2(in_line_, lines));
  }

  glm::vec2 size() const { return {std::max(table_.x, heading_.x), heading_.y + table_.y}; }

  void draw(Canvas& canvas, glm::vec2 corner) const {
    canvas.text(bar_.label, corner, {0.0f, 0.0f}, canvas.ink());
    for (std::size_t i = 0; i < bar_.categories.size(); ++i) {
      const glm::vec2 place(std::floor(static_cast<float>(i) / in_line_),
                            std::fmod(static_cast<float>(i), in_line_));
      const glm::vec2 start = glm::round(corner + glm::vec2(0.0f, heading_.y) +
                                         cell_ * (is_upright_ ? place : glm::vec2(place.y, place.x)));
      const ScreenRect swatch =
          ScreenRect{start, start + canvas.line_height()}.grown(glm::vec2(-canvas.scale()));
      Color color = i < bar_.colors.size() ? bar_.colors[i] : canvas.ink();
      color.alpha = 1.0f;
      canvas.fill(swatch.grown(glm::vec2(canvas.scale())), canvas.ink(0.5f));
      canvas.fill(swatch, color);
      canvas.text(bar_.categories[i], start + glm::vec2(row_, 0.0f), {0.0f, 0.0f}, canvas.ink());
    }
  }

 private:
  const ColorBar& bar_;
  bool is_upright_;
  float row_;
  glm::vec2 cell_{0.0f};
  glm::vec2 heading_{0.0f};
  glm::vec2 table_{0.0f};
  /// How many swatches a column of an upright table has, or a row of a lying one.
  float in_line_ = 1.0f;
};

}  // namespace

std::vector<ColorBar> distinct_bars(const std::vector<ColorBar>& bars) {
  if (bars.size() < 2) return bars;
  std::map<decltype(bar_contents(bars.front())), ColorBar> sorted;
  const auto fields = [](const ColorBar& bar) {
    return std::tie(bar.label, bar.range, bar.scale, bar.map, bar.colors, bar.categories, bar.under,
                    bar.over);
  };
  ColorBar* kept = nullptr;
  for (const ColorBar& bar : bars) {
    // Many views often have the same bar, and comparing with the one before saves sampling its map.
    if (kept == nullptr || fields(*kept) != fields(bar))
      kept = &sorted.try_emplace(bar_contents(bar), bar).first->second;
    kept->extent = united(kept->extent, bar.extent);
  }
  std::vector<ColorBar> distinct;
  distinct.reserve(sorted.size());
  for (auto& [contents, bar] : sorted) distinct.push_back(std::move(bar));
  return distinct;
}

float bar_depth(const Canvas& canvas, const ColorBar& bar, const BarLayout& layout, float length) {
  const int across = axis_across(layout.edge);
  const float padding = 2.0f * bar_padding * canvas.scale();
  if (!bar.categories.empty())
    return std::ceil(SwatchTable(canvas, bar, layout.edge, length - padding).size()[across] + padding);
  const Ramp ramp(canvas, bar, layout, usual_bar_length(canvas, layout, length));
  return std::ceil(ramp.depth(across == 0 ? usual_number_width * canvas.scale() : 0.0f) + padding);
}

float usual_bar_length(const Canvas& canvas, const BarLayout& layout, float strip_length) {
  if (layout.area) return strip_length;
  if (layout.length) return *layout.length * strip_length;
  return std::min(std::max(0.6f * strip_length, 140.0f * canvas.scale()), strip_length);
}

void draw_bar(Canvas& canvas, const ColorBar& bar, const BarLayout& layout, const ScreenRect& strip,
              float middle, float length) {
  const int across = axis_across(layout.edge);
  const int along = 1 - across;
  const float padding = bar_padding * canvas.scale();
  // Returns the rectangle for contents of `size`, after it has put a panel behind it.
  const auto place = [&](glm::vec2 size) {
    ScreenRect rect = strip.grown(glm::vec2(-padding));
    rect.cut(layout.edge, rect.size()[across] - size[across]);
    rect.min[along] =
        std::max(std::min(middle - size[along] / 2.0f, rect.max[along] - size[along]), rect.min[along]);
    rect.max[along] = rect.min[along] + size[along];
    canvas.panel(rect.min - padding / 2.0f, rect.max + padding / 2.0f);
    return rect;
  };
  const float most = strip.size()[along] - 2.0f * padding;
  if (!bar.categories.empty()) {
    const SwatchTable table(canvas, bar, layout.edge, most);
    table.draw(canvas, place(table.size()).min);
    return;
  }
  const float overhang = Ramp(canvas, bar, layout, std::min(length, most)).overhang();
  length = std::min(length, most - 2.0f * overhang);
  if (length <= 0.0f) return;
  const Ramp ramp(canvas, bar, layout, length);
  glm::vec2 size(ramp.depth(0.0f));
  size[along] = length + 2.0f * overhang;
  const ScreenRect rect = place(size);
  glm::vec2 start = is_far_edge(layout.edge) ? rect.min : rect.max;
  start[along] = across == 0 ? rect.max.y - overhang : rect.min.x + overhang;
  ramp.draw(canvas, glm::round(start));
}

void check_bar_layout(const BarLayout& layout) {
  const auto require = [&](bool holds, std::string_view rule) {
    if (holds) return;
    throw make_error(ErrorCode::invalid_argument, layout.label, "cannot place the colour bar '{}': {}.",
                     layout.label, rule);
  };
  require(!layout.label.empty(), "`label` must be the label that its views give it");
  require(!layout.area || is_within_whole(*layout.area), "its area must lie within fractions from 0 to 1");
  require(!layout.length || (*layout.length > 0.0f && *layout.length <= 1.0f),
          "its length is a fraction, above 0 and at most 1");
  require(layout.thickness > 0.0f && layout.thickness <= 1000.0f,
          "its thickness must be above 0 and at most 1000");
  check_ticks(layout.ticks, "BarLayout::ticks");
}

}  // namespace tandem::engine
