#include "scene/canvas.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

#include "gpu/extremes.hpp"
#include "util/ticks.hpp"

namespace tandem::engine {
namespace {

constexpr float canvas_margin = 14.0f;
constexpr float canvas_padding = 7.0f;

ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

/// The label for the values that lie beyond the end of a bar, or nothing if none do. `end` is the value at
/// that end, and `other` the value at the opposite one.
std::string text_beyond(const ColorBar& bar, double end, double other) {
  if (!bar.extent) return {};
  const bool is_upper = end > other;
  const double value = is_upper ? bar.extent->max : bar.extent->min;
  // A value of 0.3f must not count as lying beyond an end of 0.3.
  constexpr double slack = 1e-4;
  if (!((value - end) / (end - other) > slack)) return {};
  return (is_upper ? "max " : "min ") + text_apart_from(value, end);
}

}  // namespace

Color ink_on(Color background) {
  const glm::vec4 light = background.linear();
  return Color::hex(0.21f * light.r + 0.72f * light.g + 0.07f * light.b < 0.2f ? 0xE4E8F0 : 0x1A1D24);
}

Canvas::Canvas(ImDrawList& list, PixelRect rect, Color background, float scale, float covered_width)
    : list_(list),
      corner_(rect.corner),
      size_(rect.size),
      background_(background),
      scale_(scale),
      left_(std::max(covered_width - corner_.x, 0.0f)),
      text_top_(canvas_margin * scale) {
  list_.PushClipRect(to_imgui(corner_), to_imgui(corner_ + size_));
}

Canvas::~Canvas() { list_.PopClipRect(); }

Color Canvas::ink(float opacity) const {
  Color color = ink_on(background_);
  color.alpha = opacity;
  return color;
}

glm::vec2 Canvas::measure(std::string_view text) const {
  if (text.empty()) return {0.0f, ImGui::GetFontSize()};
  const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
  return {size.x, size.y};
}

void Canvas::text(std::string_view text, glm::vec2 position, glm::vec2 anchor, Color color) {
  if (text.empty()) return;
  const glm::vec2 corner = glm::round(corner_ + position - anchor * measure(text));
  list_.AddText(to_imgui(corner), color.packed(), text.data(), text.data() + text.size());
}

void Canvas::line(glm::vec2 from, glm::vec2 to, Color color) {
  list_.AddLine(to_imgui(glm::floor(corner_ + from)), to_imgui(glm::floor(corner_ + to)), color.packed(),
                scale_);
}

void Canvas::polyline(const std::vector<glm::vec2>& points, Color color) {
  for (const glm::vec2 point : points) list_.PathLineTo(to_imgui(corner_ + point));
  list_.PathStroke(color.packed(), ImDrawFlags_None, 1.5f * scale_);
}

void Canvas::panel(glm::vec2 min, glm::vec2 max) { panel_for(ink(), min, max); }

void Canvas::panel_for(Color color, glm::vec2 min, glm::vec2 max) {
  color = ink_on(color) == ink() ? ink() : background_;
  color.alpha = 0.72f;
  list_.AddRectFilled(to_imgui(glm::round(corner_ + min)), to_imgui(glm::round(corner_ + max)),
                      color.packed(), 4.0f * scale_);
}

void Canvas::corner_text(const LegendEntry& entry) {
  const float height = ImGui::GetFontSize();
  const float indent = entry.color ? height * 1.25f : 0.0f;
  const glm::vec2 start(left_ + canvas_margin * scale_, text_top_);
  const glm::vec2 padding = glm::vec2(5.0f, 2.0f) * scale_;
  const glm::vec2 extent = measure(entry.text) + glm::vec2(indent, 0.0f);
  if (extent.x > 0.0f) panel(start - padding, start + extent + padding);
  if (entry.color) {
    const glm::vec2 swatch = glm::round(corner_ + start + glm::vec2(0.0f, 0.1f * height));
    list_.AddRectFilled(to_imgui(swatch), to_imgui(swatch + std::round(0.8f * height)), entry.color->packed(),
                        2.0f * scale_);
  }
  text(entry.text, start + glm::vec2(indent, 0.0f), {0.0f, 0.0f}, ink());
  text_top_ += extent.y + 2.0f * padding.y;
}

void Canvas::color_bar(const ColorBar& bar) {
  if (bar.label.empty()) return;
  const auto same = std::ranges::find_if(bars_, [&](const ColorBar& other) {
    return other.label == bar.label && other.map == bar.map && other.range == bar.range &&
           other.colors == bar.colors;
  });
  if (same == bars_.end()) {
    bars_.push_back(bar);
  } else {
    same->extent = united(same->extent, bar.extent);
  }
}

void Canvas::draw_color_bars() {
  float right = size_.x - canvas_margin * scale_;
  for (const ColorBar& bar : bars_) right = draw_color_bar(bar, right);
}

float Canvas::draw_color_bar(const ColorBar& bar, float right) {
  const float padding = canvas_padding * scale_;
  const float font = ImGui::GetFontSize();
  const float height = std::round(std::min(260.0f * scale_, 0.42f * size_.y));
  const float width = std::round(14.0f * scale_);
  const std::vector<Tick> ticks = ticks_within(bar.range, static_cast<int>(height / (2.4f * font)));
  const std::string above = text_beyond(bar, bar.range.max, bar.range.min);
  const std::string below = text_beyond(bar, bar.range.min, bar.range.max);
  float number_width = std::max(measure(above).x, measure(below).x);
  for (const Tick& tick : ticks) number_width = std::max(number_width, measure(tick.text).x);
  const float inner_width = std::max(width + padding + number_width, measure(bar.label).x);
  const float title_top = canvas_margin * scale_ + padding;
  const float mark_height = 1.1f * font;
  const glm::vec2 top = glm::round(glm::vec2(right - padding - inner_width,
                                             title_top + 1.8f * font + (above.empty() ? 0.0f : mark_height)));

  const glm::vec2 least(top.x - padding, title_top - padding);
  const glm::vec2 most(right, top.y + height + font / 2.0f + padding + (below.empty() ? 0.0f : mark_height));
  panel(least, most);
  bar_panels_.push_back({corner_ + least, most - least});
  text(bar.label, {top.x, title_top}, {0.0f, 0.0f}, ink());
  const int bands = bar.colors.empty() ? 40 : static_cast<int>(bar.colors.size()) - 1;
  const auto color_at = [&](int band) {
    const float position = 1.0f - static_cast<float>(band) / static_cast<float>(bands);
    return (bar.colors.empty() ? sample(bar.map, position) : bar.colors[bands - band]).packed() |
           IM_COL32_A_MASK;
  };
  for (int band = 0; band < bands; ++band) {
    const glm::vec2 share = glm::vec2(band, band + 1) / static_cast<float>(bands);
    const ImU32 upper = color_at(band);
    const ImU32 lower = color_at(band + 1);
    list_.AddRectFilledMultiColor(to_imgui(corner_ + top + glm::vec2(0.0f, share[0] * height)),
                                  to_imgui(corner_ + top + glm::vec2(width, share[1] * height)), upper, upper,
                                  lower, lower);
  }
  for (const Tick& tick : ticks) {
    const glm::vec2 edge = top + glm::vec2(width, (1.0f - tick.share) * (height - 1.0f));
    line(edge, edge + glm::vec2(0.5f * padding, 0.0f), ink(0.8f));
    text(tick.text, edge + glm::vec2(padding, 0.0f), {0.0f, 0.5f}, ink(0.9f));
  }

  // Each pointed end has an outline, in case its colour is that of the background.
  const auto mark = [&](const std::string& beyond, glm::vec2 end, float outward, ImU32 color) {
    if (beyond.empty()) return;
    const glm::vec2 base = corner_ + end + glm::vec2(0.0f, 3.0f * scale_ * outward);
    const ImVec2 first = to_imgui(base + glm::vec2(outward > 0.0f ? 0.0f : width, 0.0f));
    const ImVec2 second = to_imgui(base + glm::vec2(outward > 0.0f ? width : 0.0f, 0.0f));
    const ImVec2 tip = to_imgui(base + glm::vec2(width / 2.0f, width * outward));
    list_.AddTriangleFilled(first, second, tip, color);
    list_.AddTriangle(first, second, tip, ink(0.8f).packed(), scale_);
    text(beyond, end + glm::vec2(width + padding, mark_height * outward), {0.0f, 0.5f}, ink());
  };
  mark(above, top, -1.0f, color_at(0));
  mark(below, top + glm::vec2(0.0f, height), 1.0f, color_at(bands));
  return top.x - 2.0f * padding;
}

}  // namespace tandem::engine
