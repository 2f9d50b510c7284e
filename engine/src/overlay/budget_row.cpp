#include "overlay/budget_row.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <tandem/core/detail/text.hpp>
#include <tandem/core/error.hpp>

#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

float slider_position(Bytes bytes) {
  return std::log2(1.0f + static_cast<float>(bytes) / static_cast<float>(mib));
}

}  // namespace

std::optional<Budget> BudgetRow::draw(const State& state, const Logger& log) {
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::PushID(label_);
  widgets::row(label_, help_);
  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() -
                      ImGui::CalcTextSize("auto").x - style.ItemInnerSpacing.x - style.ItemSpacing.x;
  ImGui::SetNextItemWidth(width);
  // The text box takes the slider's place in the very frame of the click, so that it gets that click.
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (!first_text_ && ImGui::GetIO().KeyCtrl && ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
      ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
      ImGui::IsMouseHoveringRect(corner, {corner.x + width, corner.y + ImGui::GetFrameHeight()})) {
    first_text_ = format_bytes(state.current);
    text_ = {};
    first_text_->copy(text_.data(), text_.size() - 1);
  }
  std::optional<Budget> asked = first_text_ ? draw_text(log) : draw_slider(state);

  ImGui::SameLine();
  if (bool is_automatic = state.is_automatic; ImGui::Checkbox("auto", &is_automatic))
    asked = is_automatic ? Budget() : Budget(state.current / mib * mib);
  widgets::tooltip("Lets Tandem choose this budget, from the memory that is free.");
  ImGui::PopID();
  return asked;
}

std::optional<Budget> BudgetRow::draw_slider(const State& state) const {
  const float end = slider_position(std::max({state.capacity, state.current, mib}));
  float position = slider_position(state.current);
  const bool has_moved = ImGui::SliderFloat("##size", &position, 0.0f, end, "",
                                            ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  if (widgets::wants_tooltip())
    widgets::readout(fmt::format("{}\nCtrl+click to type a size, such as 512M, 1.5G or 60%.", help_));

  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float travel = high.x - low.x - style.GrabMinSize - 4.0f;
  const float floor_x = std::round(low.x + 2.0f + style.GrabMinSize / 2.0f +
                                   travel * std::min(slider_position(state.floor) / end, 1.0f));
  const std::string size = format_bytes(state.current);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (state.floor != 0)
    list.AddRectFilled({low.x, high.y - style.FramePadding.y}, {floor_x, high.y}, palette::caution);
  list.AddText({std::round((low.x + high.x - ImGui::CalcTextSize(size.c_str()).x) / 2.0f),
                low.y + style.FramePadding.y},
               palette::text, size.c_str());
  if (!has_moved) return std::nullopt;
  return static_cast<Bytes>(std::round(std::exp2(position) - 1.0f)) * mib;
}

std::optional<Budget> BudgetRow::draw_text(const Logger& log) {
  ImGui::InputText("##text", text_.data(), text_.size(), ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) return std::nullopt;
  const std::string_view text = trim(text_.data());
  if (text == std::exchange(first_text_, std::nullopt) || text.empty()) return std::nullopt;
  // A flag would take this as bytes, but nobody who types over "512 MiB" means that.
  if (parse_number<double>(text).value_or(0.0) > 0.0) {
    log.warning(fmt::format("the {0} is unchanged, as '{1}' has no unit. Type {1}M or {1}G.", label_, text));
    return std::nullopt;
  }
  try {
    return Budget::parse(text);
  } catch (const Error& error) {
    log.warning(fmt::format("the {} is unchanged: {}", label_, error.what()));
    return std::nullopt;
  }
}

}  // namespace tandem::engine
