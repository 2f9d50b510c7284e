#include "rank_table.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>

#include <tandem/engine/widgets.hpp>

namespace tandem::cluster {
namespace {

void draw_rank(int rank, const RankStatus& status, bool is_slowest) {
  const MemoryStats& memory = status.memory;
  const std::string details = fmt::format(
      "Rank {} on {}, device {}\nIt uses {} of a budget of {}, with {} on the host and {} on the disk.\n"
      "It sent {}, and combining the picture took {:.1f} ms.",
      rank, status.host, status.device, format_bytes(memory.used()), format_bytes(memory.budget),
      format_bytes(memory.host), format_bytes(memory.disk), format_bytes(status.sent),
      status.combining.count());
  ImGui::TableNextColumn();
  widgets::line(fmt::format("{} {}", rank, status.host));
  widgets::tooltip(details);
  for (const Bytes bytes : {memory.used(), memory.host + memory.disk}) {
    ImGui::TableNextColumn();
    widgets::line("", format_bytes(bytes));
    widgets::tooltip(details);
  }
  ImGui::TableNextColumn();
  widgets::line("", fmt::format("{:.1f}", status.busy.count()),
                is_slowest ? widgets::caution : widgets::plain);
  widgets::tooltip(details);
}

}  // namespace

void draw_rank_table(std::span<const RankStatus> ranks) {
  constexpr std::array headings{"rank", "device", "evicted", "busy, ms"};
  if (!widgets::section(
          "Ranks",
          "Each rank's memory, and the time of the last frame that it did not spend waiting for others.",
          true) ||
      !ImGui::BeginTable("ranks", headings.size(), ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame))
    return;
  for (const std::string_view heading : headings) {
    ImGui::TableNextColumn();
    if (heading == headings.front()) {
      widgets::text(heading, widgets::dim);
    } else {
      widgets::line("", heading, widgets::dim);
    }
  }
  const auto slowest = std::ranges::max_element(ranks, {}, &RankStatus::busy) - ranks.begin();
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(ranks.size()));
  while (visible.Step()) {
    for (int rank = visible.DisplayStart; rank < visible.DisplayEnd; ++rank)
      draw_rank(rank, ranks[rank], rank == slowest);
  }
  ImGui::EndTable();
}

}  // namespace tandem::cluster
