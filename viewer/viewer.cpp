#include "viewer.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>

#include <tandem/engine/widgets.hpp>

#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

/// The name under which the settings keep a file's state.
std::string settings_key(const std::filesystem::path& path) {
  std::error_code unresolved;
  return path.empty()
             ? "generated"
             : std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved).string();
}

}  // namespace

Viewer::Viewer(App& app, std::optional<FileKind> only)
    : app_(app),
      only_(only),
      parameters_(app),
      scale_bar_(parameters_.checkbox(
          "scale_bar", !only,
          {.help =
               "A bar of a known length. In perspective it is true at the point that the camera orbits."})),
      triad_(
          parameters_.checkbox("triad", !only, {.help = "Arrows that show the directions of x, y and z."})),
      file_settings_(app.options().file_settings) {
  for (const FileType* type : types_of(only)) {
    ParameterGroup group(app);
    type->declare(group);
  }
  ParameterGroup common(app);
  declare_visible(common);
  declare_opacity(common);
  app.extend_overlay({.panel = [this] { draw_panel(); },
                      .save = [this](SavedSettings& settings) { save_settings(settings); },
                      .reset =
                          [this] {
                            for (const Scene::Entry& entry : scene_.entries()) entry.file->reset();
                            reset_camera();
                          }});
  open_command_line();
}

void Viewer::open_command_line() {
  for (Order& order : command_line_orders(app_, only_)) opener_.add(std::move(order));
  if (opener_.waiting().empty() && only_) add({.kind = only_}, type_of(*only_).generate(app_));
  // A window waits only a moment, so that a file which cannot be read seldom opens one.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (!opener_.waiting().empty() && !app_.stop_requested() &&
         (!app_.options().is_interactive() || std::chrono::steady_clock::now() < deadline))
    take_opened(std::chrono::milliseconds(50));
}

void Viewer::open(const std::filesystem::path& path) { opener_.add({.path = path, .kind = only_}); }

void Viewer::take_opened(std::chrono::milliseconds patience) {
  while (const std::optional<Opener::Result> result = opener_.poll(scene_.unit().name, patience)) {
    const auto take = [&] {
      if (result->failure) std::rethrow_exception(result->failure);
      add(result->order, result->make);
    };
    result->order.is_required ? take() : static_cast<void>(attempt(take));
  }
}

void Viewer::add(const Order& order, const FileMaker& make) {
  const auto kept = file_settings_.find(settings_key(order.path));
  const FileContext context{.app = app_,
                            .path = order.path,
                            .number = ++opened_count_,
                            .saved = kept != file_settings_.end() ? kept->second : TextValues(),
                            .origin = app_.options().settings.string(),
                            .is_narrow = only_.has_value()};
  scene_.add({.file = make(context), .kind = *order.kind, .flags = order.flags});
  if (scene_.entries().size() > 1) {
    app_.camera().distance = 0.0f;
    return;
  }
  reset_camera();
  if (const std::optional<Camera> camera = saved_camera(context.saved, "camera")) app_.camera() = *camera;
}

void Viewer::reset_camera() {
  if (!scene_.empty()) app_.camera() = scene_.entries().front().file->first_camera();
}

void Viewer::run_frame(Frame& frame) {
  for (const std::filesystem::path& path : frame.dropped_files()) open(path);
  take_opened({});
  handle_keys(frame);
  scene_.print_new_notes();
  if (scene_.empty()) return;

  app_.camera().up = scene_.entries().front().file->up();
  Stage stage = scene_.make_stage(frame);
  stage.is_measuring = tools_.is_measuring;
  draw_files(stage);
}

void Viewer::handle_keys(Frame& frame) {
  if (frame.key(Key::control).down) return;
  if (frame.key('f').pressed) reset_camera();
  if (frame.key('m').pressed) tools_.is_measuring = !tools_.is_measuring;
  if (frame.key(Key::escape).pressed) tools_.is_measuring = false;
  if (frame.key('m').pressed || frame.key(Key::escape).pressed) tools_.cancel();
}

void Viewer::draw_files(Stage& stage) {
  std::vector<const SceneFile*> failed;
  for (SceneFile* file : stage.files) {
    if (file->visible && !attempt([&] { file->draw(stage); })) failed.push_back(file);
  }
  for (SceneFile* file : stage.files) {
    if (file->visible && failed.empty()) attempt([&] { file->handle_input(stage); });
  }
  const SceneUnit unit = scene_.unit();
  if (scale_bar_) stage.main.draw(ScaleBar{.unit = unit.name, .per_world_unit = unit.per_world_unit});
  if (triad_) stage.main.draw(Triad{});
  attempt([&] { tools_.handle_input(stage, unit); });
  tools_.draw(stage, unit);
  tools_.draw_hints(stage);
  for (const SceneFile* file : failed) scene_.close(file);
}

void Viewer::draw_panel() {
  for (const Scene::Entry& entry : scene_.entries()) {
    ImGui::PushID(entry.file->view_options("row").name.c_str());
    if (widgets::button(entry.file->name(), widgets::share_of_row(1), "name"))
      scene_.select(entry.file.get());
    ImGui::PopID();
  }
  SceneFile* const file = scene_.selected();
  if (file == nullptr) return;
  file->draw_opacity_row();
  attempt([&] { file->draw_panel(); });
}

void Viewer::save_settings(SavedSettings& settings) {
  settings.cameras.clear();
  settings.parameters = parameters_.values();
  for (const Scene::Entry& entry : scene_.entries()) {
    TextValues state = entry.file->state();
    for (const std::string& name : type_of(entry.kind).general_parameters)
      settings.parameters[name] = state.at(name);
    if (scene_.entries().size() == 1) save_camera(app_.camera(), "camera", state);
    const std::string key = settings_key(entry.file->path());
    settings.files[key] = file_settings_[key] = state;
  }
}

bool Viewer::attempt(const std::function<void()>& action) const {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (!app_.options().is_interactive()) throw;
    app_.options().bridge.device.log.warning(error.what());
    return false;
  }
}

}  // namespace tandem::viewer
