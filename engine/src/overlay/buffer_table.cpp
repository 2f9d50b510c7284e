#include "overlay/buffer_table.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <cfloat>

#include <tandem/compute/detail/device_calls.hpp>

#include "overlay/widgets.hpp"
#include "util/buffer_location.hpp"

namespace tandem::engine {
namespace {

std::uint32_t place_color(const BufferInfo& row) {
  if (row.charge) return *row.charge == Charge::shared ? palette::green : palette::purple;
  if (row.place == Place::device) return palette::blue;
  return row.place == Place::host ? palette::orange : row.place == Place::disk ? palette::red : palette::dim;
}

}  // namespace

void BufferTable::draw(Device& device, float left) {
  if (!open) {
    rows_ = {};
    return;
  }
  const float font = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({left, ImGui::GetStyle().WindowPadding.y}, ImGuiCond_Appearing);
  ImGui::SetNextWindowSize({34.0f * font, 24.0f * font}, ImGuiCond_Appearing);
  if (ImGui::Begin(fmt::format("Buffers: {} of {}###buffers", rows_.size(), rows_.total()).c_str(), &open)) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##filter", "part of a name, or a place", filter_.data(), filter_.size());
    if (ImGui::BeginTable("buffers", 5,
                          ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_Sortable)) {
      constexpr ImGuiTableColumnFlags number =
          ImGuiTableColumnFlags_WidthFixed | ImGuiTableColumnFlags_PreferSortDescending;
      ImGui::TableSetupColumn("name");
      ImGui::TableSetupColumn("place", ImGuiTableColumnFlags_WidthFixed, 4.0f * font);
      ImGui::TableSetupColumn("size", number | ImGuiTableColumnFlags_DefaultSort, 5.0f * font);
      ImGui::TableSetupColumn("restores", number, 5.0f * font);
      ImGui::TableSetupColumn("pin", number, 2.6f * font);
      ImGui::TableSetupScrollFreeze(0, 1);
      ImGui::TableHeadersRow();

      const ImGuiTableColumnSortSpecs& sorting = *ImGui::TableGetSortSpecs()->Specs;
      rows_.update(device, {filter_.data(), static_cast<BufferColumn>(sorting.ColumnIndex),
                            sorting.SortDirection == ImGuiSortDirection_Descending});
      draw_rows(device);
      ImGui::EndTable();
    }
  }
  ImGui::End();
}

void BufferTable::draw_rows(Device& device) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.0f, 0.0f});
  ImGui::PushStyleColor(ImGuiCol_FrameBg, palette::slate);
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(rows_.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      BufferInfo& row = rows_[i];
      const auto cell = [](std::string_view words, std::uint32_t color = palette::text) {
        ImGui::TableNextColumn();
        widgets::text(words, color);
      };
      cell(row.name);
      cell(location_name(row), place_color(row));
      cell(format_bytes(row.bytes));
      cell(row.charge ? std::string() : std::to_string(row.restores));
      ImGui::TableNextColumn();
      ImGui::PushID(static_cast<int>(row.id));
      if (!row.charge && ImGui::Checkbox("##pin", &row.pinned)) {
        rows_.restart();
        try {
          detail::set_pinned(device, row.id, row.pinned);
        } catch (const Error& error) {
          row.pinned = false;
          device.log().warning(error.what());
        }
      }
      ImGui::PopID();
    }
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
}

}  // namespace tandem::engine
