// A volume's controls in the overlay.

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include <tandem/engine/widgets.hpp>

#include "scan/scan_file.hpp"

namespace tandem::viewer {

void ScanFile::draw_panel() {
  if (opened_.source && opened_.source->info().time_steps > 1) draw_time_rows();
  if (has_channels()) draw_channel_rows();
  if (labels_ && !is_composite() && !is_labels()) draw_window_rows();
  if (shown_.panes) {
    for (const std::string& line : readout(crosshair_)) widgets::paragraph(line);
  }
  if (labels_) parameters.draw({"labels"});
  if (labels_ && is_labels()) {
    parameters.draw({"label_fill"});
    labels_->draw_panel();
  }

  parameters.draw({"mode"});
  const ScanMode mode = shown_.shown_mode();
  if (mode != ScanMode::none && !is_composite() && !is_labels()) parameters.draw({"preset"});
  if (mode == ScanMode::blend) parameters.draw({"density"});
  if (mode == ScanMode::surface && !is_labels()) parameters.draw({"level"});
  if (mode == ScanMode::blend || mode == ScanMode::surface) parameters.draw({"shading"});
  parameters.draw({"panes", "crop_box"});
  if (widgets::section("Crop", "The part of the volume that the 3D view shows.", is_narrow_)) {
    parameters.draw({"x_from", "x_to", "y_from", "y_to", "z_from", "z_to"});
    if (widgets::button("Show whole", widgets::share_of_row(1))) {
      for (std::size_t end = 0; end < shown_.clip_ends.size(); ++end)
        shown_.clip_ends[end].set(static_cast<float>(end % 2));
    }
  }
  if (widgets::section("Slices", "Where the slices lie, and how they look.", is_narrow_)) {
    parameters.draw({"slices", "slice_x", "slice_y", "slice_z", "sampling", "guides", "up"});
    if (labels_ && !is_composite() && !is_labels()) parameters.draw({"slice_map"});
    if (space_.is_anatomical) parameters.draw({"sides"});
  }
}

void ScanFile::draw_time_rows() {
  const std::uint64_t first = 0;
  const std::uint64_t last = std::min<std::uint64_t>(opened_.source->info().time_steps - 1, INT64_MAX);
  std::uint64_t time = time_;
  widgets::row("time", "The time step. Drag it, or Ctrl+click to type it.");
  ImGui::PushID("time");
  if (ImGui::SliderScalar("##value", ImGuiDataType_U64, &time, &first, &last, nullptr,
                          ImGuiSliderFlags_AlwaysClamp)) {
    time_ = std::min(time, last);
    is_ready_ = false;
    shown_.play.set(false);
  }
  ImGui::PopID();
  const float half = widgets::share_of_row(2);
  if (widgets::button(shown_.play ? "Stop" : "Play", half, "play")) shown_.play.set(!shown_.play);
  widgets::tooltip("Runs through the time steps, again and again.");
  ImGui::SameLine();
  if (widgets::button("Fit colours", half)) fitted_time_ = time_;
  widgets::tooltip(
      "Fits the automatic ranges and the preset to this time step. They hold for all the others.");
  parameters.draw({"speed"});
}

void ScanFile::draw_channel_rows() {
  for (std::size_t place = 0; place < channels_.size(); ++place) {
    Channel& channel = channels_[place];
    ImGui::PushID(fmt::format("channel {}", channel.index).c_str());
    bool is_chosen = false;
    if (is_composite()) {
      is_chosen = ImGui::Checkbox("##value", &channel.is_visible) && channel.is_visible;
      ImGui::SameLine();
      edit_color(channel.color);
      ImGui::SameLine();
    }
    is_chosen = ImGui::RadioButton("##current", place == current_) || is_chosen;
    widgets::tooltip(is_composite() ? "The channel whose range the right button drags in a pane."
                                    : "The channel that has the labels.");
    ImGui::SameLine();
    widgets::line(channel.name);
    if (ValueRange range = channel.shown_range();
        is_composite() && channel.is_visible &&
        edit_pair("least value", range.min, "greatest value", range.max, range.max - range.min))
      channel.range = range;
    ImGui::PopID();
    if (!is_chosen) continue;
    current_ = place;
    show_channels();
  }
}

void ScanFile::draw_window_rows() {
  parameters.draw({"window"});
  const ValueRange range = window();
  double width = range.max - range.min;
  double level = std::midpoint(range.min, range.max);
  widgets::row("width, level",
               "The span of values from black to white, and its middle. Drag in a pane with the right button "
               "to change both.");
  if (edit_pair("window width", width, "window level", level, width) && width > 0)
    set_window({level - width / 2, level + width / 2});
}

}  // namespace tandem::viewer
