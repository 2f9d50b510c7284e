#include "overlay/frames_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t shown_frames = 100;
constexpr std::array<std::string_view, activity_count> activity_names{"kernels",    "restores", "evictions",
                                                                      "hand-overs", "waits",    "drawing"};
constexpr std::array<std::uint32_t, activity_count> activity_colors{
    palette::blue, palette::orange, palette::red, palette::green, palette::slate, palette::purple};

void draw_split(const TimeSplit& split, Milliseconds total) {
  std::vector<widgets::Swatch> legend;
  for (std::size_t i = 0; i < activity_count; ++i) {
    legend.push_back({activity_colors.at(i), activity_names.at(i), format_time(split.at(i))});
    total -= split.at(i);
  }
  legend.push_back({palette::silver, "program", format_time(std::max(total, Milliseconds{}))});
  widgets::swatches(legend);
}

}  // namespace

void FramesPanel::draw(const Journal& journal, const RecentFrames& recent) {
  const std::deque<FrameTimes>& frames = journal.frames();
  if (!frozen_) {
    shown_.assign(frames.end() - static_cast<std::ptrdiff_t>(std::min(frames.size(), shown_frames)),
                  frames.end());
    // The first frame includes the program's start-up, and would dwarf the rest.
    if (shown_.size() > 1 && shown_.front().frame == 0) shown_.erase(shown_.begin());
  }
  Milliseconds top(0.1);
  for (const FrameTimes& frame : shown_) top = std::max(top, frame.total);

  const widgets::Chart chart("frames", 3.6f);
  const std::size_t first_column = shown_frames - shown_.size();
  const float width = 1.0f / static_cast<float>(shown_frames);
  for (std::size_t i = 0; i < shown_.size(); ++i) {
    const float x = width * static_cast<float>(first_column + i);
    const TimeSplit split = split_frame(shown_[i]);
    float y = 0.0f;
    for (std::size_t activity = 0; activity < activity_count; ++activity) {
      const auto height = static_cast<float>(split.at(activity) / top);
      chart.fill({x, y}, {x + width, y + height}, activity_colors.at(activity));
      y += height;
    }
    chart.fill({x, y}, {x + width, static_cast<float>(shown_[i].total / top)}, palette::silver);
  }
  chart.caption(format_time(top));

  const std::optional<std::size_t> column = chart.hovered_column(shown_frames);
  frozen_ = column.has_value();
  if (column && *column >= first_column) {
    // The bars are thin, so the mouse selects the tallest one nearby.
    const auto under = static_cast<std::ptrdiff_t>(*column - first_column);
    const auto spike = std::ranges::max_element(shown_.begin() + std::max<std::ptrdiff_t>(under - 2, 0),
                                                shown_.begin() + std::min(under + 3, std::ssize(shown_)), {},
                                                &FrameTimes::total);
    const float x = width * static_cast<float>(first_column + (spike - shown_.begin()));
    chart.fill({x, 0.0f}, {x + width, 1.0f}, palette::packed(0xFFFFFF, 0x60));
    widgets::tooltip(
        fmt::format("Frame {}: {}. Click for its events.", spike->frame, format_time(spike->total)));
    if (chart.clicked()) choose(journal, *spike);
  }
  draw_split(recent.split, recent.total);
}

void FramesPanel::choose(const Journal& journal, const FrameTimes& frame) {
  chosen_ = frame;
  chosen_events_.clear();
  std::ranges::copy_if(journal.entries(), std::back_inserter(chosen_events_),
                       [&](const JournalEntry& entry) { return entry.frame == frame.frame; });
  std::ranges::stable_sort(chosen_events_, {}, &JournalEntry::start);
}

void FramesPanel::draw_chosen_frame(float left) {
  if (!chosen_) return;
  const float font = ImGui::GetFontSize();
  bool open = true;
  ImGui::SetNextWindowPos({left, ImGui::GetIO().DisplaySize.y - 22.7f * font}, ImGuiCond_Appearing);
  ImGui::SetNextWindowSize({38.0f * font, 22.0f * font}, ImGuiCond_Appearing);
  if (ImGui::Begin(
          fmt::format("Frame {}: {}###chosen frame", chosen_->frame, format_time(chosen_->total)).c_str(),
          &open)) {
    draw_split(split_frame(*chosen_), chosen_->total);
    if (chosen_events_.empty()) {
      widgets::paragraph("The log holds no event of this frame.", palette::dim);
    } else if (ImGui::BeginTable("events", 4, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg)) {
      for (const char* heading : {"at", "took", "size"})
        ImGui::TableSetupColumn(heading, ImGuiTableColumnFlags_WidthFixed, 4.4f * font);
      ImGui::TableSetupColumn("what, and why");
      ImGui::TableSetupScrollFreeze(0, 1);
      ImGui::TableHeadersRow();
      ImGuiListClipper rows;
      rows.Begin(static_cast<int>(chosen_events_.size()));
      while (rows.Step()) {
        for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
          const JournalEntry& event = chosen_events_[i];
          for (const std::string& cell :
               {format_time(event.start - chosen_->start), format_time(event.duration),
                event.bytes != 0 ? format_bytes(event.bytes) : std::string()}) {
            ImGui::TableNextColumn();
            widgets::text(cell, palette::dim);
          }
          ImGui::TableNextColumn();
          widgets::text(event.on_device
                            ? fmt::format("on the device: {} '{}'", to_string(event.activity), event.text)
                            : event.text);
          widgets::tooltip(event.text);
        }
      }
      ImGui::EndTable();
    }
  }
  ImGui::End();
  if (!open) chosen_.reset();
}

}  // namespace tandem::engine
