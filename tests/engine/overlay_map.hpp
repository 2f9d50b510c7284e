#pragma once

// Where the overlay has its controls in the frame in progress, at any size and scale, for xdotool to go to.

#include <fmt/format.h>
#include <imgui_internal.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>

namespace tandem::test::overlay_map {

inline ImGuiWindow& window(std::string_view part_of_name) {
  for (ImGuiWindow* found : ImGui::GetCurrentContext()->Windows) {
    if (std::string_view(found->Name).find(part_of_name) != std::string_view::npos) return *found;
  }
  throw std::runtime_error(fmt::format("there is no window '{}'", part_of_name));
}

inline std::string move_to(glm::vec2 at) { return fmt::format("mousemove {:.0f} {:.0f}", at.x, at.y); }
inline std::string click(glm::vec2 at) { return move_to(at) + " click 1"; }

/// The point `down` pixels below the top of a window's contents, and the share `across` of their width.
inline glm::vec2 within(const ImGuiWindow& in, float across, float down) {
  const ImRect& contents = in.ContentRegionRect;
  return {contents.Min.x + across * contents.GetWidth(), contents.Min.y + down};
}

enum class Head { pause, step, buffers, save };
inline glm::vec2 head(Head button) {
  return within(window("tandem overlay"), 0.1f + 0.23f * static_cast<float>(button),
                ImGui::GetTextLineHeightWithSpacing() + ImGui::GetFrameHeight() / 2);
}

/// Line 0 names the slowest thing, and line 1 begins the sentence on the budget.
inline glm::vec2 summary(int line) {
  return within(window("tandem overlay"), 0.2f,
                ImGui::GetFrameHeightWithSpacing() + ImGui::GetFontSize() / 2 +
                    static_cast<float>(line + 1) * ImGui::GetTextLineHeightWithSpacing());
}

enum class Foot { screenshot, reset };
inline glm::vec2 foot(Foot button) {
  const ImGuiWindow& panel = window("tandem overlay");
  return within(panel, button == Foot::reset ? 0.75f : 0.25f,
                panel.ContentRegionRect.GetHeight() - ImGui::GetFrameHeight() / 2);
}

/// The middle of a row of the scrolling part, if only headings and controls of one line lie above it.
inline glm::vec2 row(int index, float across = 0.5f) {
  return within(window("sections"), across,
                static_cast<float>(index) * ImGui::GetFrameHeightWithSpacing() + ImGui::GetFrameHeight() / 2);
}

/// The middle of a cell of a table. Row 0 has the headings.
inline glm::vec2 cell(std::string_view window_name, const char* table_name, int row, int column) {
  const ImGuiTable& table = *ImGui::TableFindByID(ImHashStr(table_name, 0, window(window_name).ID));
  const float height = ImGui::GetFontSize() + 2 * ImGui::GetStyle().CellPadding.y;
  return {(table.Columns[column].MinX + table.Columns[column].MaxX) / 2,
          table.OuterRect.Min.y + (static_cast<float>(row) + 0.5f) * height};
}

/// The middle of a line of the drop-down list that is open.
inline glm::vec2 list_item(int index) {
  return within(window("##Combo"), 0.3f,
                static_cast<float>(index) * ImGui::GetTextLineHeightWithSpacing() + ImGui::GetFontSize() / 2);
}

/// The box for the filter of the buffer table.
inline glm::vec2 buffer_filter() { return within(window("###buffers"), 0.5f, ImGui::GetFrameHeight() / 2); }

}  // namespace tandem::test::overlay_map
