#include "scene/canvas.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <glm/common.hpp>

namespace tandem::engine {
namespace {

constexpr float canvas_margin = 14.0f;
constexpr std::uint32_t pale_ink = 0xE4E8F0;
constexpr std::uint32_t dark_ink = 0x1A1D24;

ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

ImFont& canvas_font() { return *ImGui::GetIO().Fonts->Fonts[0]; }

}  // namespace

Color ink_on(Color background) {
  const glm::vec4 light = background.linear();
  return Color::hex(0.21f * light.r + 0.72f * light.g + 0.07f * light.b < 0.2f ? pale_ink : dark_ink);
}

Canvas::Canvas(ImDrawList* list, PixelRect rect, const CanvasStyle& style)
    : list_(list), corner_(rect.corner), size_(rect.size), style_(style) {
  if (list_ != nullptr) list_->PushClipRect(to_imgui(corner_), to_imgui(corner_ + size_));
}

Canvas::~Canvas() {
  if (list_ != nullptr) list_->PopClipRect();
}

Color Canvas::ink(float opacity) const {
  Color color = ink_on(style_.background);
  color.alpha = opacity;
  return color;
}

bool Canvas::is_dark() const { return ink() == Color::hex(pale_ink); }

float Canvas::line_height() const { return std::round(15.0f * scale()); }

glm::vec2 Canvas::measure(std::string_view text) const {
  if (text.empty()) return {0.0f, line_height()};
  const ImVec2 size = canvas_font().CalcTextSizeA(line_height(), std::numeric_limits<float>::max(), 0.0f,
                                                  text.data(), text.data() + text.size());
  return {std::ceil(size.x), size.y};
}

std::string Canvas::wrapped(std::string text, float width) const {
  std::size_t line = 0;
  for (std::size_t space = text.find(' '); space != std::string::npos;) {
    const std::size_t next = text.find(' ', space + 1);
    if (measure(std::string_view(text).substr(line, next - line)).x > width) {
      text[space] = '\n';
      line = space + 1;
    }
    space = next;
  }
  return text;
}

void Canvas::add_text(std::string_view text, glm::vec2 corner, float alignment, Color color) {
  // Glyphs must not be dropped for lying outside the canvas, since they may yet be turned into it.
  const ImVec4 everywhere(-1e6f, -1e6f, 1e6f, 1e6f);
  const float width = measure(text).x;
  for (; !text.empty(); corner.y += line_height()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const glm::vec2 start = glm::round(corner + glm::vec2(alignment * (width - measure(line).x), 0.0f));
    if (line.empty()) continue;
    canvas_font().RenderText(list_, line_height(), to_imgui(start), color.packed(), everywhere, line.data(),
                             line.data() + line.size());
  }
}

void Canvas::text(std::string_view text, glm::vec2 position, glm::vec2 anchor, Color color) {
  if (list_ != nullptr) add_text(text, corner_ + position - anchor * measure(text), anchor.x, color);
}

void Canvas::upright_text(std::string_view text, glm::vec2 middle, Color color) {
  if (list_ == nullptr) return;
  const int first = list_->VtxBuffer.Size;
  add_text(text, -measure(text) / 2.0f, 0.5f, color);
  const glm::vec2 pivot = glm::round(corner_ + middle);
  for (int i = first; i < list_->VtxBuffer.Size; ++i) {
    ImVec2& position = list_->VtxBuffer[i].pos;
    position = to_imgui(pivot + glm::vec2(position.y, -position.x));
  }
}

void Canvas::line(glm::vec2 from, glm::vec2 to, Color color) {
  const float width = std::max(std::round(scale()), 1.0f);
  const glm::vec2 start = glm::floor(from - (width - 1.0f) / 2.0f);
  const glm::vec2 end = glm::floor(to - (width - 1.0f) / 2.0f);
  if (start.x == end.x || start.y == end.y) {
    fill({glm::min(start, end), glm::max(start, end) + width}, color);
  } else {
    stroke(from, to, scale(), color);
  }
}

void Canvas::outline(const ScreenRect& rect, Color color) {
  for (const glm::vec2 corner : {glm::vec2(rect.min.x, rect.max.y), glm::vec2(rect.max.x, rect.min.y)}) {
    line(rect.min, corner, color);
    line(corner, rect.max, color);
  }
}

void Canvas::stroke(glm::vec2 from, glm::vec2 to, float width, Color color) {
  if (list_ == nullptr) return;
  list_->PathLineTo(to_imgui(corner_ + from));
  list_->PathLineTo(to_imgui(corner_ + to));
  list_->PathStroke(color.packed(), ImDrawFlags_None, width);
}

void Canvas::fill(const ScreenRect& rect, Color color) {
  if (list_ == nullptr) return;
  list_->AddRectFilled(to_imgui(glm::round(corner_ + rect.min)), to_imgui(glm::round(corner_ + rect.max)),
                       color.packed());
}

void Canvas::triangle(glm::vec2 a, glm::vec2 b, glm::vec2 c, Color color) {
  if (list_ == nullptr) return;
  // Dear ImGui smooths the edges only of shapes that run clockwise.
  if ((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)) std::swap(b, c);
  list_->AddTriangleFilled(to_imgui(corner_ + a), to_imgui(corner_ + b), to_imgui(corner_ + c),
                           color.packed());
}

void Canvas::disc(glm::vec2 middle, float radius, Color color) {
  if (list_ != nullptr) list_->AddCircleFilled(to_imgui(corner_ + middle), radius, color.packed(), 12);
}

void Canvas::panel(glm::vec2 min, glm::vec2 max) { panel_for(ink(), min, max); }

void Canvas::panel_for(Color color, glm::vec2 min, glm::vec2 max) {
  if (list_ == nullptr) return;
  color = ink_on(color) == ink() ? ink() : style_.background;
  color.alpha *= 0.72f;
  list_->AddRectFilled(to_imgui(glm::round(corner_ + min)), to_imgui(glm::round(corner_ + max)),
                       color.packed(), 4.0f * scale());
}

void Canvas::clipped(const ScreenRect& rect, const std::function<void()>& draw) {
  if (list_ == nullptr) return;
  list_->PushClipRect(to_imgui(glm::floor(corner_ + rect.min)), to_imgui(glm::ceil(corner_ + rect.max)),
                      true);
  draw();
  list_->PopClipRect();
}

ScreenRect Canvas::text_lines(std::span<const LegendEntry> entries, glm::vec2 corner,
                              std::vector<DrawnLine>* drawn) {
  const float height = line_height();
  const glm::vec2 padding = glm::vec2(5.0f, 2.0f) * scale();
  ScreenRect taken{corner, corner};
  glm::vec2 start = corner + canvas_margin * scale();
  for (const LegendEntry& entry : entries) {
    const float opacity = entry.is_struck ? 0.45f : 1.0f;
    const float indent = entry.color ? height * 1.25f : 0.0f;
    const glm::vec2 extent = measure(entry.text) + glm::vec2(indent, 0.0f);
    if (extent.x > 0.0f) panel(start - padding, start + extent + padding);
    if (entry.color && list_ != nullptr) {
      const glm::vec2 swatch = glm::round(corner_ + start + glm::vec2(0.0f, 0.1f * height));
      Color color = *entry.color;
      color.alpha *= opacity;
      list_->AddRectFilled(to_imgui(swatch), to_imgui(swatch + std::round(0.8f * height)), color.packed(),
                           2.0f * scale());
    }
    text(entry.text, start + glm::vec2(indent, 0.0f), {0.0f, 0.0f}, ink(opacity));
    if (entry.is_struck)
      line(start + glm::vec2(indent, 0.55f * height), start + glm::vec2(extent.x, 0.55f * height),
           ink(opacity));
    if (drawn != nullptr)
      drawn->push_back({entry.text, {(start - padding) / size_, (start + extent + padding) / size_}});
    taken.max = glm::max(taken.max, start + extent + padding);
    start.y += extent.y + 2.0f * padding.y;
  }
  return taken;
}

void Canvas::color_bar(const ColorBar& bar) {
  if (!bar.label.empty()) late_.bars.push_back(bar);
}

}  // namespace tandem::engine
