#include "overlay/frames_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t shown_frames = 100;

struct FramePart {
  std::string_view name;
  std::uint32_t color;
  std::string_view help;
};
/// In the order of Activity.
constexpr std::array<FramePart, activity_count> frame_parts{
    {{"kernels", palette::kernels, "Queueing kernels, or waiting while the device ran them."},
     {"restores", palette::restores, "Bringing buffers back to the device, unless kernels ran meanwhile."},
     {"evictions", palette::evictions,
      "Copying buffers to the host or the disk, unless kernels ran meanwhile."},
     {"hand-overs", palette::hand_overs, "Passing shared objects between OpenCL and GL, with any copies."},
     {"waits", palette::waits,
      "Waiting for anything else: the monitor, a build, a file or the video encoder."},
     {"drawing", palette::drawing, "GL calls and the overlay."}}};

constexpr std::array<widgets::Column, 4> event_columns{
    {{"at", "When it began, from the start of the frame.", 4.0f},
     {"took", "How long it lasted.", 4.0f, true},
     {"size", "The bytes that it moved or freed.", 4.4f, true},
     {"what, and why", "The event, with its cause."}}};

void draw_split(const TimeSplit& split, Milliseconds total) {
  std::vector<widgets::Swatch> legend;
  legend.reserve(activity_count + 1);
  for (std::size_t i = 0; i < activity_count; ++i) {
    const FramePart& part = frame_parts.at(i);
    legend.push_back({part.color, part.name, format_time(split.at(i)), part.help});
  }
  legend.push_back({palette::program, "program", format_time(program_time(split, total)),
                    "Everything else, which is mostly the program's own host code."});
  widgets::swatches(legend);
}

bool event_precedes(const JournalEntry& a, const JournalEntry& b, std::size_t column) {
  switch (column) {
    case 0: return a.start < b.start;
    case 1: return a.duration < b.duration;
    case 2: return a.bytes < b.bytes;
    default: return a.text < b.text;
  }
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
  for (std::size_t i = 0; chart.is_visible() && i < shown_.size(); ++i) {
    const float x = width * static_cast<float>(first_column + i);
    const TimeSplit split = split_frame(shown_[i]);
    float y = 0.0f;
    for (std::size_t activity = 0; activity < activity_count; ++activity) {
      const auto height = static_cast<float>(split.at(activity) / top);
      chart.fill({x, y}, {x + width, y + height}, frame_parts.at(activity).color);
      y += height;
    }
    chart.fill({x, y}, {x + width, static_cast<float>(shown_[i].total / top)}, palette::program);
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
    widgets::readout(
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
  sorting_.reset();
}

void FramesPanel::draw_chosen_frame() {
  if (!chosen_) return;
  bool open = true;
  const std::string title =
      fmt::format("Frame {}: {}###chosen frame", chosen_->frame, format_time(chosen_->total));
  if (widgets::begin_side_window(title, open, {36.0f, 24.0f})) {
    draw_split(split_frame(*chosen_), chosen_->total);
    if (chosen_events_.empty()) {
      widgets::paragraph("The log holds no event of this frame.", palette::dim);
    } else if (ImGui::BeginTable(
                   "events", event_columns.size(),
                   ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_Sortable)) {
      draw_events();
      ImGui::EndTable();
    }
  }
  ImGui::End();
  if (!open) chosen_.reset();
}

void FramesPanel::draw_events() {
  const widgets::Sorting sorting = widgets::headings(event_columns, 1);
  if (std::exchange(sorting_, sorting) != sorting) {
    std::ranges::stable_sort(chosen_events_, [&](const JournalEntry& a, const JournalEntry& b) {
      return sorting.descending ? event_precedes(b, a, sorting.column) : event_precedes(a, b, sorting.column);
    });
  }
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(chosen_events_.size()));
  while (rows.Step()) {
    for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
      const JournalEntry& event = chosen_events_[i];
      widgets::number_cell(format_time(event.start - chosen_->start));
      widgets::number_cell(format_time(event.duration));
      widgets::number_cell(event.bytes != 0 ? format_bytes(event.bytes) : "");
      ImGui::TableNextColumn();
      const std::string what =
          event.on_device ? fmt::format("{} '{}', on the device", to_string(event.activity), event.text)
                          : event.text;
      widgets::line(what);
      widgets::tooltip(what);
    }
  }
}

}  // namespace tandem::engine
