#include "overlay/overlay.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include <tandem/compute/detail/device_calls.hpp>

#include "overlay/panels.hpp"
#include "overlay/widgets.hpp"

namespace tandem::engine {
namespace {

constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                          ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoFocusOnAppearing;

constexpr std::string_view controls_help =
    "Drag: turn or pan\nRight or Shift drag: pan\nWheel: zoom\nF: first view\nSpace: pause\nFull stop: one "
    "step\n"
    "H: hide the overlay\nCtrl+S: save the settings\nCtrl+P: screenshot\nCtrl+Q: quit\nCtrl+click a slider "
    "to type its value";

void draw_build_failures(const std::vector<std::string>& failures, float left, float margin) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float width = std::max(display.x - left - margin, 10.0f * ImGui::GetFontSize());
  ImGui::SetNextWindowPos({display.x - margin - width, margin});
  ImGui::SetNextWindowSizeConstraints({width, 0.0f}, {width, 0.6f * display.y});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, palette::packed(0x3A1416));
  if (ImGui::Begin("build failures", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize)) {
    widgets::paragraph("The edit cannot be used, so the last good build is still running.", palette::bad);
    for (const std::string& failure : failures) widgets::paragraph(failure);
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

void draw_foot(OverlayRequests& requests) {
  const float width = widgets::share_of_row(2);
  requests.screenshot = widgets::button("Screenshot", width);
  widgets::tooltip(
      "Writes the scene, fully refined and without the overlay, to a new PNG in the working "
      "directory (Ctrl+P).");
  ImGui::SameLine();
  requests.reset = widgets::button("Reset", width);
  widgets::tooltip(
      "Restores the default parameters, budgets, cameras, transfer functions, pins and priorities. "
      "The saved settings stay until you press Save.");
}

}  // namespace

float Overlay::fitted_scale(float wanted, glm::ivec2 size) {
  const float most = std::min(static_cast<float>(size.x) / (2.0f * width(1.0f) + 20.0f),
                              static_cast<float>(size.y) / 480.0f);
  return std::min(wanted, std::max(std::floor(4.0f * most) / 4.0f, 1.0f));
}

OverlayRequests Overlay::draw(const OverlaySubject& subject) {
  const float margin = 8.0f * subject.scale;
  const float left = (visible ? width(subject.scale) : 0.0f) + margin;
  if (!subject.build_failures.empty()) draw_build_failures(subject.build_failures, left, margin);
  if (!visible) return {};

  Device& device = subject.bridge.device();
  memory_.observe(device);
  // This gives the journal the times of the kernels that have ended by now.
  detail::check_commands(device);
  meter_.observe(subject.bridge, subject.view_timer);
  const RecentFrames recent = recent_frames(detail::journal_of(device).frames());
  OverlayRequests requests;
  ImGui::SetNextWindowPos({margin, margin});
  ImGui::SetNextWindowSize(
      {width(subject.scale) - margin, std::max(ImGui::GetIO().DisplaySize.y - 2.0f * margin, 1.0f)});
  if (ImGui::Begin("tandem overlay", nullptr,
                   fixed_window | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                       ImGuiWindowFlags_NoBringToFrontOnFocus)) {
    draw_head(subject, recent, requests);
    draw_summary(subject, recent);
    ImGui::Separator();

    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float spacing = ImGui::GetStyle().ItemSpacing.y;
    const float for_notices = std::floor(std::min(notices.height(room.x), 0.4f * room.y));
    const float for_sections = room.y - for_notices - ImGui::GetFrameHeightWithSpacing();
    // The scroll bar is always there, so that the controls keep their widths.
    if (ImGui::BeginChild("sections", {0.0f, std::max(for_sections, 1.0f)}, {},
                          ImGuiWindowFlags_AlwaysVerticalScrollbar))
      draw_sections(subject, recent);
    ImGui::EndChild();
    if (for_notices > spacing) {
      if (ImGui::BeginChild("notices", {0.0f, for_notices - spacing})) notices.draw();
      ImGui::EndChild();
    }
    draw_foot(requests);
  }
  ImGui::End();
  buffers_.draw(device, subject.buffer_choices);
  frames_.draw_chosen_frame();
  return requests;
}

void Overlay::draw_head(const OverlaySubject& subject, const RecentFrames& recent,
                        OverlayRequests& requests) {
  const bool is_lowered = subject.resolution < 1.0f;
  const double rate = recent.total > Milliseconds{} ? 1000.0 / recent.total.count() : 0.0;
  widgets::line(
      is_lowered ? fmt::format("{:.0f}% resolution", 100.0f * subject.resolution) : std::string(subject.name),
      rate > 0.0 ? fmt::format("{}, {:.{}f} fps", format_time(recent.total), rate, rate < 9.95 ? 1 : 0) : "",
      is_lowered ? palette::caution : palette::text);
  widgets::tooltip(
      is_lowered ? "The budget has no room to draw this window in full. Raise it, or make the window smaller."
                 : "The time of a frame, as the mean of the last second.");

  const float button = std::floor(
      (ImGui::GetContentRegionAvail().x - 4.0f * ImGui::GetStyle().ItemSpacing.x - ImGui::GetFrameHeight()) /
      4.0f);
  Playback& playback = subject.playback;
  if (widgets::button(playback.paused ? "Play" : "Pause", button)) playback.paused = !playback.paused;
  widgets::tooltip("Stops or resumes the simulation. Drawing goes on (Space).");
  ImGui::SameLine();
  if (widgets::button("Step", button)) playback.step();
  widgets::tooltip("Pauses, and advances by one step (full stop).");
  ImGui::SameLine();
  if (widgets::button("Buffers", button)) buffers_.open = !buffers_.open;
  widgets::tooltip("Lists every buffer, and lets you pin it or set its priority.");
  ImGui::SameLine();
  requests.save = widgets::button("Save", button);
  widgets::tooltip("Saves the settings for the next run (Ctrl+S).");
  ImGui::SameLine();
  widgets::button("?", ImGui::GetFrameHeight());
  if (ImGui::IsItemHovered()) widgets::readout(controls_help);
}

void Overlay::draw_summary(const OverlaySubject& subject, const RecentFrames& recent) {
  const std::vector<Cost>& costs = meter_.costs();
  widgets::line(costs.empty() ? "Slowest: not yet known" : "Slowest: " + subject_of(costs.front()),
                costs.empty() ? "" : format_time(costs.front().time));
  widgets::tooltip(
      "The kernel, view or kind of transfer that takes the most of each frame. Click for the others.");
  if (ImGui::IsItemClicked()) wanted_section_ = Section::time;

  const MemoryStats memory = subject.bridge.device().stats();
  const bool is_tight = memory.needed > memory.budget || memory.budget_cause == BudgetCause::floor;
  const float below_two_lines =
      ImGui::GetCursorPosY() + ImGui::GetTextLineHeight() + ImGui::GetTextLineHeightWithSpacing();
  widgets::paragraph(explain_budget(memory, recent), is_tight ? palette::caution : palette::good);
  widgets::tooltip(
      "The budget under which the last frame would have evicted nothing, and the time that restores "
      "and evictions take. Click for the budgets.");
  if (ImGui::IsItemClicked()) wanted_section_ = Section::memory;
  ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(), below_two_lines));
}

bool Overlay::begin_section(Section section, const char* title, std::string_view help, bool starts_open) {
  if (wanted_section_ == section) {
    wanted_section_.reset();
    ImGui::SetScrollY(ImGui::GetCursorPosY());
    ImGui::SetNextItemOpen(true);
  }
  return widgets::section(title, help, starts_open);
}

void Overlay::draw_sections(const OverlaySubject& subject, const RecentFrames& recent) {
  Device& device = subject.bridge.device();
  if (subject.own_panel) subject.own_panel();
  if (!subject.parameters.empty() && widgets::section("Parameters", "The program's own settings.", true))
    draw_parameters(subject.parameters);
  subject.view_controls();
  draw_streams(device);
  if (begin_section(Section::memory, "Memory", "The budgets, what each would cost, and where the memory is.",
                    !subject.own_panel))
    memory_.draw(device, meter_.time_per_byte());
  if (begin_section(Section::time, "Time", "Where the time of a frame goes.", !subject.own_panel)) {
    cost_table_.draw(meter_.costs());
    frames_.draw(detail::journal_of(device), recent);
  }
  if (!subject.own_panel && !subject.orbit_cameras.empty() &&
      widgets::section("Camera", "Standard views, and the projection.", false))
    draw_camera_controls(subject.orbit_cameras);
  draw_transport(subject.bridge);
}

}  // namespace tandem::engine
