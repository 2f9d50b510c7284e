#include "overlay/theme.hpp"

#include <imgui.h>

#include <initializer_list>

namespace tandem::engine {

void apply_theme(float scale) {
  ImGuiStyle style;
  ImGui::StyleColorsDark(&style);
  style.WindowPadding = {10.0f, 8.0f};
  style.FramePadding = {6.0f, 3.0f};
  style.ItemSpacing = {6.0f, 5.0f};
  style.WindowRounding = 6.0f;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3.0f;
  style.WindowBorderSize = 0.0f;
  style.ScrollbarSize = 10.0f;
  style.GrabMinSize = 8.0f;
  style.ScaleAllSizes(scale);

  const auto paint = [&style](std::uint32_t color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  using palette::packed;
  paint(palette::text, {ImGuiCol_Text});
  paint(palette::dim, {ImGuiCol_TextDisabled});
  paint(packed(0x161A22, 0xF0), {ImGuiCol_WindowBg});
  paint(packed(0x1B202A), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
  paint(packed(0x252C39),
        {ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_TableHeaderBg, ImGuiCol_TitleBgActive});
  paint(packed(0x303A4C), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered,
                           ImGuiCol_Separator, ImGuiCol_ResizeGrip});
  paint(packed(0x3B4A63), {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive});
  paint(packed(0x3577B5), {ImGuiCol_ButtonActive, ImGuiCol_SliderGrab});
  paint(packed(0x8DBDF0), {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
  paint(0, {ImGuiCol_ScrollbarBg});
  paint(packed(0x55627A), {ImGuiCol_ScrollbarGrab});
  paint(packed(0xFFFFFF, 0x0A), {ImGuiCol_TableRowBgAlt});
  ImGui::GetStyle() = style;
}

}  // namespace tandem::engine
