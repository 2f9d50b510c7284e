#include "overlay/transfer_editor.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include <tandem/engine/view_memory.hpp>

#include "overlay/widgets.hpp"
#include "util/axis_ticks.hpp"
#include "util/transfer_stops.hpp"

namespace tandem::engine {
namespace {

// Converts between the screen and a stop's value and opacity. Height is the square root of opacity, because
// the faint end needs the most room.
struct GraphArea {
  glm::vec2 corner;
  glm::vec2 size;
  ValueRange axis;
  Scale spacing;

  glm::vec2 place(double value, float opacity) const {
    const double start = spacing.forward(axis.min);
    const double share = (spacing.forward(value) - start) / (spacing.forward(axis.max) - start);
    return corner + size * glm::vec2(std::max(share, 0.0), 1.0f - std::sqrt(opacity));
  }
  double value_at(float x) const {
    const double share = std::clamp(double{x - corner.x} / size.x, 0.0, 1.0);
    return spacing.inverse(std::lerp(spacing.forward(axis.min), spacing.forward(axis.max), share));
  }
  float opacity_at(float y) const {
    return std::pow(std::clamp(1.0f - (y - corner.y) / size.y, 0.0f, 1.0f), 2.0f);
  }
};

int digits_along(ValueRange axis) {
  return std::max(digits_for(std::max(std::abs(axis.min), std::abs(axis.max)), (axis.max - axis.min) / 1e3),
                  5);
}

ImVec2 on_screen(glm::vec2 point) { return {point.x, point.y}; }

ImU32 stop_color(Color color, float opacity) {
  return ImGui::GetColorU32({color.red, color.green, color.blue, opacity});
}

// The histogram is logarithmic, since the background's count would otherwise dwarf all the others.
void draw_graph(const GraphArea& area, const Histogram& histogram, const TransferFunction& transfer) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 end = area.corner + area.size;
  list.AddRectFilled(on_screen(area.corner), on_screen(end), ImGui::GetColorU32(ImGuiCol_FrameBg));
  constexpr int columns = 128;
  const float width = area.size.x / columns;
  std::array<float, columns> heights{};
  for (int i = 0; i < columns; ++i) {
    const float left = area.corner.x + static_cast<float>(i) * width;
    heights[i] = std::log1p(
        static_cast<float>(histogram.count_between(area.value_at(left), area.value_at(left + width))));
  }
  const float tallest = std::max(std::ranges::max(heights), 1.0f);
  std::array<ImVec2, columns> curve{};
  for (int i = 0; i < columns; ++i) {
    const float left = area.corner.x + static_cast<float>(i) * width;
    const double value = area.value_at(left + width / 2);
    const Color color = transfer.at(value);
    curve[i] = on_screen(area.place(value, color.alpha));
    list.AddRectFilled({left, end.y - area.size.y * heights[i] / tallest}, {left + width, end.y},
                       ImGui::GetColorU32(ImGuiCol_Text, 0.22f));
    list.AddRectFilled({left, curve[i].y}, {left + width, end.y}, stop_color(color, 0.6f));
  }
  list.AddPolyline(curve.data(), columns, ImGui::GetColorU32(ImGuiCol_Text), 0, 1.0f);
}

// The numbers of the values lie under the graph, and those of the opacity within its left edge.
void draw_numbers(const GraphArea& area, float grip, float scale) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 end = area.corner + area.size;
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text, 0.8f);
  const ImU32 rule = ImGui::GetColorU32(ImGuiCol_Text, 0.15f);
  for (const float opacity : {0.01f, 0.1f, 0.5f, 1.0f}) {
    const float y = area.place(area.axis.min, opacity).y;
    list.AddLine({area.corner.x, y}, {end.x, y}, rule);
    const float top = std::clamp(y - ImGui::GetFontSize() / 2, area.corner.y, end.y);
    list.AddText({area.corner.x + grip, top}, ink, fmt::format("{:g}", opacity).c_str());
  }
  float taken = area.corner.x - grip;
  for (const Tick& tick : axis_ticks({area.axis, area.spacing}, {}, {area.size.x, 0}, scale)) {
    const float x = area.corner.x + area.size.x * tick.share;
    list.AddLine({x, end.y}, {x, end.y + grip * (tick.text.empty() ? 0.5f : 1.0f)}, ink);
    const float width = ImGui::CalcTextSize(tick.text.c_str()).x;
    const float left = std::min(std::max(x - width / 2, area.corner.x - grip), end.x + grip - width);
    if (tick.text.empty() || left < taken) continue;
    list.AddText({left, end.y + grip}, ink, tick.text.c_str());
    taken = left + width + grip;
  }
}

}  // namespace

void draw_transfer_editors(std::span<const EditableTransfer> transfers, float scale, TransferEdits& edits) {
  for (const EditableTransfer& transfer : transfers) {
    ViewMemory& memory = *transfer.memory;
    ImGui::PushID(&memory);
    if (widgets::section("Transfer function", "The colour and opacity that a volume gives each value.",
                         transfer.starts_open))
      memory.get<TransferEditor>().show(memory.get<EditedTransfer>(), *transfer.histogram(),
                                        memory.get<Scale>(), scale, edits);
    ImGui::PopID();
  }
}

void TransferEditor::show(EditedTransfer& transfer, const Histogram& histogram, Scale spacing, float scale,
                          TransferEdits& edits) {
  transfer_ = &transfer;
  if (current().stops.empty()) return;
  const std::pair before(current(), transfer.is_edited());
  show_graph(histogram, spacing, scale);
  show_selected_stop();
  show_buttons(histogram);
  if (std::pair(current(), transfer.is_edited()) != before) transfer.save_to(edits);
}

void TransferEditor::show_graph(const Histogram& histogram, Scale spacing, float scale) {
  const float grip = 5.0f * scale;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const glm::vec2 size(std::max(ImGui::GetContentRegionAvail().x, 8 * grip), 100.0f * scale);
  ImGui::InvisibleButton("graph", on_screen(size));
  if (!ImGui::IsItemActive()) {
    ValueBounds span = histogram.bounds();
    span.include({current().range().min, current().range().max});
    if (spacing.kind == Scale::Kind::log && span.min <= 0) {
      const auto positive = std::ranges::upper_bound(current().stops, 0.0, {}, &TransferStop::value);
      span.min = positive != current().stops.end() ? positive->value : 1.0;
    }
    axis_ = {span.min, span.max > span.min ? span.max : span.min + std::max(std::abs(span.min), 1.0)};
  }
  const GraphArea area{glm::vec2(corner.x, corner.y) + grip, size - 2 * grip, axis_, spacing};
  const glm::vec2 mouse(ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y);
  const auto distance_to = [&](const TransferStop& stop) {
    return glm::distance(mouse, area.place(stop.value, stop.color.alpha));
  };
  const auto nearest = std::ranges::min_element(current().stops, {}, distance_to) - current().stops.begin();
  const bool is_on_stop = distance_to(current().stops[nearest]) < 2 * grip;

  if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && is_on_stop && current().stops.size() > 2) {
    std::vector<TransferStop>& stops = edit().stops;
    stops.erase(stops.begin() + nearest);
  } else if (ImGui::IsItemClicked() && is_on_stop) {
    selected_ = nearest;
  } else if (ImGui::IsItemClicked()) {
    TransferStop added{area.value_at(mouse.x), current().at(area.value_at(mouse.x))};
    added.color.alpha = area.opacity_at(mouse.y);
    std::vector<TransferStop>& stops = edit().stops;
    const auto place =
        stops.insert(std::ranges::upper_bound(stops, added.value, {}, &TransferStop::value), added);
    selected_ = place - stops.begin();
  }
  selected_ = std::min(selected_, current().stops.size() - 1);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2.0f)) {
    edit().stops[selected_].color.alpha = area.opacity_at(mouse.y);
    move_selected_stop(area.value_at(mouse.x));
  } else if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
    ImGui::SetTooltip("%s", fmt::format("{:.{}g}\nDrag a stop, click to add one, right-click to remove one.",
                                        area.value_at(mouse.x), digits_along(axis_))
                                .c_str());
  }

  draw_graph(area, histogram, current());
  draw_numbers(area, grip, scale);
  ImGui::Dummy({size.x, ImGui::GetFontSize()});
  for (std::size_t i = 0; i < current().stops.size(); ++i) {
    const auto& [value, color] = current().stops[i];
    const ImVec2 center = on_screen(area.place(value, color.alpha));
    ImGui::GetWindowDrawList()->AddCircleFilled(
        center, grip, ImGui::GetColorU32(i == selected_ ? ImGuiCol_Text : ImGuiCol_WindowBg));
    ImGui::GetWindowDrawList()->AddCircleFilled(center, 0.7f * grip, stop_color(color, 1.0f));
  }
}

void TransferEditor::move_selected_stop(double value) {
  std::vector<TransferStop>& stops = edit().stops;
  if (selected_ > 0) value = std::max(value, stops[selected_ - 1].value);
  if (selected_ + 1 < stops.size()) value = std::min(value, stops[selected_ + 1].value);
  if (std::isfinite(value)) stops[selected_].value = value;
}

void TransferEditor::show_selected_stop() {
  TransferStop stop = current().stops[selected_];
  std::array channels = {stop.color.red, stop.color.green, stop.color.blue};
  bool changed = ImGui::ColorEdit3("##colour", channels.data(), ImGuiColorEditFlags_NoInputs);
  widgets::tooltip("The colour of the selected stop.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 2);
  changed |= ImGui::DragScalar("##value", ImGuiDataType_Double, &stop.value,
                               static_cast<float>(std::min((axis_.max - axis_.min) / 500, 1e30)), nullptr,
                               nullptr, fmt::format("at %.{}g", digits_along(axis_)).c_str(),
                               ImGuiSliderFlags_NoRoundToFormat);
  widgets::tooltip("The value of the selected stop. Drag it, or Ctrl+click to type it.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1.0f);
  changed |= ImGui::SliderFloat("##opacity", &stop.color.alpha, 0.0f, 1.0f, "opacity %.3f",
                                ImGuiSliderFlags_AlwaysClamp);
  widgets::tooltip("The opacity of the selected stop. Ctrl+click to type it.");
  if (!changed) return;
  edit().stops[selected_].color = {channels[0], channels[1], channels[2], stop.color.alpha};
  move_selected_stop(stop.value);
}

void TransferEditor::show_buttons(const Histogram& histogram) {
  if (ImGui::Button("Preset")) ImGui::OpenPopup("presets");
  widgets::tooltip("Replaces the function with one that is fitted to the histogram.");
  if (ImGui::BeginPopup("presets")) {
    for (std::size_t i = 0; i < transfer_preset_names().size(); ++i) {
      if (ImGui::Selectable(std::string(transfer_preset_names()[i]).c_str())) {
        edit() = fit_preset(static_cast<TransferPreset>(i), histogram);
      }
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (ImGui::Button("Copy")) ImGui::SetClipboardText(current().to_string().c_str());
  widgets::tooltip("Copies it as text, for --transfer or TransferFunction::parse.");
  if (!transfer_->is_edited()) return;
  ImGui::SameLine();
  if (ImGui::Button("Reset")) transfer_->reset();
  widgets::tooltip("Goes back to the program's own function.");
}

}  // namespace tandem::engine
