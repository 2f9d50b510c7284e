#include "overlay/panels.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "overlay/explanations.hpp"
#include "overlay/widgets.hpp"
#include "util/overloaded.hpp"

namespace tandem::engine {
namespace {

// Each `edit` draws one control, and returns whether the user changed its value.

bool edit(const SliderControl<float>& slider) {
  const bool is_wide = slider.min > 0.0f && slider.max >= 100.0f * slider.min;
  // ImGui derives the smallest magnitude of a logarithmic slider from the number of decimals in its format.
  const std::string format = fmt::format(
      "%.{}f", std::clamp(2 - static_cast<int>(std::floor(std::log10(
                                  is_wide ? slider.min * 10.0f : std::max(slider.max - slider.min, 1e-9f)))),
                          0, 10));
  return ImGui::SliderFloat("##value", &slider.state->value, slider.min, slider.max, format.c_str(),
                            ImGuiSliderFlags_AlwaysClamp | (is_wide ? ImGuiSliderFlags_Logarithmic : 0));
}

bool edit(const SliderControl<int>& slider) {
  return ImGui::SliderInt("##value", &slider.state->value, slider.min, slider.max, "%d",
                          ImGuiSliderFlags_AlwaysClamp);
}

bool edit(const CheckboxControl& box) { return ImGui::Checkbox("##value", &box.state->value); }

bool edit(const ChoiceControl& choice) { return widgets::choice(choice.choices, choice.state->value); }

bool edit(const ColorControl& color) {
  Color& value = color.state->value;
  std::array channels{value.red, value.green, value.blue, value.alpha};
  if (!ImGui::ColorEdit4("##value", channels.data(),
                         ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_AlphaBar))
    return false;
  value = {channels[0], channels[1], channels[2], channels[3]};
  return true;
}

std::string describe_parameter(const DeclaredParameter& parameter) {
  const Control& control = parameter.control;
  std::string text = parameter.options.help.empty() ? "" : parameter.options.help + '\n';
  if (std::holds_alternative<Constant>(control)) text += "It is settled when the program starts.\n";
  if (std::holds_alternative<SliderControl<float>>(control) ||
      std::holds_alternative<SliderControl<int>>(control))
    text += "Ctrl+click to type a value.\n";
  return fmt::format("{}--set {}= takes {}.", text, parameter.name, parameter.usage);
}

void draw_verdict(const Verdict& verdict) {
  widgets::text(to_string(verdict.transport), verdict.works ? palette::good : palette::bad);
  std::string detail = verdict.reason;
  if (verdict.hand_over > Milliseconds{})
    detail += fmt::format(" ({} a hand-over)", format_time(verdict.hand_over));
  for (const CopiedTexture& texture : verdict.copied_textures) {
    detail += fmt::format("\n{} {} textures are copied: {}", texture.is_3d ? "3D" : "2D",
                          to_string(texture.format), texture.reason);
  }
  if (!verdict.advice.empty()) detail += '\n' + verdict.advice;
  ImGui::Indent();
  widgets::paragraph(detail, palette::dim);
  ImGui::Unindent();
}

}  // namespace

void draw_parameters(std::span<const DeclaredParameter> parameters) {
  for (const DeclaredParameter& parameter : parameters) {
    // Dear ImGui would take the names that end in the same "###" for one.
    parameter.name.find("###") == std::string::npos ? ImGui::PushID(parameter.name.c_str())
                                                    : ImGui::PushID(&parameter);
    widgets::row(std::holds_alternative<ButtonControl>(parameter.control) ? "" : parameter.name,
                 parameter.options.help);
    std::visit(Overloaded{[&](const ButtonControl& button) {
                            if (widgets::button(parameter.name, ImGui::GetContentRegionAvail().x))
                              *button.state = {true, true};
                          },
                          [&](const Constant& constant) { widgets::text(constant.text()); },
                          [](const auto& control) { control.state->changed = edit(control); }},
               parameter.control);
    if (widgets::wants_tooltip()) widgets::readout(describe_parameter(parameter));
    ImGui::PopID();
  }
}

void draw_camera_controls(std::span<Camera* const> cameras) {
  constexpr std::array names{"Front", "Back", "Left", "Right", "Top", "Bottom", "Iso"};
  const float width = widgets::share_of_row(4);
  for (std::size_t side = 0; side < names.size(); ++side) {
    if (widgets::button(names.at(side), width)) {
      for (Camera* camera : cameras) camera->look_from(static_cast<StandardView>(side));
    }
    widgets::tooltip("Looks at the scene from this side.");
    if (side != 3) ImGui::SameLine();
  }
  if (widgets::button("Fit", width)) {
    for (Camera* camera : cameras) camera->distance = 0.0f;
  }
  widgets::tooltip("Frames the data from the present direction.");
  if (bool parallel = cameras.front()->parallel; ImGui::Checkbox("parallel projection", &parallel)) {
    for (Camera* camera : cameras) camera->parallel = parallel;
  }
  widgets::tooltip("Draws far things as large as near ones, so that lengths can be compared.");
}

void draw_streams(const Device& device) {
  const std::vector<StreamStats> streams = streams_of(device);
  if (streams.empty() || !widgets::section("Streams", "Frames that come from other threads.", true)) return;
  const auto from_seconds = [](double time) { return format_time(std::chrono::duration<double>(time)); };
  for (const StreamStats& stream : streams) {
    const auto bytes_a_second = static_cast<Bytes>(stream.rate * static_cast<double>(stream.frame_bytes));
    widgets::line(stream.name,
                  fmt::format("{:.0f} a second, {}/s", stream.rate, format_bytes(bytes_a_second)));
    widgets::tooltip("The frames that the program has received in the last second.");
    widgets::line("Dropped", fmt::format("{} of {}", stream.dropped, stream.committed),
                  stream.dropped != 0 ? palette::caution : palette::dim);
    widgets::tooltip(
        "Frames that gave way to newer ones, because the program had not taken them in time. More slots "
        "bridge longer stalls.");
    widgets::line(
        "To the screen",
        fmt::format("{}, p99 {}", from_seconds(stream.median_latency), from_seconds(stream.p99_latency)),
        palette::dim);
    widgets::tooltip(
        "The median and the 99th percentile of the time from a frame's commit to the swap that follows its "
        "processing.");
  }
}

void draw_transport(Bridge& bridge) {
  const TransportStatus& status = bridge.status();
  const bool copies = status.active == TransportKind::host_copy;
  ImGui::PushStyleColor(ImGuiCol_Text, palette::dim);
  const bool is_open = ImGui::TreeNodeEx(
      copies ? "Driver: copies data to draw it###driver" : "Driver: draws data in place###driver",
      ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
  ImGui::PopStyleColor();
  widgets::tooltip(
      "How data gets from OpenCL to GL. The picture is the same either way. Click for the details.");
  if (!is_open) return;

  if (!copies || status.is_forced) {
    if (widgets::button(status.is_forced ? "Go back to sharing" : "Force host-copy to compare",
                        ImGui::GetContentRegionAvail().x)) {
      try {
        bridge.force_host_copy(!status.is_forced);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::over_budget) throw;
        bridge.device().log().warning(error.what());
      }
    }
    widgets::tooltip("The frame time then shows what sharing saves. This choice is not saved.");
  }
  widgets::paragraph(fmt::format("Transport: {} ({})", to_string(status.active), status.reason),
                     palette::dim);
  widgets::paragraph("OpenCL: " + bridge.device().info().name, palette::dim);
  widgets::paragraph(fmt::format("OpenGL: {}, under {}", bridge.gl_info().renderer,
                                 to_string(bridge.gl_info().window_system)),
                     palette::dim);
  for (const Verdict& verdict : bridge.verdicts()) draw_verdict(verdict);
}

}  // namespace tandem::engine
