#include "viewer_window.hpp"

#include <fmt/format.h>

#include <ranges>
#include <stdexcept>

#include "app/session.hpp"
#include "overlay_map.hpp"
#include "small_files.hpp"
#include "util/internals.hpp"

namespace tandem::test {
namespace {

/// A viewport of the frame in progress.
const engine::ViewportState& viewport_of(App& app, const std::string& pane) {
  const auto viewports = engine::Internals::session(app).graphics().get().renderer.viewports().in_order();
  for (const engine::ViewportState* viewport : viewports | std::views::reverse) {
    if (pane.empty() ? viewport->camera.empty() : viewport->name == pane) return *viewport;
  }
  throw std::runtime_error(fmt::format("there is no pane '{}'", pane));
}

}  // namespace

void ViewerWindow::SetUp() {
  Windows::SetUp();
  options.size = {760, 480};
  options.screenshot.clear();
  options.report.clear();
  each_frame = [this](Frame& frame) {
    was_refined_ = frame.was_refined();
    viewer->run_frame(frame);
  };
}

void ViewerWindow::launch(const std::vector<std::filesystem::path>& files, std::optional<FileKind> only) {
  quit();
  name_files(options, files);
  app.emplace(options);
  viewer.emplace(*app, only);
  start(*app);
  settle();
}

void ViewerWindow::quit() {
  if (app) engine::Internals::session(*app).loop().leave(false);
  viewer.reset();
  app.reset();
}

void ViewerWindow::settle() {
  ASSERT_TRUE(turn_until(*app, [&] { return !viewer->is_busy(); }));
  turn(*app, 1);
  ASSERT_TRUE(turn_until(*app, [&] { return was_refined_; }));
}

// Dear ImGui notes the place of the item that has the keyboard's focus, whatever kind of item that is.
glm::vec2 ViewerWindow::control(const std::string& name, float across) {
  ImGuiContext& imgui = *ImGui::GetCurrentContext();
  ImGuiWindow& panel = overlay_map::window("sections");
  ImGuiID id = panel.ID;
  for (const auto part : name | std::views::split('/')) id = ImHashStr(part.data(), part.size(), id);
  const auto find = [&](ImGuiID item) {
    imgui.NavWindow = &panel;
    imgui.NavId = item;
    panel.NavRectRel[0] = {};
    turn(*app, 1);
    imgui.NavId = 0;
    return panel.NavRectRel[0].GetWidth() > 0.0f;
  };
  for (const char* suffix : {"", "##value", "##choice"}) {
    const ImGuiID item = ImHashStr(suffix, 0, id);
    if (!find(item)) continue;
    const auto place = [&] { return ImGui::WindowRectRelToAbs(&panel, panel.NavRectRel[0]); };
    if (!panel.InnerRect.Contains(place())) {
      ImGui::SetScrollY(
          &panel, std::max(panel.Scroll.y + place().GetCenter().y - panel.InnerRect.GetCenter().y, 0.0f));
      turn(*app, 1);
      find(item);
    }
    return {place().Min.x + across * place().GetWidth(), place().GetCenter().y};
  }
  throw std::runtime_error(fmt::format("the overlay has no control '{}'", name));
}

void ViewerWindow::press(const std::string& name) {
  click(control(name));
  // The panel is drawn last, so what it changes shows a frame later.
  turn(*app, 1);
}

void ViewerWindow::choose(const std::string& name, int index) {
  press(name);
  // A list finds its size and place in its first frames.
  turn(*app, 1);
  click(overlay_map::list_item(index));
}

void ViewerWindow::type_into(const std::string& name, const std::string& text) {
  input({overlay_map::move_to(control(name)) + " keydown ctrl click 1", "key a keyup ctrl type -- " + text,
         "key Return"});
  // Newer versions of Dear ImGui take a frame or more for each key.
  EXPECT_TRUE(turn_until(*app, [] { return !ImGui::GetIO().WantTextInput; }));
}

void ViewerWindow::click(glm::vec2 pixel) { input({overlay_map::click(glm::floor(pixel))}); }

void ViewerWindow::drag(glm::vec2 from, glm::vec2 to, int button) {
  input({fmt::format("{} mousedown {}", overlay_map::move_to(from), button), overlay_map::move_to(to),
         fmt::format("mouseup {}", button)});
}

glm::vec2 ViewerWindow::pixel_of(glm::dvec3 position, const std::string& pane) {
  const engine::ViewportState& viewport = viewport_of(*app, pane);
  const SceneSpace scene(app->camera(viewport.camera), viewport.rect.size);
  return glm::vec2(scene.projection.project(scene.from_world(position)).value()) +
         glm::vec2(viewport.rect.corner);
}

Pixel ViewerWindow::color_at(glm::vec2 pixel) const {
  return desktop->screen().at(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
}

std::string ViewerWindow::corner_text(const std::string& pane) {
  std::string text;
  for (const LegendEntry& entry : viewport_of(*app, pane).corner_text) text += entry.text + '\n';
  return text;
}

glm::vec2 ViewerWindow::legend_line(const std::string& text) {
  const engine::ViewportState& viewport = viewport_of(*app, {});
  for (const engine::DrawnLine& line : viewport.drawn_lines) {
    if (line.text == text)
      return glm::vec2(viewport.rect.corner) + line.place.middle() * glm::vec2(viewport.rect.size);
  }
  throw std::runtime_error(fmt::format("the legend has no line '{}'", text));
}

void ViewerWindow::save_screen(const std::filesystem::path& path) const {
  write_file(path, encode_png(path, desktop->screen()));
}

}  // namespace tandem::test
