#include "cloud/number_rows.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include <tandem/engine/widgets.hpp>

namespace tandem::viewer {

bool edit_number(const char* id, double& value, double span) {
  const double step = std::clamp(std::isnormal(span) ? std::abs(span) / 400 : 0.01, 1e-30, 1e30);
  const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(step))));
  const std::string format =
      decimals <= 9 && std::abs(value) < 1e10 ? fmt::format("%.{}f", decimals) : "%.6g";
  double edited = value;
  ImGui::DragScalar(id, ImGuiDataType_Double, &edited, static_cast<float>(step), nullptr, nullptr,
                    format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
  // No point lies farther out, and differences stay finite.
  const bool has_changed = edited != value && std::abs(edited) <= 1e300;
  if (has_changed) value = edited;
  return has_changed;
}

bool edit_range(const std::string& label, std::string_view help, ValueRange& range, double span) {
  widgets::row(label, fmt::format("{} Drag a number, or double-click it to type.", help));
  ImGui::PushID(label.c_str());
  const float width = widgets::share_of_row(2);
  const auto edit_end = [&](const char* name, double& end) {
    ImGui::PushID(name);
    ImGui::SetNextItemWidth(width);
    const bool has_changed = edit_number("##value", end, span);
    ImGui::PopID();
    return has_changed;
  };
  const bool has_new_start = edit_end("from", range.min);
  ImGui::SameLine();
  const bool has_new_end = edit_end("to", range.max);
  ImGui::PopID();
  return has_new_start || has_new_end;
}

}  // namespace tandem::viewer
