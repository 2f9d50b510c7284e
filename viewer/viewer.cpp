#include "viewer.hpp"

#include <fmt/format.h>

#include <exception>

#include "command_line.hpp"

namespace tandem::viewer {

Viewer::Viewer(App& app, std::optional<FileKind> only, const std::vector<HeldData>& held)
    : app_(app), only_(only), shown_(app, only.has_value()), file_settings_(app.options()), figures_(app) {
  for (const FileType* type : types_of(only)) {
    ParameterGroup group(app);
    type->declare(group, only.has_value());
  }
  ParameterGroup common(app);
  declare_visible(common);
  declare_opacity(common);

  const auto save = [this](SavedSettings& settings) {
    settings.cameras.clear();
    settings.parameters = shown_.group.values();
    file_settings_.save(scene_, app_.camera(), settings);
  };
  const auto reset = [this] {
    for (const Scene::Entry& entry : scene_.entries()) entry.file->reset();
    app_.camera() = first_camera_of(scene_);
  };
  app.extend_overlay({.panel = [this] { draw_panel(); }, .save = save, .reset = reset});
  open_command_line(held);
}

void Viewer::run_frame(Frame& frame) {
  for (const std::filesystem::path& path : frame.dropped_files()) open(path);
  take_answer();
  take_opened({});
  handle_keys(frame);
  scene_.print_new_notes();
  if (!scene_.empty()) return draw_scene(frame);
  if (!app_.options().is_interactive()) return;
  frame.text(opener_.waiting().empty() ? "Drop files here, or press Ctrl+O."
                                       : "Opening " + opener_.waiting().front().name());
}

void Viewer::handle_keys(Frame& frame) {
  const auto pressed = [&](char key) { return frame.key(key).pressed; };
  if (frame.key(Key::control).down) {
    if (pressed('o'))
      ask_to_open(frame.key(Key::shift).down ? FileDialogOptions::Wants::folder
                                             : FileDialogOptions::Wants::files);
    return;
  }
  Camera& camera = app_.camera();
  if (pressed('f')) camera = first_camera_of(scene_);
  if (pressed('p')) camera.parallel = !camera.parallel;
  for (std::size_t side = 0; side < standard_view_names.size(); ++side) {
    if (pressed(static_cast<char>('1' + side))) look_from(static_cast<StandardView>(side), scene_, camera);
  }
  if (pressed('m')) tools_.set_measuring(!tools_.is_measuring());
  if (frame.key(Key::escape).pressed) tools_.set_measuring(false);
}

void Viewer::draw_scene(Frame& frame) {
  app_.camera().up = scene_.entries().front().file->up();
  Stage stage = scene_.make_stage(frame);
  stage.is_measuring = tools_.is_measuring();
  stage.is_for_figure = figures_.is_busy();
  std::vector<const SceneFile*> failed;
  for (SceneFile* file : stage.files) {
    const auto draw = [&] {
      scene_.note_progress(*file);
      if (file->visible) file->draw(stage);
    };
    if (!attempt(draw)) failed.push_back(file);
  }
  const SceneUnit unit = scene_.unit();
  if (shown_.scale_bar) stage.main.draw(ScaleBar{.unit = unit.name, .per_world_unit = unit.per_world_unit});
  if (shown_.triad) stage.main.draw(Triad{});
  if (!failed.empty()) {
    for (const SceneFile* file : failed) close(file);
    return;
  }

  for (SceneFile* file : stage.files) {
    if (file->visible) attempt([&] { file->handle_input(stage); });
  }
  attempt([&] { tools_.handle_input(stage, unit); });
  tools_.draw(stage, unit);
  // A figure waits here for the data, where the window stays alive meanwhile.
  if (!is_loading()) attempt([&] { figures_.advance(frame); });
  tools_.draw_hints(stage);
}

void Viewer::close(const SceneFile* file) {
  scene_.close(file);
  tools_.picked.reset();
  if (!scene_.empty()) return;
  figures_.cancel();
  tools_ = {};
}

bool Viewer::attempt(const std::function<void()>& action) const {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    if (!app_.options().is_interactive()) throw;
    app_.options().bridge.device.log.warning(error.what());
    return false;
  }
}

}  // namespace tandem::viewer
