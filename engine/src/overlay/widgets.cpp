#include "overlay/widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include <glm/common.hpp>

namespace tandem::widgets {

namespace palette = engine::palette;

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

void line(std::string_view left, std::string_view right, std::uint32_t color) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0f);
  ImGui::Dummy({width, ImGui::GetFontSize()});
  if (!ImGui::IsItemVisible()) return;
  text_at({corner.x + width - width_of(right), corner.y}, right, palette::text);
  const float room = width - width_of(right) - (right.empty() ? 0.0f : ImGui::GetStyle().ItemSpacing.x);
  left = left.substr(0, left.find('\n'));
  if (left.empty() || width_of(left) <= room) return text_at(corner, left, color);
  constexpr std::string_view ellipsis = "\u2026";
  const char* end = left.data();
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room - width_of(ellipsis), 0.0f, left.data(),
                                  left.data() + left.size(), &end);
  text_at(corner, std::string(left.substr(0, end - left.data())).append(ellipsis), color);
}

void number_cell(std::string_view words) {
  ImGui::TableNextColumn();
  line({}, words);
}

// Dear ImGui has a delay of its own only from version 1.89.
bool wants_tooltip() {
  if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return false;
  enum Key : ImGuiID { item = 1, last_frame, since };
  ImGuiStorage& kept = *ImGui::GetStateStorage();
  const ImVec2 corner = ImGui::GetItemRectMin();
  const float place = corner.x + 4096.0f * corner.y;
  const auto now = static_cast<float>(ImGui::GetTime());
  if (kept.GetFloat(item) != place || kept.GetInt(last_frame) + 1 < ImGui::GetFrameCount())
    kept.SetFloat(since, now);
  kept.SetFloat(item, place);
  kept.SetInt(last_frame, ImGui::GetFrameCount());
  return now - kept.GetFloat(since) >= 0.35f;
}

void readout(std::string_view words) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(22.0f * ImGui::GetFontSize());
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void tooltip(std::string_view words) {
  if (!words.empty() && wants_tooltip()) readout(words);
}

bool section(const char* title, std::string_view help, bool starts_open) {
  const bool is_open = ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  tooltip(help);
  return is_open;
}

void row(std::string_view label, std::string_view help) {
  const float column = std::round(6.8f * ImGui::GetFontSize());
  ImGui::AlignTextToFramePadding();
  text(label, palette::dim);
  tooltip(help);
  // A long label gets a line of its own.
  if (width_of(label) + ImGui::GetCursorPosX() < column - ImGui::GetStyle().ItemSpacing.x) ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool button(std::string_view label, float width, const char* id) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  width = std::max(width, width_of(label) + 2.0f * padding.x);
  id != nullptr ? ImGui::PushID(id) : ImGui::PushID(label.data(), label.data() + label.size());
  const bool pressed = ImGui::Button("", {width, ImGui::GetFrameHeight()});
  ImGui::PopID();
  text_at({std::round(corner.x + (width - width_of(label)) / 2.0f), corner.y + padding.y}, label,
          ImGui::GetColorU32(ImGuiCol_Text));
  return pressed;
}

float share_of_row(int count) {
  const float gaps = static_cast<float>(count - 1) * ImGui::GetStyle().ItemSpacing.x;
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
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
  const float height = std::round(1.15f * font);
  const float width = ImGui::GetContentRegionAvail().x;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  float bottom = corner.y;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const float column = std::round(width * (i % 2 == 0 ? 0.465f : 0.505f));
    const ImVec2 at(corner.x + (i % 2 == 0 ? 0.0f : width - column), i % 2 == 0 ? bottom : bottom - height);
    bottom = at.y + height;
    ImGui::GetWindowDrawList()->AddRectFilled(
        {at.x, std::round(at.y + 0.2f * font)},
        {std::round(at.x + 0.6f * font), std::round(at.y + 0.8f * font)}, entries[i].color);
    text_at({at.x + std::round(0.9f * font), at.y}, entries[i].name, palette::dim);
    text_at({at.x + column - width_of(entries[i].value), at.y}, entries[i].value, palette::text);
    ImGui::SetCursorScreenPos(at);
    ImGui::Dummy({column, height});
    tooltip(entries[i].help);
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({width, bottom - corner.y});
}

Sorting headings(std::span<const Column> columns, std::size_t first_sorted) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    ImGuiTableColumnFlags flags =
        column.width > 0.0f ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch;
    if (column.descends) flags |= ImGuiTableColumnFlags_PreferSortDescending;
    if (i == first_sorted) flags |= ImGuiTableColumnFlags_DefaultSort;
    ImGui::TableSetupColumn(column.title, flags, std::round(column.width * ImGui::GetFontSize()));
  }
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (const Column& column : columns) {
    ImGui::TableNextColumn();
    ImGui::TableHeader(column.title);
    if (wants_tooltip()) readout(std::string(column.help) + " Click to sort by it.");
  }
  const ImGuiTableColumnSortSpecs& sorting = *ImGui::TableGetSortSpecs()->Specs;
  return {static_cast<std::size_t>(sorting.ColumnIndex),
          sorting.SortDirection == ImGuiSortDirection_Descending};
}

bool begin_side_window(const std::string& title, bool& open, glm::vec2 size) {
  const float margin = ImGui::GetStyle().WindowPadding.y;
  const glm::vec2 end = glm::vec2(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y) - margin;
  // It stays above the panel's foot, which it would cover in a narrow picture.
  const float bottom = end.y - ImGui::GetFrameHeightWithSpacing() - margin;
  const glm::vec2 room(end.x - margin, bottom - end.y / 2.0f - margin);
  size = glm::floor(glm::clamp(room, glm::vec2(1.0f), size * ImGui::GetFontSize()));
  const ImVec2 corner(end.x - size.x, bottom - size.y);
  ImGui::SetNextWindowPos(corner, ImGuiCond_Appearing);
  ImGui::SetNextWindowSize({size.x, size.y}, ImGuiCond_Appearing);
  ImGui::SetNextWindowBgAlpha(1.0f);
  const bool is_shown = ImGui::Begin(title.c_str(), &open);
  // The user may move it, but it goes back to its corner when the picture's size changes.
  const float picture = end.x + 4096.0f * end.y;
  if (std::exchange(*ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("picture"), picture), picture) !=
      picture) {
    ImGui::SetWindowPos(corner);
    ImGui::SetWindowSize({size.x, size.y});
  }
  return is_shown;
}

Chart::Chart(const char* id, float height_in_lines)
    : corner_(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y),
      size_(std::max(ImGui::GetContentRegionAvail().x, 1.0f),
            std::round(height_in_lines * ImGui::GetFontSize())) {
  ImGui::InvisibleButton(id, {size_.x, size_.y});
  hovered_ = ImGui::IsItemHovered();
  clicked_ = ImGui::IsItemClicked();
  is_visible_ = ImGui::IsItemVisible();
  fill({0.0f, 0.0f}, {1.0f, 1.0f}, palette::well);
}

void Chart::fill(glm::vec2 from, glm::vec2 to, std::uint32_t color) const {
  const bool has_area = to.x > from.x && to.y > from.y;
  if (!is_visible_ || !has_area) return;
  // A frame has a thousand of these, and a conversion rounds several times faster than std::round does.
  const auto nearest_pixel = [&](float x, float y) {
    return corner_ + glm::vec2(glm::ivec2(glm::clamp(glm::vec2(x, 1.0f - y), 0.0f, 1.0f) * size_ + 0.5f));
  };
  const glm::vec2 low = nearest_pixel(from.x, to.y);
  const glm::vec2 high = nearest_pixel(to.x, from.y);
  if (high.x > low.x && high.y > low.y)
    ImGui::GetWindowDrawList()->AddRectFilled({low.x, low.y}, {high.x, high.y}, color);
}

void Chart::mark(float x, std::uint32_t color) const {
  fill({x - pixel().x, 0.0f}, {x + pixel().x, 1.0f}, color);
}

void Chart::caption(std::string_view words) const {
  const float inset = ImGui::GetStyle().FramePadding.y;
  const ImVec2 end(corner_.x + width_of(words) + 2.0f * inset, corner_.y + ImGui::GetFontSize());
  ImGui::GetWindowDrawList()->AddRectFilled({corner_.x, corner_.y}, end, palette::well);
  text_at({corner_.x + inset, corner_.y}, words, palette::dim);
}

void Chart::label_ends(std::string_view left, std::string_view right) const {
  const float inset = ImGui::GetStyle().FramePadding.y;
  const float y = corner_.y + size_.y - ImGui::GetFontSize();
  text_at({corner_.x + inset, y}, left, palette::dim);
  text_at({corner_.x + size_.x - inset - width_of(right), y}, right, palette::dim);
}

std::optional<std::size_t> Chart::hovered_column(std::size_t columns) const {
  if (!hovered_) return std::nullopt;
  const float share = std::clamp((ImGui::GetMousePos().x - corner_.x) / size_.x, 0.0f, 1.0f);
  return std::min(static_cast<std::size_t>(share * static_cast<float>(columns)), columns - 1);
}

}  // namespace tandem::widgets
