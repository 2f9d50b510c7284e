#include "overlay/widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <glm/common.hpp>

namespace tandem::engine::widgets {
namespace {

void text_at(ImVec2 position, std::string_view words, std::uint32_t color) {
  if (!words.empty())
    ImGui::GetWindowDrawList()->AddText(position, color, words.data(), words.data() + words.size());
}

float width_of(std::string_view words) {
  return words.empty() ? 0.0f : ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
}

}  // namespace

void text(std::string_view words, std::uint32_t color) {
  if (words.empty()) words = "";
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, std::uint32_t color) {
  ImGui::PushTextWrapPos(0.0f);
  text(words, color);
  ImGui::PopTextWrapPos();
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24.0f * ImGui::GetFontSize());
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void row(std::string_view label) {
  const float column = 0.36f * ImGui::GetWindowWidth();
  ImGui::AlignTextToFramePadding();
  text(label, palette::dim);
  // A long label gets a line of its own.
  if (width_of(label) + ImGui::GetCursorPosX() < column - ImGui::GetStyle().ItemSpacing.x) ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool button(std::string_view label, float width) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  width = std::max(width, width_of(label) + 2.0f * padding.x);
  ImGui::PushID(label.data(), label.data() + label.size());
  const bool pressed = ImGui::Button("", {width, ImGui::GetFrameHeight()});
  ImGui::PopID();
  text_at({std::round(corner.x + (width - width_of(label)) / 2.0f), corner.y + padding.y}, label,
          ImGui::GetColorU32(ImGuiCol_Text));
  return pressed;
}

bool choice(std::span<const std::string> choices, int& index) {
  const int before = index;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (ImGui::BeginCombo("##choice", nullptr)) {
    for (int i = 0; i < static_cast<int>(choices.size()); ++i) {
      const ImVec2 line = ImGui::GetCursorScreenPos();
      ImGui::PushID(i);
      if (ImGui::Selectable("", i == before)) index = i;
      ImGui::PopID();
      text_at(line, choices[i], palette::text);
    }
    ImGui::EndCombo();
  }
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  if (static_cast<std::size_t>(index) < choices.size())
    text_at({corner.x + padding.x, corner.y + padding.y}, choices[index], palette::text);
  return index != before;
}

void swatches(std::span<const Swatch> entries) {
  const float font = ImGui::GetFontSize();
  const float line = std::round(1.15f * font);
  const float width = ImGui::GetContentRegionAvail().x;
  const float column = std::round((width - font) / 2.0f);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  float bottom = corner.y;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const ImVec2 at(corner.x + (i % 2 == 0 ? 0.0f : width - column), i % 2 == 0 ? bottom : bottom - line);
    bottom = at.y + line;
    ImGui::GetWindowDrawList()->AddRectFilled(
        {at.x, std::round(at.y + 0.2f * font)},
        {std::round(at.x + 0.6f * font), std::round(at.y + 0.8f * font)}, entries[i].color);
    text_at({at.x + std::round(0.9f * font), at.y}, entries[i].name, palette::dim);
    text_at({at.x + column - width_of(entries[i].value), at.y}, entries[i].value, palette::text);
  }
  ImGui::Dummy({width, bottom - corner.y});
}

Chart::Chart(const char* id, float height_in_lines)
    : corner_(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y),
      size_(std::max(ImGui::GetContentRegionAvail().x, 1.0f),
            std::round(height_in_lines * ImGui::GetFontSize())) {
  ImGui::InvisibleButton(id, {size_.x, size_.y});
  hovered_ = ImGui::IsItemHovered();
  clicked_ = ImGui::IsItemClicked();
  fill({0.0f, 0.0f}, {1.0f, 1.0f}, palette::well);
}

void Chart::fill(glm::vec2 from, glm::vec2 to, std::uint32_t color) const {
  const glm::vec2 low = glm::round(corner_ + glm::clamp(glm::vec2(from.x, 1.0f - to.y), 0.0f, 1.0f) * size_);
  const glm::vec2 high = glm::round(corner_ + glm::clamp(glm::vec2(to.x, 1.0f - from.y), 0.0f, 1.0f) * size_);
  if (high.x > low.x && high.y > low.y)
    ImGui::GetWindowDrawList()->AddRectFilled({low.x, low.y}, {high.x, high.y}, color);
}

void Chart::caption(std::string_view words) const {
  const float inset = ImGui::GetStyle().FramePadding.y;
  const ImVec2 end(corner_.x + width_of(words) + 2.0f * inset, corner_.y + ImGui::GetFontSize());
  ImGui::GetWindowDrawList()->AddRectFilled({corner_.x, corner_.y}, end, palette::well);
  text_at({corner_.x + inset, corner_.y}, words, palette::dim);
}

std::optional<std::size_t> Chart::hovered_column(std::size_t columns) const {
  if (!hovered_) return std::nullopt;
  const float share = std::clamp((ImGui::GetMousePos().x - corner_.x) / size_.x, 0.0f, 1.0f);
  return std::min(static_cast<std::size_t>(share * static_cast<float>(columns)), columns - 1);
}

}  // namespace tandem::engine::widgets
