#include "overlay/buffer_table.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cfloat>

#include <tandem/core/text.hpp>

#include "output/report.hpp"
#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

/// By name, but with "tile[9]" before "tile[10]".
bool name_precedes(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  const auto digits = [](auto from, auto end) {
    return std::find_if(from, end, [](char c) { return c < '0' || c > '9'; }) - from;
  };
  const bool in_number = in_a != a.begin() && digits(in_a - 1, in_a) != 0;
  const auto a_digits = digits(in_a, a.end());
  const auto b_digits = digits(in_b, b.end());
  if (a_digits != b_digits && (in_number || std::min(a_digits, b_digits) > 0)) return a_digits < b_digits;
  return a < b;
}

/// What orders the rows in any column but the name.
std::uint64_t sort_key(const BufferInfo& row, BufferColumn column) {
  switch (column) {
    case BufferColumn::place:
      return row.charge ? 256 + static_cast<std::uint64_t>(*row.charge)
                        : static_cast<std::uint64_t>(row.place);
    case BufferColumn::size: return row.bytes;
    case BufferColumn::restores: return row.restores;
    default: return row.pinned ? 1 : 0;
  }
}

std::uint32_t place_color(const BufferInfo& row) {
  if (row.charge) return *row.charge == Charge::shared ? palette::green : palette::purple;
  if (row.place == Place::device) return palette::blue;
  return row.place == Place::host ? palette::orange : row.place == Place::disk ? palette::red : palette::dim;
}

}  // namespace

std::vector<std::uint32_t> arrange_rows(const std::vector<BufferInfo>& rows, std::string_view filter,
                                        BufferColumn column, bool descending) {
  const std::string wanted = to_lower(trim(filter));
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    if (wanted.empty() || whereabouts(rows[i]) == wanted ||
        to_lower(rows[i].name).find(wanted) != std::string::npos)
      order.push_back(i);
  }
  const auto sort_by = [&](const auto& precedes) {
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
      return descending ? precedes(b, a) : precedes(a, b);
    });
  };
  if (column == BufferColumn::name) {
    sort_by([&](std::uint32_t a, std::uint32_t b) { return name_precedes(rows[a].name, rows[b].name); });
  } else {
    // Keys that lie together in memory sort several times faster than the rows.
    std::vector<std::uint64_t> keys(rows.size());
    for (const std::uint32_t i : order) keys[i] = sort_key(rows[i], column);
    sort_by([&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
  }
  return order;
}

void BufferTable::draw(Device& device, float left) {
  if (!open) {
    rows_ = std::vector<BufferInfo>();
    order_.clear();
    renew_at_ = {};
    return;
  }
  const float font = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({left, ImGui::GetStyle().WindowPadding.y}, ImGuiCond_Appearing);
  ImGui::SetNextWindowSize({34.0f * font, 24.0f * font}, ImGuiCond_Appearing);
  if (ImGui::Begin(fmt::format("Buffers: {} of {}###buffers", order_.size(), rows_.size()).c_str(), &open)) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool filter_changed =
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

      ImGuiTableSortSpecs& sorting = *ImGui::TableGetSortSpecs();
      const Milliseconds start = device.journal().now();
      const bool renews = start >= renew_at_;
      if (renews) rows_ = device.buffers();
      if (renews || filter_changed || sorting.SpecsDirty) {
        order_ = arrange_rows(rows_, filter_.data(), static_cast<BufferColumn>(sorting.Specs->ColumnIndex),
                              sorting.Specs->SortDirection == ImGuiSortDirection_Descending);
        sorting.SpecsDirty = false;
      }
      // Renewing takes at most a hundredth of the time.
      if (renews) renew_at_ = start + std::max(Milliseconds(200), 100.0 * (device.journal().now() - start));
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
  visible.Begin(static_cast<int>(order_.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      BufferInfo& row = rows_[order_[i]];
      const auto cell = [](std::string_view words, std::uint32_t color = palette::text) {
        ImGui::TableNextColumn();
        widgets::text(words, color);
      };
      cell(row.name);
      cell(whereabouts(row), place_color(row));
      cell(format_bytes(row.bytes));
      cell(row.charge ? std::string() : std::to_string(row.restores));
      ImGui::TableNextColumn();
      ImGui::PushID(static_cast<int>(row.id));
      if (!row.charge && ImGui::Checkbox("##pin", &row.pinned)) {
        try {
          device.set_pinned(row.id, row.pinned);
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
