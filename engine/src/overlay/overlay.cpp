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
    "H: hide the overlay\nCtrl+S: save the settings\nCtrl+Q: quit\nCtrl+click a slider to type its value";

void draw_build_failures(const std::vector<std::string>& failures, float left, float margin) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float width = std::max(display.x - left - margin, 10.0f * ImGui::GetFontSize());
  ImGui::SetNextWindowPos({display.x - margin - width, margin});
  ImGui::SetNextWindowSizeConstraints({width, 0.0f}, {width, 0.6f * display.y});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, palette::packed(0x3A1416));
  if (ImGui::Begin("build failures", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize)) {
    widgets::paragraph("The build failed, so the last good one is still running.", palette::bad);
    for (const std::string& failure : failures) widgets::paragraph(failure);
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace

void Overlay::add_warning(std::string_view text) {
  if (warnings_.size() == 3) warnings_.pop_front();
  warnings_.emplace_back(text);
}

void Overlay::draw(const OverlaySubject& subject) {
  const float margin = 8.0f * subject.scale;
  const float left = (visible ? width(subject.scale) : 0.0f) + margin;
  if (!subject.build_failures.empty()) draw_build_failures(subject.build_failures, left, margin);
  if (!visible) return;

  memory_.observe(subject.bridge.device());
  // The height is set by hand, because an auto-sized ImGui window is blank in its first frame, which may be
  // the only one.
  const float tallest = std::max(ImGui::GetIO().DisplaySize.y - 2.0f * margin, 1.0f);
  ImGui::SetNextWindowPos({margin, margin});
  ImGui::SetNextWindowSize(
      {width(subject.scale) - margin, content_height_ > 0.0f ? std::min(content_height_, tallest) : tallest});
  if (ImGui::Begin("tandem overlay", nullptr, fixed_window)) {
    draw_panel(subject);
    content_height_ = ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y;
  }
  ImGui::End();
  buffers_.draw(subject.bridge.device(), left);
  frames_.draw_chosen_frame(left);
}

void Overlay::draw_panel(const OverlaySubject& subject) {
  Device& device = subject.bridge.device();
  const RecentFrames recent = recent_frames(detail::journal_of(device).frames());
  draw_heading(subject, recent);
  for (std::size_t i = 0; i < warnings_.size(); ++i) {
    widgets::paragraph(warnings_[i], palette::caution);
    if (ImGui::IsItemClicked()) warnings_.erase(warnings_.begin() + static_cast<std::ptrdiff_t>(i));
  }
  draw_parameters(subject.parameters);
  subject.view_controls();

  const auto section = [](const char* title) {
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
  };
  if (section("Memory")) memory_.draw(device, recent);
  if (section("Transport")) draw_transport(subject.bridge);
  if (section("Frames")) frames_.draw(detail::journal_of(device), recent);
  if (!subject.orbit_cameras.empty() && ImGui::CollapsingHeader("Camera"))
    draw_camera_controls(subject.orbit_cameras);
}

void Overlay::draw_heading(const OverlaySubject& subject, const RecentFrames& recent) {
  widgets::text(subject.name);
  if (recent.total > Milliseconds{}) {
    const std::string rate =
        fmt::format("{}, {:.0f} fps", format_time(recent.total), 1000.0 / recent.total.count());
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(rate.c_str()).x);
    widgets::text(rate, palette::dim);
  }

  const float button = std::floor(
      (ImGui::GetContentRegionAvail().x - 4.0f * ImGui::GetStyle().ItemSpacing.x - ImGui::GetFrameHeight()) /
      4.0f);
  Playback& playback = subject.playback;
  if (widgets::button(playback.paused ? "Play" : "Pause", button)) playback.paused = !playback.paused;
  ImGui::SameLine();
  if (widgets::button("Step", button)) playback.step();
  ImGui::SameLine();
  if (widgets::button("Buffers", button)) buffers_.open = !buffers_.open;
  ImGui::SameLine();
  if (widgets::button("Save", button)) subject.save();
  ImGui::SameLine();
  widgets::button("?", ImGui::GetFrameHeight());
  widgets::tooltip(controls_help);
  if (!save_result.empty()) widgets::paragraph(save_result, palette::good);
}

}  // namespace tandem::engine
