#include "overlay/memory_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <tandem/compute/detail/device_calls.hpp>

#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t history_length = 100;

struct LedgerPart {
  std::string_view name;
  Bytes MemoryStats::* bytes;
  std::uint32_t color;
};
constexpr std::array<LedgerPart, 4> ledger_parts{{{"render", &MemoryStats::render, palette::purple},
                                                  {"shared", &MemoryStats::shared, palette::green},
                                                  {"compute", &MemoryStats::compute, palette::blue},
                                                  {"pool", &MemoryStats::pool, palette::slate}}};

float share_of(Bytes part, Bytes whole) {
  return static_cast<float>(part) / static_cast<float>(std::max<Bytes>(whole, 1));
}

/// Returns the top of a chart's scale. That is the budget, unless it is so large that the memory in use would
/// be too small to see.
Bytes chart_top(const MemoryStats& memory) {
  const Bytes used = std::max(memory.used(), memory.needed);
  return std::max(used, std::min(memory.budget, 2 * used));
}

void draw_ledger_bar(const MemoryStats& memory) {
  const widgets::Chart bar("ledger", 1.2f);
  widgets::tooltip(fmt::format(
      "{} of {} in use; the peak was {}.\nThe white mark is the budget. The amber one is the floor, {}, "
      "which cannot be evicted.",
      format_bytes(memory.used()), format_bytes(memory.budget), format_bytes(memory.peak),
      format_bytes(memory.floor)));
  const Bytes top = chart_top(memory) * 33 / 32;
  Bytes below = 0;
  for (const LedgerPart& part : ledger_parts) {
    bar.fill({share_of(below, top), 0.15f}, {share_of(below + memory.*part.bytes, top), 0.85f}, part.color);
    below += memory.*part.bytes;
  }
  for (const auto& [bytes, color] :
       {std::pair{memory.floor, palette::caution}, {memory.budget, palette::text}}) {
    bar.fill({share_of(bytes, top) - bar.pixel().x, 0.0f}, {share_of(bytes, top) + bar.pixel().x, 1.0f},
             color);
  }
}

/// Draws a logarithmic slider and an "auto" checkbox. Returns the new budget if the user has changed either.
std::optional<Budget> budget_row(const char* label, Bytes current, Bytes floor, Bytes capacity,
                                 bool is_automatic) {
  std::optional<Budget> asked;
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::PushID(label);
  widgets::row(label);
  ImGui::SetNextItemWidth(-(ImGui::GetFrameHeight() + ImGui::CalcTextSize("auto").x +
                            style.ItemInnerSpacing.x + style.ItemSpacing.x));
  const auto position_of = [](Bytes bytes) { return std::log2(1.0f + share_of(bytes, mib)); };
  const float end = position_of(std::max({capacity, current, mib}));
  float position = position_of(current);
  if (ImGui::SliderFloat("##size", &position, 0.0f, end, "",
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
    asked = static_cast<Bytes>(std::round(std::exp2(position) - 1.0f)) * mib;
  }

  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float travel = high.x - low.x - style.GrabMinSize - 4.0f;
  const float floor_x =
      std::round(low.x + 2.0f + style.GrabMinSize / 2.0f + travel * std::min(position_of(floor) / end, 1.0f));
  const std::string size = format_bytes(current);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (floor != 0)
    list.AddRectFilled({low.x, high.y - style.FramePadding.y}, {floor_x, high.y}, palette::caution);
  list.AddText({std::round((low.x + high.x - ImGui::CalcTextSize(size.c_str()).x) / 2.0f),
                low.y + style.FramePadding.y},
               palette::text, size.c_str());

  ImGui::SameLine();
  if (ImGui::Checkbox("auto", &is_automatic)) asked = is_automatic ? Budget() : Budget(current);
  ImGui::PopID();
  return asked;
}

}  // namespace

void MemoryPanel::observe(const Device& device) {
  const Milliseconds now = detail::journal_of(device).now();
  if (!history_.empty() && now - observed_at_ < Milliseconds(100)) return;
  observed_at_ = now;
  if (history_.size() == history_length) history_.pop_front();
  history_.push_back(device.stats());
}

void MemoryPanel::draw(Device& device, const RecentFrames& recent) {
  const MemoryStats memory = device.stats();
  const MemoryOptions& options = device.memory_options();
  if (const auto asked =
          budget_row("budget", memory.budget, memory.floor, memory.capacity, options.budget.is_automatic())) {
    device.set_budget(*asked);
  }
  if (const auto asked = budget_row("host budget", memory.host_budget, 0, memory.host_capacity,
                                    options.host_budget.is_automatic())) {
    device.set_host_budget(*asked);
  }
  const std::array policies{std::string(to_string(Policy::forecast)), std::string(to_string(Policy::lru))};
  int policy = static_cast<int>(memory.policy);
  widgets::row("policy");
  if (widgets::choice(policies, policy)) device.set_policy(static_cast<Policy>(policy));

  draw_ledger_bar(memory);
  std::vector<widgets::Swatch> legend;
  legend.reserve(ledger_parts.size() + 2);
  for (const LedgerPart& part : ledger_parts)
    legend.push_back({part.color, part.name, format_bytes(memory.*part.bytes)});
  legend.push_back({palette::orange, "on host", format_bytes(memory.host)});
  legend.push_back({palette::red, "on disk", format_bytes(memory.disk)});
  if (memory.other_card != 0) legend.push_back({palette::silver, "GL card", format_bytes(memory.other_card)});
  widgets::swatches(legend);
  draw_history();
  const bool is_tight = memory.needed > memory.budget || memory.budget_cause == BudgetCause::floor;
  widgets::paragraph(explain_budget(memory, recent), is_tight ? palette::caution : palette::good);
}

void MemoryPanel::draw_history() const {
  const widgets::Chart chart("ledger over time", 3.0f);
  widgets::tooltip(
      "The ledger over time. The white line is the budget; what lies above it has been evicted.");
  Bytes top = 0;
  for (const MemoryStats& memory : history_)
    top = std::max({top, chart_top(memory), memory.used() + memory.host + memory.disk});
  top += top / 16;

  const float width = 1.0f / static_cast<float>(history_length);
  float x = 1.0f - width * static_cast<float>(history_.size());
  for (const MemoryStats& memory : history_) {
    Bytes below = 0;
    const auto stack = [&](Bytes bytes, std::uint32_t color) {
      chart.fill({x, share_of(below, top)}, {x + width, share_of(below + bytes, top)}, color);
      below += bytes;
    };
    for (const LedgerPart& part : ledger_parts) stack(memory.*part.bytes, part.color);
    stack(memory.host, palette::orange);
    stack(memory.disk, palette::red);
    const float budget = share_of(memory.budget, top);
    chart.fill({x, budget}, {x + width, budget + chart.pixel().y}, palette::text);
    x += width;
  }
  chart.caption(format_bytes(top));
}

}  // namespace tandem::engine
