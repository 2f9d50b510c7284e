// The viewer's sections of the overlay.

#include <fmt/format.h>
#include <imgui.h>

#include <cmath>
#include <utility>

#include <tandem/engine/widgets.hpp>

#include "session_file.hpp"
#include "viewer.hpp"

namespace tandem::viewer {
namespace {

bool action_button(const char* label, float width, std::string_view help) {
  const bool is_pressed = widgets::button(label, width);
  widgets::tooltip(help);
  return is_pressed;
}

/// Draws a bar with a button beside it, and returns whether the user has cancelled.
bool progress_row(float share, const std::string& text) {
  const float button = widgets::share_of_row(4);
  ImGui::ProgressBar(share, {-button - ImGui::GetStyle().ItemSpacing.x, 0.0f}, text.c_str());
  ImGui::SameLine();
  return widgets::button("Cancel", button);
}

std::string percent_text(float share) { return fmt::format("{:.0f}%", std::floor(100.0f * share)); }

/// Draws a line that can be chosen, with room for a square button at its end, and returns whether it was
/// clicked.
bool list_line(const std::string& text, bool is_selected) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 size(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - style.ItemSpacing.x,
                    ImGui::GetFrameHeight());
  ImGui::PushStyleColor(ImGuiCol_Button,
                        style.Colors[is_selected ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg]);
  const bool is_clicked = ImGui::Button("##value", size);
  ImGui::PopStyleColor();
  const ImVec4 inside(corner.x, corner.y, corner.x + size.x - style.FramePadding.x, corner.y + size.y);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0.0f,
                                      {corner.x + style.FramePadding.x, corner.y + style.FramePadding.y},
                                      widgets::plain, text.data(), text.data() + text.size(), 0.0f, &inside);
  return is_clicked;
}

bool remove_button(std::string_view help) {
  ImGui::SameLine();
  const bool is_pressed = widgets::button("×", ImGui::GetFrameHeight(), "remove");
  widgets::tooltip(help);
  return is_pressed;
}

}  // namespace

void Viewer::draw_panel() {
  const float half = widgets::share_of_row(2);
  if (action_button(
          "Open", half,
          "Adds files to the scene, or opens a session (Ctrl+O). You can also drop them on the window."))
    ask_to_open(FileDialogOptions::Wants::files);
  ImGui::SameLine();
  if (action_button("Open folder", half,
                    "Adds a folder, such as a DICOM series or a Zarr store (Ctrl+Shift+O)."))
    ask_to_open(FileDialogOptions::Wants::folder);
  draw_file_list();
  if (scene_.empty()) return;
  if (figures_.is_busy()) {
    ImGui::PushID("writing");
    if (progress_row(figures_.progress(), "Writing, " + percent_text(figures_.progress()))) figures_.cancel();
    ImGui::PopID();
  }
  if (widgets::section("View", "Standard views, the projection, and measuring.", true)) {
    draw_view_section();
    draw_measure_section();
  }
  if (widgets::section("Figure and session", "Saves a picture of any size, a turntable, or the whole scene.",
                       false))
    draw_save_section();
  if (widgets::section("Selected file", "How the file that is marked in the list is shown.", true))
    draw_selected_file();
}

void Viewer::draw_file_list() {
  const SceneFile* closed = nullptr;
  for (std::size_t i = 0; i < scene_.entries().size(); ++i) {
    const Scene::Entry& entry = scene_.entries()[i];
    SceneFile& file = *entry.file;
    ImGui::PushID(fmt::format("file {}", i).c_str());
    if (bool is_visible = file.visible; ImGui::Checkbox("##visible", &is_visible))
      file.visible.set(is_visible);
    widgets::tooltip("Shows or hides the file.");
    ImGui::SameLine();
    if (list_line(file.name(), &file == scene_.selected())) scene_.select(&file);
    widgets::tooltip(file.path().empty() ? "Data that is in no file." : file.path().string());
    if (remove_button("Closes the file.")) closed = &file;
    if (&file == scene_.selected()) {
      const FileFacts facts = file.facts();
      widgets::paragraph(
          fmt::format("{}, {}", facts.size, facts.unit.empty() ? "no unit" : "in " + facts.unit),
          widgets::dim);
      for (const std::string& detail : facts.details) widgets::paragraph(detail, widgets::dim);
    }
    if (entry.progress < 1.0f && progress_row(entry.progress, "Loading, " + percent_text(entry.progress)))
      closed = &file;
    ImGui::PopID();
  }
  if (closed != nullptr) close(closed);
  if (opener_.waiting().empty()) return;
  const std::size_t others = opener_.waiting().size() - 1;
  widgets::line(opener_.waiting().front().name(), others == 0 ? "" : fmt::format("and {} more", others));
  ImGui::PushID("opening");
  // Nothing tells how long a header will take, so the bar only shows that the viewer is alive.
  if (progress_row(static_cast<float>(std::fmod(ImGui::GetTime(), 1.0)), "Opening")) opener_.cancel();
  ImGui::PopID();
}

void Viewer::draw_view_section() {
  Camera& camera = app_.camera();
  const float quarter = widgets::share_of_row(4);
  for (std::size_t side = 0; side < standard_view_names.size(); ++side) {
    if (action_button(standard_view_names.at(side), quarter,
                      fmt::format("Looks at the scene from this side ({}).", side + 1)))
      look_from(static_cast<StandardView>(side), scene_, camera);
    if (side != 3) ImGui::SameLine();
  }
  if (action_button("Fit", quarter, "Frames all visible files from the present direction."))
    camera.distance = 0.0f;
  ImGui::Checkbox("parallel", &camera.parallel);
  widgets::tooltip("Draws far things as large as near ones, so that the scale bar is true everywhere (P).");
  for (const auto& [label, parameter] :
       {std::pair("scale bar", shown_.scale_bar), std::pair("triad", shown_.triad)}) {
    ImGui::SameLine();
    if (bool is_on = parameter; ImGui::Checkbox(label, &is_on)) parameter.set(is_on);
  }
}

void Viewer::draw_measure_section() {
  if (widgets::button(tools_.is_measuring() ? "Stop measuring" : "Measure", widgets::share_of_row(1),
                      "Measure"))
    tools_.set_measuring(!tools_.is_measuring());
  widgets::tooltip("Click two points of any files for their distance (M).");
  const SceneUnit unit = scene_.unit();
  std::vector<Measurement>& measurements = tools_.measurements;
  std::optional<std::ptrdiff_t> removed;
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const std::string text = measurements[i].text(unit);
    const glm::dvec3 along = (measurements[i].to - measurements[i].from) * unit.per_world_unit;
    ImGui::PushID(fmt::format("distance {}", i).c_str());
    if (list_line(text, false)) ImGui::SetClipboardText(text.c_str());
    widgets::tooltip(fmt::format("Along x {:.6g}, y {:.6g}, z {:.6g}. Click to copy the distance.", along.x,
                                 along.y, along.z));
    if (remove_button("Removes the measurement.")) removed = static_cast<std::ptrdiff_t>(i);
    ImGui::PopID();
  }
  if (removed) measurements.erase(measurements.begin() + *removed);
}

void Viewer::draw_save_section() {
  figures_.draw_options();
  const float half = widgets::share_of_row(2);
  if (action_button("Save figure", half, "Writes a PNG of this size, fully refined and without the overlay."))
    ask_to_save("Save a figure", ".png",
                [this](const std::filesystem::path& path) { figures_.start_figure(path); });
  ImGui::SameLine();
  if (action_button("Save turntable", half,
                    "Writes one turn of the camera as .mp4, .mov, .mkv, .webm, .gif or numbered .png."))
    ask_to_save("Save a turntable", ".mp4",
                [this](const std::filesystem::path& path) { figures_.start_turntable(path); });
  if (action_button("Save session", widgets::share_of_row(1),
                    "Writes which files are open and how they are shown, for tandem-view to open again."))
    ask_to_save("Save the session", session_extension,
                [this](const std::filesystem::path& path) { save_session(path); });
}

void Viewer::draw_selected_file() {
  SceneFile& file = *scene_.selected();
  for (const std::string& note : scene_.notes_of(file)) widgets::paragraph(note, widgets::caution);
  file.draw_opacity_row();
  attempt([&] { file.draw_panel(); });
}

}  // namespace tandem::viewer
