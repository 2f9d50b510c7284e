#include "overlay/memory_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <tandem/compute/detail/device_calls.hpp>

#include "overlay/explanations.hpp"
#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t history_length = 100;

struct LedgerPart {
  std::string_view name;
  Bytes MemoryStats::* bytes;
  std::uint32_t color;
  std::string_view help;
};
/// The first four are on the device, and count against the budget.
constexpr std::array<LedgerPart, 6> ledger_parts{
    {{"render", &MemoryStats::render, palette::render,
      "Device memory that only GL uses. It is never evicted."},
     {"shared", &MemoryStats::shared, palette::shared,
      "Device memory that kernels and GL both use. It is never evicted."},
     {"compute", &MemoryStats::compute, palette::compute, "The managed buffers that are on the device now."},
     {"pool", &MemoryStats::pool, palette::pool,
      "Device memory that is kept for reuse, and freed when it is needed."},
     {"on host", &MemoryStats::host, palette::host,
      "Copies of buffers in the host's memory, within the host budget."},
     {"on disk", &MemoryStats::disk, palette::disk,
      "Buffers that were spilled, as the host budget had no room."}}};
constexpr std::size_t parts_on_device = 4;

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
  const widgets::Chart bar("ledger", 1.0f);
  if (widgets::wants_tooltip())
    widgets::readout(fmt::format(
        "{} of {} in use; the peak was {}.\nThe white mark is the budget. The amber one is the floor, {}, "
        "which cannot be evicted.",
        format_bytes(memory.used()), format_bytes(memory.budget), format_bytes(memory.peak),
        format_bytes(memory.floor)));
  const Bytes top = chart_top(memory) * 33 / 32;
  Bytes below = 0;
  for (const LedgerPart& part : std::span(ledger_parts).first(parts_on_device)) {
    bar.fill({share_of(below, top), 0.15f}, {share_of(below + memory.*part.bytes, top), 0.85f}, part.color);
    below += memory.*part.bytes;
  }
  const Bytes occupied = memory.used() - memory.pool;
  bar.fill({share_of(occupied - memory.packed, top), 0.15f}, {share_of(occupied, top), 0.85f},
           palette::packed_copies);
  bar.mark(share_of(memory.floor, top), palette::caution);
  bar.mark(share_of(memory.budget, top), palette::text);
}

}  // namespace

void MemoryPanel::observe(const Device& device) {
  const Milliseconds now = detail::journal_of(device).now();
  if (!history_.empty() && now - observed_at_ < Milliseconds(100)) return;
  observed_at_ = now;
  if (history_.size() == history_length) history_.pop_front();
  history_.push_back(device.stats());
}

void MemoryPanel::draw(Device& device, std::optional<Milliseconds> time_per_byte) {
  const MemoryStats memory = device.stats();
  const MemoryOptions& options = device.memory_options();
  if (const auto asked = budget_.draw(
          {memory.budget, memory.floor, memory.capacity, options.budget.is_automatic()}, device.log()))
    device.set_budget(*asked);
  if (const auto asked = host_budget_.draw({memory.host_budget * std::max(options.host_sharers, 1U), 0,
                                            memory.host_capacity, options.host_budget.is_automatic()},
                                           device.log()))
    device.set_host_budget(*asked);
  const std::array policies{std::string(to_string(Policy::forecast)), std::string(to_string(Policy::lru))};
  constexpr std::string_view policy_help =
      "Which buffer is evicted: with forecast, the one whose next use is expected last; with lru, the one "
      "used "
      "longest ago.";
  int policy = static_cast<int>(memory.policy);
  widgets::row("policy", policy_help);
  if (widgets::choice(policies, policy)) device.set_policy(static_cast<Policy>(policy));
  widgets::tooltip(policy_help);
  if (const auto asked = chart_.draw(device, time_per_byte)) device.set_budget(*asked);

  draw_ledger_bar(memory);
  draw_history();
  std::vector<widgets::Swatch> legend;
  legend.reserve(ledger_parts.size() + 3);
  for (const LedgerPart& part : ledger_parts)
    legend.push_back({part.color, part.name, format_bytes(memory.*part.bytes), part.help});
  if (memory.saved_by_packing != 0) {
    legend.push_back({palette::packed_copies, "packed", format_bytes(memory.packed),
                      "The part of compute that holds packed copies."});
    legend.push_back({0, "saved", format_bytes(memory.saved_by_packing),
                      "How much smaller the packed copies are than their contents, wherever they lie."});
  }
  if (memory.other_card != 0) {
    legend.push_back({palette::other_card, "GL card", format_bytes(memory.other_card),
                      "GL's memory on another card, which does not count against the budget."});
  }
  widgets::swatches(legend);
  for (const std::string& note :
       {explain_budget_cause(memory, options), explain_disk(memory, options, device.info())}) {
    if (!note.empty()) widgets::paragraph(note, palette::caution);
  }
}

void MemoryPanel::draw_history() const {
  const widgets::Chart chart("ledger over time", 2.4f);
  if (!chart.is_visible()) return;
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
    const float budget = share_of(memory.budget, top);
    chart.fill({x, budget}, {x + width, budget + chart.pixel().y}, palette::text);
    x += width;
  }
  chart.caption(format_bytes(top));
}

}  // namespace tandem::engine
