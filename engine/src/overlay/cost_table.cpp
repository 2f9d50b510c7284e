#include "overlay/cost_table.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <vector>

#include "overlay/explanations.hpp"
#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t top_costs = 5;
constexpr std::array<widgets::Column, 4> cost_columns{
    {{"name", "A kernel, a view, or a kind of transfer."},
     {"kind", "A view's time includes that of its kernels, which also have rows of their own.", 3.4f},
     {"calls", "Launches, draw calls or transfers in a frame.", 2.9f, true},
     {"time", "Its time in a frame, as the mean of the last half second.", 3.7f, true}}};

bool cost_precedes(const Cost& a, const Cost& b, std::size_t column) {
  switch (column) {
    case 0: return a.name < b.name;
    case 1: return a.kind < b.kind;
    case 2: return a.calls < b.calls;
    default: return a.time < b.time;
  }
}

std::string describe_cost(const Cost& cost) {
  const std::string start = fmt::format("{}: {} a frame", subject_of(cost), format_time(cost.time));
  switch (cost.kind) {
    case CostKind::kernel: return start + " on the device.";
    case CostKind::view: return start + " in its kernels and GL calls.";
    case CostKind::transfer:
      return fmt::format("{} that no kernel overlapped, to move {}.", start, format_bytes(cost.bytes));
    default:
      return start + (cost.name == "program" ? " outside Tandem, which is mostly the program's own host code."
                                             : " in GL's passes over the whole picture, and the overlay.");
  }
}

void draw_cost(const Cost& cost, Milliseconds dearest) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto share = static_cast<float>(cost.time / std::max(dearest, Milliseconds(1e-6)));
  ImGui::GetWindowDrawList()->AddRectFilled(
      corner, {corner.x + share * ImGui::GetContentRegionAvail().x, corner.y + ImGui::GetFontSize()},
      palette::packed(0xFFFFFF, 0x24));
  const auto explain = [&] {
    if (widgets::wants_tooltip()) widgets::readout(describe_cost(cost));
  };
  widgets::line(cost.name);
  explain();
  ImGui::TableNextColumn();
  widgets::line(to_string(cost.kind), {}, palette::dim);
  explain();
  widgets::number_cell(cost.calls == 0.0 ? ""
                                         : fmt::format("{:.{}f}", cost.calls, cost.calls < 0.95 ? 2 : 0));
  explain();
  widgets::number_cell(format_time(cost.time));
  explain();
}

}  // namespace

std::string subject_of(const Cost& cost) {
  if (cost.kind == CostKind::kernel) return fmt::format("kernel '{}'", cost.name);
  return cost.name;
}

void CostTable::draw(std::span<const Cost> costs) {
  if (!ImGui::BeginTable("costs", cost_columns.size(),
                         ImGuiTableFlags_Sortable | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX))
    return;
  const widgets::Sorting sorting = widgets::headings(cost_columns, 3);
  std::vector<const Cost*> rows;
  rows.reserve(costs.size());
  for (const Cost& cost : costs) rows.push_back(&cost);
  std::ranges::stable_sort(rows, [&](const Cost* a, const Cost* b) {
    return sorting.descending ? cost_precedes(*b, *a, sorting.column) : cost_precedes(*a, *b, sorting.column);
  });
  first_name_ = rows.empty() ? "" : rows.front()->name;
  // Empty rows keep what follows from moving as the costs come and go.
  const std::size_t shown = shows_all_ ? std::max(rows.size(), top_costs) : top_costs;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i < rows.size()) {
      draw_cost(*rows[i], costs.front().time);
    } else {
      ImGui::TableNextRow();
      widgets::number_cell("");
    }
  }
  ImGui::EndTable();

  ImGui::Checkbox("##all", &shows_all_);
  widgets::tooltip("Shows every row, and not only the first five.");
  ImGui::SameLine();
  widgets::text(fmt::format("show all {}", rows.size()), palette::dim);
}

}  // namespace tandem::engine
