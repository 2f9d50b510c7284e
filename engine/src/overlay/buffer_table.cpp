#include "overlay/buffer_table.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <span>

#include "overlay/explanations.hpp"
#include "overlay/widgets.hpp"
#include "util/buffer_location.hpp"

namespace tandem::engine {
namespace {

/// In the order of BufferColumn.
constexpr std::array<widgets::Column, 7> buffer_columns{
    {{"name", "Buffers whose names differ only in their numbers are one group, which a click opens."},
     {"place", "Where the contents are now. Render and shared memory is always on the device.", 3.3f},
     {"size", "The bytes of the buffer, or of the whole group.", 4.1f, true},
     {"restores", "How often it has been brought back to the device.", 4.6f, true},
     {"write-backs", "How often it had changed when it was evicted, and so had to be copied.", 5.9f, true},
     {"priority", "A buffer is evicted only when none of lower priority can be.", 4.1f, true},
     {"pin", "A pinned buffer stays on the device.", 2.3f, true}}};

std::uint32_t color_of_place(Place place) {
  if (place == Place::device) return palette::compute;
  if (place == Place::packed) return palette::packed_copies;
  return place == Place::host ? palette::host : place == Place::disk ? palette::disk : palette::dim;
}

std::uint32_t location_color(const BufferInfo& row) {
  if (!row.charge) return color_of_place(row.place);
  if (*row.charge == Charge::other_card) return palette::other_card;
  return *row.charge == Charge::shared ? palette::shared : palette::render;
}

/// Draws a bar that shows how a group's bytes are spread over the places.
void draw_places(const BufferGroup& group) {
  const widgets::Chart bar("places", 1.0f);
  std::string text;
  float x = 0.0f;
  for (const Place place :
       {Place::device, Place::packed, Place::host, Place::disk, Place::source, Place::zeros}) {
    const Bytes bytes = group.bytes_in.at(static_cast<std::size_t>(place));
    if (bytes == 0) continue;
    const float width = static_cast<float>(bytes) / static_cast<float>(group.sum.bytes);
    bar.fill({x, 0.15f}, {x + width, 0.85f}, color_of_place(place));
    x += width;
    text += fmt::format("{}{}: {}", text.empty() ? "" : "\n", to_string(place), format_bytes(bytes));
  }
  widgets::tooltip(text);
}

/// Returns the priority that the user has chosen from a list, if any.
std::optional<Priority> draw_priority(std::optional<Priority> current) {
  std::optional<Priority> chosen;
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::BeginCombo("##priority", current ? priority_name(*current) : "mixed",
                        ImGuiComboFlags_NoArrowButton)) {
    for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
      if (ImGui::Selectable(priority_name(priority), priority == current)) chosen = priority;
    }
    ImGui::EndCombo();
  }
  return chosen;
}

}  // namespace

void BufferTable::draw(const Device& device, BufferChoices& choices) {
  if (!open) {
    rows_ = {};
    return;
  }
  const std::string title = fmt::format("Buffers: {} of {}###buffers", rows_.passed(), rows_.total());
  if (widgets::begin_side_window(title, open, {45.0f, 24.0f})) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##filter", "Filter by part of a name, or by a place", filter_.data(),
                             filter_.size());
    widgets::tooltip(
        "Shows only the buffers with this in their names, or in a place such as device, host or disk.");
    // The table has all but a line for the note below it, which therefore moves nothing.
    const std::string note = explain_disk(device.stats(), device.memory_options(), device.info());
    if (ImGui::BeginTable("buffers", buffer_columns.size(),
                          ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_Sortable |
                              ImGuiTableFlags_PadOuterX,
                          {0.0f, note.empty() ? 0.0f : -ImGui::GetTextLineHeightWithSpacing()})) {
      const widgets::Sorting sorting =
          widgets::headings(buffer_columns, static_cast<std::size_t>(BufferColumn::size));
      rows_.update(device, {filter_.data(), static_cast<BufferColumn>(sorting.column), sorting.descending});
      draw_lines(choices);
      ImGui::EndTable();
    }
    if (!note.empty()) {
      widgets::line(note, {}, palette::caution);
      widgets::tooltip(note);
    }
  }
  ImGui::End();
}

void BufferTable::draw_lines(BufferChoices& choices) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ImGui::GetStyle().FramePadding.x / 3.0f, 0.0f});
  ImGui::PushStyleColor(ImGuiCol_FrameBg, ImGui::GetColorU32(ImGuiCol_Button));
  std::optional<std::uint32_t> clicked;
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(rows_.lines().size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const BufferRows::Line line = rows_.lines()[i];
      if (draw_line(line, choices)) clicked = line.group;
    }
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  if (clicked) rows_.toggle(rows_.group(*clicked));
}

bool BufferTable::draw_line(BufferRows::Line line, BufferChoices& choices) {
  const BufferGroup& group = rows_.group(line.group);
  const BufferInfo& row = line.member ? rows_.row(*line.member) : group.sum;
  const bool is_group = !line.member && group.members.size() > 1;
  const auto explain = [](BufferColumn column) {
    widgets::tooltip(buffer_columns.at(static_cast<std::size_t>(column)).help);
  };
  ImGui::PushID(static_cast<int>(2 * static_cast<std::uint64_t>(row.id) + (line.member ? 1 : 0)));
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  if (line.member) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetFontSize());
  if (is_group) {
    widgets::line(fmt::format("{} {}", rows_.is_open(group) ? "\u2013" : "+", row.name),
                  fmt::format("\u00D7{}", group.members.size()));
  } else {
    widgets::line(row.name);
  }
  const bool is_clicked = is_group && ImGui::IsItemClicked();
  if (widgets::wants_tooltip())
    widgets::readout(is_group ? row.name + "\nClick to show or hide its buffers." : row.name);

  ImGui::TableNextColumn();
  if (is_group && std::ranges::max(group.bytes_in) != row.bytes) {
    draw_places(group);
  } else {
    widgets::line(location_name(row), {}, location_color(row));
    explain(BufferColumn::place);
  }
  widgets::number_cell(format_bytes(row.bytes));
  if (row.packed == 0) {
    explain(BufferColumn::size);
  } else if (widgets::wants_tooltip()) {
    widgets::readout(fmt::format("{} of contents, with {} in packed copies.", format_bytes(row.bytes),
                                 format_bytes(row.packed)));
  }
  if (!row.charge) {
    widgets::number_cell(std::to_string(row.restores));
    explain(BufferColumn::restores);
    widgets::number_cell(std::to_string(row.write_backs));
    explain(BufferColumn::write_backs);
    ImGui::TableNextColumn();
    const bool is_mixed = is_group && !group.has_one_priority;
    if (const auto priority = draw_priority(is_mixed ? std::nullopt : std::optional(row.priority)))
      choose(line, {.priority = priority}, choices);
    explain(BufferColumn::priority);
    ImGui::TableNextColumn();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::round((ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight()) / 2.0f));
    if (bool is_pinned = row.pinned; ImGui::Checkbox("##pin", &is_pinned))
      choose(line, {.pinned = is_pinned}, choices);
    explain(BufferColumn::pin);
  }
  ImGui::PopID();
  return is_clicked;
}

void BufferTable::choose(BufferRows::Line line, const BufferSettings& change, BufferChoices& choices) {
  BufferGroup& group = rows_.group(line.group);
  // The table shows the choice at once. Its next refresh shows what has come of it.
  const auto show = [&](BufferInfo& row) {
    row.pinned = change.pinned.value_or(row.pinned);
    row.priority = change.priority.value_or(row.priority);
  };
  const bool names_group = !line.member && group.is_whole;
  for (const std::uint32_t member : line.member ? std::span(&*line.member, 1) : std::span(group.members)) {
    show(rows_.row(member));
    if (!names_group) choices.choose(rows_.row(member).name, change);
  }
  if (names_group) choices.choose(group.sum.name, change);
  if (!line.member) show(group.sum);
  rows_.restart();
}

}  // namespace tandem::engine
